import { useEffect, useMemo, useState } from 'react';
import { useSearchParams } from 'react-router-dom';
import type { Row } from '../../schema/json.ts';
import type { ListReply, PageView } from '../../schema/view/views.ts';
import { readRowsAhead } from '../ahead.ts';
import { signedInApi, useApi } from '../api.ts';
import type { Answer } from '../useAnswer.ts';
import { useLatest } from '../useLatest.ts';
import { useLive } from '../useLive.ts';
import {
  fromAddress,
  type ListEvent,
  type ListQuery,
  pagedUrl,
  reduce,
  rowsUrl,
  toAddress,
} from './list-query.ts';
import { useNextPage } from './useNextPage.ts';

export interface List {
  query: ListQuery;
  dispatch: (event: ListEvent) => void;
  rows: Answer<ListReply>;
  /** The call for every matching row, in order, without paging. */
  url: string;
  /** Reads the next page before it is asked for. */
  readAhead: () => void;
  /** The ticked rows, on any page. A search for other rows forgets them. */
  ticked: Row[];
  tick: (rows: Row[]) => void;
}

/** A list's behaviour. Its components only draw. */
export function useList(page: PageView): List {
  const api = useApi();
  const [address, setAddress] = useSearchParams();
  const query = useMemo(() => fromAddress(page, address), [page, address]);
  const { filters, pageIndex, pageSize } = query;
  const search = JSON.stringify(filters);
  const [selection, setSelection] = useState({ search, rows: [] as Row[] });
  if (selection.search !== search) setSelection({ search, rows: [] });

  const rows = useLive<ListReply>(
    query.isAsked ? pagedUrl(page, query) : undefined,
    // Rows must not shift under somebody who is paging through them or ticking them.
    pageIndex === 1 && selection.rows.length === 0 ? page.refresh : undefined,
  );

  const readAhead = useNextPage(page, query, rows);

  const dispatch = useLatest((event: ListEvent): void => {
    const next = toAddress(page, reduce(page, query, event));
    if (next.toString() === toAddress(page, query).toString()) return rows.reload();
    // The server can work while the browser draws the wait. Other events may change the columns, and so the call.
    const asked = fromAddress(page, next);
    if (api === signedInApi && asked.isAsked && ['search', 'sort', 'turn'].includes(event.type))
      readRowsAhead(api, pagedUrl(page, asked), 'opening');
    setAddress(next);
  });

  // A page past the end, as after its last row was deleted, gives way to the last one that has rows.
  const lastPage =
    rows.data && !rows.loading ? Math.max(1, Math.ceil(rows.data.totalCount / pageSize)) : pageIndex;
  useEffect(() => {
    if (pageIndex > lastPage)
      setAddress(toAddress(page, { ...query, pageIndex: lastPage }), { replace: true });
  }, [page, query, pageIndex, lastPage, setAddress]);

  return {
    query,
    dispatch,
    rows,
    url: rowsUrl(page, query),
    readAhead,
    ticked: selection.rows,
    tick: (ticked) => setSelection({ search, rows: ticked }),
  };
}
