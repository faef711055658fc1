import { useEffect, useMemo, useState } from 'react';
import { useSearchParams } from 'react-router-dom';
import type { Row } from '../../schema/json.ts';
import type { ListReply, PageView } from '../../schema/view/views.ts';
import { readRowsAhead } from '../ahead.ts';
import { signedInApi, useApi } from '../api.ts';
import type { RequestState } from '../useRequest.ts';
import { useStableCallback } from '../useStableCallback.ts';
import { usePolledGet } from '../usePolledGet.ts';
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
  /** The call for every matching row, in order, without paging. */
  url: string;
  /** Reads the next page before it is asked for. */
  prefetchNextPage: () => void;
  /** The ticked rows, on any page. A search for other rows forgets them. */
  selectedRows: Row[];
  selectRows: (rows: Row[]) => void;
}

/** A list's behaviour. Its components only draw. */
export function useList(page: PageView): ListState {
  const api = useApi();
  const [searchParams, setSearchParams] = useSearchParams();
  const query = useMemo(() => fromSearchParams(page, searchParams), [page, searchParams]);
  const { filters, pageIndex, pageSize } = query;
  const search = JSON.stringify(filters);
  const [selection, setSelection] = useState({ search, rows: [] as Row[] });
  if (selection.search !== search) setSelection({ search, rows: [] });

  const rows = usePolledGet<ListReply>(
    query.shouldLoad ? pagedUrl(page, query) : undefined,
    // Rows must not shift under somebody who is paging through them or ticking them.
    pageIndex === 1 && selection.rows.length === 0 ? page.refresh : undefined,
  );

  const readAhead = useNextPage(page, query, rows);

  const dispatch = useStableCallback((event: ListEvent): void => {
    const next = toSearchParams(page, reduceListQuery(page, query, event));
    if (next.toString() === toSearchParams(page, query).toString()) return rows.reload();
    // The server can work while the browser draws the wait. Other events may change the columns, and so the call.
    const asked = fromSearchParams(page, next);
    if (api === signedInApi && asked.shouldLoad && ['search', 'sort', 'turn'].includes(event.type))
      readRowsAhead(api, pagedUrl(page, asked), 'opening');
    setSearchParams(next);
  });

  // A page past the end, as after its last row was deleted, gives way to the last one that has rows.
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
    prefetchNextPage: readAhead,
    selectedRows: selection.rows,
    selectRows: (ticked) => setSelection({ search, rows: ticked }),
  };
}
