import { useEffect, useMemo, useState } from 'react';
import { useSearchParams } from 'react-router-dom';
import type { Row } from '../../schema/json.ts';
import type { ListReply, PageView } from '../../schema/view/views.ts';
import { signedInApi, useApi } from '../api.ts';
import { prefetchRows } from '../prefetch.ts';
import { type RequestState, useGet } from '../useRequest.ts';
import { useStableCallback } from '../useStableCallback.ts';
import {
  fromSearchParams,
  type ListEvent,
  type ListQuery,
  pagedUrl,
  reduceListQuery,
  rowsUrl,
  toSearchParams,
} from './list-query.ts';
import { useNextPage } from './useNextPage.ts';

export interface ListState {
  query: ListQuery;
  dispatch: (event: ListEvent) => void;
  rows: RequestState<ListReply>;
  /** The URL of all matching rows, sorted and not paged. */
  url: string;
  prefetchNextPage: () => void;
  /** The selected rows, on any page. Changing the filters clears them. */
  selectedRows: Row[];
  selectRows: (rows: Row[]) => void;
}

/** The state and behaviour of a list. Its components only render. */
export function useList(page: PageView): ListState {
  const api = useApi();
  const [searchParams, setSearchParams] = useSearchParams();
  const query = useMemo(() => fromSearchParams(page, searchParams), [page, searchParams]);
  const { filters, pageIndex, pageSize } = query;
  const search = JSON.stringify(filters);
  const [selection, setSelection] = useState({ search, rows: [] as Row[] });
  if (selection.search !== search) setSelection({ search, rows: [] });

  const rows = useGet<ListReply>(query.shouldLoad ? pagedUrl(page, query) : undefined, {
    // Rows must not shift while the user is paging through them or selecting them.
    pollSeconds: pageIndex === 1 && selection.rows.length === 0 ? page.refresh : undefined,
  });

  const prefetchNextPage = useNextPage(page, query, rows);

  const dispatch = useStableCallback((event: ListEvent): void => {
    const next = toSearchParams(page, reduceListQuery(page, query, event));
    if (next.toString() === toSearchParams(page, query).toString()) return rows.reload();
    // The call starts before React renders the new state. Other events may change the columns, and with them the URL.
    const nextQuery = fromSearchParams(page, next);
    if (api === signedInApi && nextQuery.shouldLoad && ['search', 'sort', 'paginate'].includes(event.type))
      prefetchRows(api, pagedUrl(page, nextQuery), 'opening');
    setSearchParams(next);
  });

  // A page past the end, for example after its last row was deleted, redirects to the last page.
  const lastPage =
    rows.data && !rows.loading ? Math.max(1, Math.ceil(rows.data.totalCount / pageSize)) : pageIndex;
  useEffect(() => {
    if (pageIndex > lastPage)
      setSearchParams(toSearchParams(page, { ...query, pageIndex: lastPage }), { replace: true });
  }, [page, query, pageIndex, lastPage, setSearchParams]);

  return {
    query,
    dispatch,
    rows,
    url: rowsUrl(page, query),
    prefetchNextPage,
    selectedRows: selection.rows,
    selectRows: (selected) => setSelection({ search, rows: selected }),
  };
}
