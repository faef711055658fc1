import { identity } from 'lodash-es';
import { type ComponentType, type ReactNode, useMemo, useState } from 'react';
import { useLocation, useSearchParams } from 'react-router-dom';
import { ONLY_ROW } from '../../schema/protocol.ts';
import type { PageView } from '../../schema/view/views.ts';
import { ROWS_CHANGED } from '../api.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { Pager } from '../values/Pager.tsx';
import { RowsUrlContext } from '../values/MaskedValue.tsx';
import type { StartedAction } from '../started-action.ts';
import { ActionDialog } from './ActionDialog.tsx';
import { FilterBar } from './FilterBar.tsx';
import { HiddenByDefaults } from './HiddenByDefaults.tsx';
import { fromSearchParams } from './list-query.ts';
import type { CellRenderer } from './list-columns.tsx';
import { ListTable, type ListTableProps } from './ListTable.tsx';
import { addRowFilter } from './row-filter.ts';
import { Toolbar } from './Toolbar.tsx';
import { type ListState, useList } from './useList.ts';
import { usePersonalViews } from './usePersonalViews.ts';
import { addWaitingFilter } from './waiting-filter.ts';
import './list.css';

/** A link with Open=<action> shows that detail at once, if its filters leave a single row. */
function useOpenedByLink(
  page: PageView,
  { rows }: ListState,
): [StartedAction | undefined, dismiss: () => void] {
  const [address] = useSearchParams();
  // Another link may be followed while the page stays open.
  const { key } = useLocation();
  const [dismissedKey, setDismissedKey] = useState<string>();
  const action = page.rowActions.find(({ name, kind }) => kind === 'detail' && name === address.get('Open'));
  const ids = rows.data?.totalCount === 1 ? rows.data.list.map(({ id }) => id) : undefined;
  return [action && ids && dismissedKey !== key ? { action, ids } : undefined, () => setDismissedKey(key)];
}

export interface ListPageProps {
  page: PageView;
  /** Rendered between the filters and the table. */
  renderAbove?: (list: ListState, shown: PageView) => ReactNode;
  /** Changes what is shown, after the user's own choice of columns. It must be memoised. */
  transformPage?: (page: PageView) => PageView;
  /** Renders a cell that needs more than its value. It must be memoised. */
  renderCell?: CellRenderer;
  /** Draws the rows in place of the list's own table. */
  Table?: ComponentType<ListTableProps>;
}

export function ListPage({
  page: given,
  renderAbove,
  transformPage = identity,
  renderCell,
  Table = ListTable,
}: ListPageProps): ReactNode {
  const [address] = useSearchParams();
  const views = usePersonalViews(given, fromSearchParams(given, address).view);
  const isOneRow = address.has(ONLY_ROW);
  const page = useMemo(
    () => transformPage(addWaitingFilter(isOneRow ? addRowFilter(views.page) : views.page)),
    [transformPage, views.page, isOneRow],
  );
  const list = useList(page);
  const { query, dispatch, rows } = list;
  const [clicked, start] = useState<StartedAction>();
  const [linked, dismiss] = useOpenedByLink(page, list);
  const started = clicked ?? linked;
  const close = (): void => {
    start(undefined);
    dismiss();
  };
  const refresh = (): void => {
    list.selectRows(
      started?.isBulk || (started?.action.bulk === true && started.action.kind === 'create')
        ? []
        : list.selectedRows.filter(({ id }) => !started?.ids.includes(id)),
    );
    rows.reload();
    window.dispatchEvent(new Event(ROWS_CHANGED));
  };
  return (
    <>
      {page.filters.some(({ place }) => place !== 'nowhere') && (
        <FilterBar page={page} filters={query.filters} dispatch={dispatch} />
      )}
      {started && (
        <RowsUrlContext.Provider value={list.url}>
          <ActionDialog key={started.action.name} started={started} onClose={close} onChanged={refresh} />
        </RowsUrlContext.Provider>
      )}
      <ErrorAlert error={rows.error} retry={rows.reload} />
      <HiddenByDefaults page={page} list={list} />
      {renderAbove?.(list, page)}
      <section className="panel list">
        <Toolbar page={page} list={list} views={views} start={start} />
        <RowsUrlContext.Provider value={list.url}>
          <Table page={page} list={list} start={start} renderCell={renderCell} />
        </RowsUrlContext.Provider>
        <div className="list-footer" onPointerOver={list.prefetchNextPage} onFocus={list.prefetchNextPage}>
          <Pager
            current={query.pageIndex}
            pageSize={query.pageSize}
            pageSizeOptions={page.pageSizes}
            total={rows.data?.totalCount ?? 0}
            showQuickJumper
            onChange={(pageIndex, pageSize) => dispatch({ type: 'paginate', pageIndex, pageSize })}
          />
        </div>
      </section>
    </>
  );
}
