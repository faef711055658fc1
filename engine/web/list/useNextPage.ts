import { useEffect } from 'react';
import type { ListReply, PageView } from '../../schema/view/views.ts';
import { pollingApi, signedInApi, useApi } from '../api.ts';
import { prefetchRows } from '../prefetch.ts';
import type { RequestState } from '../useRequest.ts';
import { useStableCallback } from '../useStableCallback.ts';
import { canPrefetchRows, type ListQuery, pagedUrl } from './list-query.ts';

/** This gives the current page time to be painted, and to be read again if it was prefetched. */
const DELAY_MS = 150;

/**
 * Returns a function that prefetches the next page, and calls it by itself once the user has left page 1. Most lists
 * are never paged, so page 1 waits until the user reaches for the pager. The public is rate-limited, and gets none.
 */
export function useNextPage(page: PageView, query: ListQuery, rows: RequestState<ListReply>): () => void {
  const api = useApi();
  const { pageIndex, pageSize } = query;
  const { data, loading } = rows;
  const hasNext = !loading && pageIndex * pageSize < (data?.totalCount ?? 0);
  const url =
    hasNext &&
    api === signedInApi &&
    canPrefetchRows(page) &&
    pagedUrl(page, { ...query, pageIndex: pageIndex + 1 });
  const prefetch = useStableCallback(() => url && prefetchRows(pollingApi, url, 'nextPage'));
  useEffect(() => {
    const timer = pageIndex > 1 ? setTimeout(prefetch, DELAY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [pageIndex, url, data, prefetch]);
  return prefetch;
}
