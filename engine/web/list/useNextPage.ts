import { useEffect, useRef } from 'react';
import type { ListReply, PageView } from '../../schema/view/views.ts';
import { readRowsAhead } from '../ahead.ts';
import { pollingApi, signedInApi, useApi } from '../api.ts';
import { mayReadAhead } from '../shell/prepare-page.ts';
import type { Answer } from '../useAnswer.ts';
import { useLatest } from '../useLatest.ts';
import { type ListQuery, pagedUrl } from './list-query.ts';

/** The present page is painted, and confirmed if it was read ahead, before the next is asked for. */
const PAUSE_MS = 150;
const SLOW_MS = 1000;

/** Reads the page after the one that is shown. The public's calls are rationed, so it gets none. */
export function useNextPage(page: PageView, query: ListQuery, rows: Answer<ListReply>): () => void {
  const api = useApi();
  const { pageIndex, pageSize } = query;
  const { data, loading } = rows;
  const hasNext = !loading && pageIndex * pageSize < (data?.totalCount ?? 0);
  const url =
    hasNext &&
    api === signedInApi &&
    mayReadAhead(page) &&
    pagedUrl(page, { ...query, pageIndex: pageIndex + 1 });
  const readAhead = useLatest(() => url && readRowsAhead(pollingApi, url, 'nextPage'));
  const askedAt = useRef<number>();
  useEffect(() => {
    if (loading) {
      askedAt.current = Date.now();
      return undefined;
    }
    const isCostly = page.report || Date.now() - (askedAt.current ?? Infinity) > SLOW_MS;
    // What costs the server much waits for a sign that the user is paging.
    const timer = isCostly && pageIndex === 1 ? undefined : setTimeout(readAhead, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [page, pageIndex, url, data, loading, readAhead]);
  return readAhead;
}
