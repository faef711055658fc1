/** The column of checkboxes. They read the selection from a context, so that a tick renders no other cell again. */
import { differenceBy, map, unionBy } from 'lodash-es';
import { createContext, type ReactNode, useContext, useRef } from 'react';
import type { Row } from '../../schema/json.ts';
import type { PageView } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import type { TableColumn } from '../table/columns.ts';
import { isActionAvailable } from './RowActions.tsx';
import type { ListState } from './useList.ts';

interface RowSelection {
  selectedIds: Set<number>;
  /** The rows of this page that allow a bulk action, including those that are not rendered yet. */
  selectableRows: Row[];
  setSelected: (rows: Row[], isSelected: boolean) => void;
  /** With `isRange`, it also changes the rows between this one and the last one that was clicked. */
  toggleRow: (row: Row, isRange: boolean) => void;
}

const RowSelectionContext = createContext<RowSelection | undefined>(undefined);

export function RowSelectionProvider({
  page,
  list: { selectedRows, selectRows },
  rows,
  children,
}: {
  page: PageView;
  list: ListState;
  rows: Row[];
  children: ReactNode;
}): ReactNode {
  const lastClicked = useRef<Row>();
  const bulkActions = page.rowActions.filter(({ bulk }) => bulk);
  const selectedIds = new Set(map(selectedRows, 'id'));
  const selectableRows = rows.filter((row) => bulkActions.some((action) => isActionAvailable(action, row)));
  const setSelected = (changed: Row[], isSelected: boolean): void =>
    selectRows(isSelected ? unionBy(selectedRows, changed, 'id') : differenceBy(selectedRows, changed, 'id'));
  const toggleRow = (row: Row, isRange: boolean): void => {
    const to = selectableRows.indexOf(row);
    const last = isRange && lastClicked.current ? selectableRows.indexOf(lastClicked.current) : -1;
    const from = last < 0 ? to : last;
    lastClicked.current = row;
    setSelected(selectableRows.slice(Math.min(from, to), Math.max(from, to) + 1), !selectedIds.has(row.id));
  };
  return (
    <RowSelectionContext.Provider value={{ selectedIds, selectableRows, setSelected, toggleRow }}>
      {children}
    </RowSelectionContext.Provider>
  );
}

function PageCheckbox(): ReactNode {
  const { selectedIds, selectableRows, setSelected } = useContext(RowSelectionContext) as RowSelection;
  const count = selectableRows.filter(({ id }) => selectedIds.has(id)).length;
  const isAll = count > 0 && count === selectableRows.length;
  return (
    <input
      ref={(input) => input && (input.indeterminate = count > 0 && !isAll)}
      type="checkbox"
      aria-label={t('选择本页')}
      checked={isAll}
      disabled={selectableRows.length === 0}
      onChange={() => setSelected(selectableRows, !isAll)}
    />
  );
}

function RowCheckbox({ row }: { row: Row }): ReactNode {
  const { selectedIds, selectableRows, toggleRow } = useContext(RowSelectionContext) as RowSelection;
  return (
    <input
      type="checkbox"
      aria-label={t('选择此行')}
      checked={selectedIds.has(row.id)}
      disabled={!selectableRows.includes(row)}
      // React raises a checkbox's change from its click.
      onChange={({ nativeEvent }) => toggleRow(row, (nativeEvent as MouseEvent).shiftKey)}
    />
  );
}

/** Returns undefined for a page without bulk actions. */
export function buildSelectionColumn({ rowActions }: PageView): TableColumn | undefined {
  if (!rowActions.some(({ bulk }) => bulk)) return undefined;
  return {
    key: 'rowSelection',
    title: <PageCheckbox />,
    className: 'select-cell',
    width: 40,
    render: (row) => <RowCheckbox row={row} />,
  };
}
