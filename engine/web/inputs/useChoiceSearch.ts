import { useInfiniteQuery } from '@tanstack/react-query';
import { uniqBy } from 'lodash-es';
import { type UIEvent, useId } from 'react';
import type { DropdownView } from '../../schema/view/views.ts';
import { useApi } from '../api.ts';
import { queryClient } from '../query-client.ts';
import { useDebounced } from '../useDebounced.ts';
import { searchChoices } from './picker-calls.ts';
import type { Choice } from './useChoices.ts';

const TYPING_PAUSE_MILLISECONDS = 150;
/** The next page is loaded when the list is scrolled to within this many pixels of its end. */
const LOAD_AHEAD_PIXELS = 200;

interface ChoiceSearch {
  /** Empty while `isPending`, so that Enter cannot pick what an earlier text found. */
  choices: Choice[];
  isPending: boolean;
  isFetching: boolean;
  error: Error | null;
  onPopupScroll: (event: UIEvent<HTMLElement>) => void;
}

/** The dropdown's options that match what was typed, a page at a time. Nothing is called until the list is open. */
export function useChoiceSearch(
  dropdown: DropdownView | undefined,
  typed: string,
  isOpen: boolean,
): ChoiceSearch {
  const api = useApi();
  const text = typed.trim();
  const isTyping = useDebounced(text, TYPING_PAUSE_MILLISECONDS) !== text && text !== '';
  const isActive = isOpen && dropdown !== undefined;
  const query = useInfiniteQuery(
    {
      queryKey: ['choices', useId(), dropdown?.url, text],
      queryFn: ({ pageParam, signal }) =>
        searchChoices(api, dropdown as DropdownView, { text, index: pageParam, signal }),
      initialPageParam: 1,
      getNextPageParam: ({ hasMore }, pages) => (hasMore ? pages.length + 1 : undefined),
      enabled: isActive && !isTyping,
      gcTime: 0,
      refetchOnWindowFocus: false,
    },
    queryClient,
  );
  const { data, error, isFetching, hasNextPage } = query;
  return {
    // A row that is added between two calls can push another onto both pages.
    choices: uniqBy(
      data?.pages.flatMap(({ choices }) => choices),
      'value',
    ),
    isPending: isActive && query.isPending,
    isFetching,
    error,
    onPopupScroll({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) {
      const isNearEnd = scrollHeight - scrollTop - clientHeight < LOAD_AHEAD_PIXELS;
      if (isNearEnd && hasNextPage && !isFetching) void query.fetchNextPage();
    },
  };
}
