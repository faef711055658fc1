import { useEffect, useRef } from 'react';
import type { ListReply, PageView } from '../../schema/view/views.ts';
import { readRowsAhead } from '../ahead.ts';
import { pollingApi, signedInApi, useApi } from '../api.ts';
import { canPrefetchRows } from '../shell/prefetch-page.ts';
import type { RequestState } from '../useRequest.ts';
import { useStableCallback } from '../useStableCallback.ts';
import { type ListQuery, pagedUrl } from './list-query.ts';

/** The present page is painted, and confirmed if it was read ahead, before the next is asked for. */
const PAUSE_MS = 150;
const SLOW_MS = 1000;

/** Reads the page after the one that is shown. The public's calls are rationed, so it gets none. */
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
  const readAhead = useStableCallback(() => url && readRowsAhead(pollingApi, url, 'nextPage'));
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
