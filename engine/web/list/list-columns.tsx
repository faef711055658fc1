import { map, takeWhile } from 'lodash-es';
import type { ReactNode } from 'react';
import { exportedColumns } from '../../schema/view/export-sheet.ts';
import type { Row } from '../../schema/json.ts';
import { estimateTextWidth } from '../../schema/view/text-width.ts';
import type { ColumnView, PageView } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import { type TableColumn, totalWidth } from '../table/columns.ts';
import { tableColumn } from '../values/tableColumn.tsx';
import { formatRowLabel, RowActions, splitActions } from './RowActions.tsx';
import { ToggleCell } from './ToggleCell.tsx';
import type { ListProps } from './Toolbar.tsx';

export type CellRenderer = (row: Row, column: ColumnView) => ReactNode;

function findRenderer(
  page: PageView,
  column: ColumnView,
  onChanged: () => void,
  renderCell?: CellRenderer,
): TableColumn['render'] | undefined {
  if (renderCell) return (row) => renderCell(row, column);
  const action = page.rowActions.find(({ name }) => name === column.toggle);
  if (action?.kind !== 'update') return undefined;
  return (row) => (
    <ToggleCell
      row={row}
      column={column}
      action={action}
      label={formatRowLabel(page, row)}
      onChanged={onChanged}
    />
  );
}

export function buildValueColumns(
  page: PageView,
  onChanged: () => void,
  renderCell?: CellRenderer,
): TableColumn[] {
  const { report } = page;
  const shown = exportedColumns(page);
  // In a wide report, the columns that label a row stay in view while its figures scroll.
  const labels = report ? takeWhile(shown, ({ name, group }) => !group && !report.measures[name]) : [];
  const fixed = totalWidth(labels) < window.innerWidth / 3 ? labels : [];
  // So does the total of a pivot's row, unless it is one of several under a shared header.
  const total = report?.pivot && shown.filter(({ name, group }) => !group && report.measures[name]).pop();
  return shown.map((column) => {
    const plain = tableColumn(column);
    return {
      ...plain,
      render: findRenderer(page, column, onChanged, renderCell) ?? plain.render,
      sortable: column.sortable,
      fixed: fixed.includes(column) ? 'left' : column === total ? 'right' : undefined,
    };
  });
}

/** Returns undefined for a page without row actions. */
export function buildActionsColumn(page: PageView, start: ListProps['start']): TableColumn | undefined {
  const { inLine, inMenu } = splitActions(page);
  if (inLine.length === 0) return undefined;
  const titles = [...map(inLine, 'title'), ...(inMenu.length > 0 ? [t('更多')] : [])];
  return {
    key: 'rowActions',
    title: t('操作'),
    className: 'actions-cell',
    fixed: 'right',
    width: Math.max(
      estimateTextWidth(t('操作'), { isBold: true }),
      titles.reduce((sum, title) => sum + estimateTextWidth(title) - 10, 24),
    ),
    render: (row) => <RowActions page={page} row={row} start={start} />,
  };
}
