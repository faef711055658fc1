import { type ProColumns, ProTable } from '@ant-design/pro-components';
import { Empty, type TableProps } from 'antd';
import { compact, differenceBy, keyBy, map, takeWhile, unionBy } from 'lodash-es';
import { type ComponentProps, type ReactElement, type ReactNode, useMemo } from 'react';
import { exportedColumns } from '../../schema/view/export-sheet.ts';
import { findOption } from '../../schema/field-types/choice.ts';
import type { Row } from '../../schema/json.ts';
import type { ColumnView, PageView } from '../../schema/view/views.ts';
import { estimateTextWidth } from '../../schema/view/text-width.ts';
import { t } from '../language.ts';
import { tableColumn, totalWidth } from '../values/tableColumn.tsx';
import { BodyRow } from './BodyRow.tsx';
import { isActionAvailable, formatRowLabel, splitActions, RowActions } from './RowActions.tsx';
import { SortedTable } from './SortedTable.tsx';
import { summaryRow } from './summaryRow.tsx';
import { TableBody } from './TableBody.tsx';
import { ToggleCell } from './ToggleCell.tsx';
import { Heading, type ListProps, Toolbar } from './Toolbar.tsx';
import { useFirstRows } from './useFirstRows.ts';
import type { ListState } from './useList.ts';
import { useTree } from './useTree.ts';

/** The header sticks under the top bar, and the scroll bar above the pager. */
const STICKY = { offsetHeader: 48, offsetScroll: 44 };
const TICK_WIDTH = 40;
const COMPONENTS = { body: { wrapper: TableBody, row: BodyRow } };
/** A column with a value type, which is text by default, has each cell wrapped for editing and copying. */
const READ_ONLY = { valueType: null as never };

type Column = ProColumns<Row> & { width: number; group?: string };

export type CellRenderer = (row: Row, column: ColumnView) => ReactNode;

function valueColumn(page: PageView, column: ColumnView, onChanged: () => void, cell?: CellRenderer): Column {
  if (cell) return { ...tableColumn(column), render: (_, row) => cell(row, column) };
  const action = page.rowActions.find(({ name }) => name === column.toggle);
  if (action?.kind !== 'update') return tableColumn(column);
  return {
    ...tableColumn(column),
    render: (_, row) => (
      <ToggleCell
        row={row}
        column={column}
        action={action}
        label={formatRowLabel(page, row)}
        onChanged={onChanged}
      />
    ),
  };
}

function columnsOf(
  page: PageView,
  start: ListProps['start'],
  onChanged: () => void,
  cell?: CellRenderer,
): Column[] {
  const shown = exportedColumns(page);
  // In a wide report, what names a row stays in sight while its figures scroll.
  const naming = page.report
    ? takeWhile(shown, ({ name, group }) => !group && !page.report?.measures[name])
    : [];
  const fixed = totalWidth(naming) < window.innerWidth / 3 ? naming : [];
  const columns = shown.map((column): Column => ({
    ...valueColumn(page, column, onChanged, cell),
    ...READ_ONLY,
    group: column.group,
    fixed: fixed.includes(column) ? 'left' : undefined,
  }));
  const { inLine, inMenu } = splitActions(page);
  if (inLine.length === 0) return columns;
  const titles = [...map(inLine, 'title'), ...(inMenu.length > 0 ? [t('更多')] : [])];
  const width = Math.max(
    estimateTextWidth(t('操作')),
    titles.reduce((sum, title) => sum + estimateTextWidth(title) - 10, 24),
  );
  const render = (_: unknown, row: Row): ReactNode => <RowActions page={page} row={row} start={start} />;
  return [
    ...columns,
    {
      key: 'rowActions',
      title: t('操作'),
      fixed: 'right',
      className: 'value-cell',
      width,
      render,
      ...READ_ONLY,
    },
  ];
}

/** Puts neighbours that name the same group under one header. */
function grouped(columns: Column[]): ProColumns<Row>[] {
  return columns.flatMap((column, index): ProColumns<Row> | [] => {
    const { group } = column;
    if (!group) return column;
    if (columns[index - 1]?.group === group) return [];
    return {
      key: `group${index}`,
      title: group,
      align: 'left',
      children: takeWhile(columns.slice(index), { group }),
    };
  });
}

function selectionOf(
  page: PageView,
  { selectedRows: ticked, selectRows: tick, rows }: ListState,
): TableProps<Row>['rowSelection'] {
  const bulk = page.rowActions.filter((action) => action.bulk);
  if (bulk.length === 0) return undefined;
  const onPage = rows.data?.list ?? [];
  const mayTick = (row: Row): boolean => bulk.some((action) => isActionAvailable(action, row));
  return {
    columnWidth: TICK_WIDTH,
    preserveSelectedRowKeys: true,
    selectedRowKeys: map(ticked, 'id'),
    onChange(ids, _, { type }) {
      const known = keyBy([...ticked, ...onPage], 'id');
      const picked = compact(ids.map((id) => known[Number(id)]));
      if (type !== 'all') return tick(picked);
      // The header's box means the whole page, also while only its first rows are drawn.
      const all = onPage.filter(mayTick);
      tick(picked.length > ticked.length ? unionBy(picked, all, 'id') : differenceBy(picked, all, 'id'));
    },
    getCheckboxProps: (row) => ({ disabled: !mayTick(row) }),
    renderCell(checked, _row, _index, box) {
      const { disabled, onChange } = (box as ReactElement<ComponentProps<'input'>>).props;
      return (
        <input type="checkbox" className="tick" checked={checked} disabled={disabled} onChange={onChange} />
      );
    },
  };
}

function emptyText({ query, rows }: ListState): string {
  if (!query.shouldLoad) return t('请输入查询条件后查询');
  if (rows.loading || rows.error) return ' ';
  return Object.keys(query.filters).length > 0 ? t('没有符合条件的记录，请调整查询条件') : t('暂无数据');
}

/** ProTable only draws: it is given its rows, its order and its selection, and keeps none of them. */
export function ListTable(props: ListProps & { cell?: CellRenderer }): ReactNode {
  const { page, list, start, cell } = props;
  const { rows } = list;
  const { rowColor } = page;
  const columns = useMemo(() => columnsOf(page, start, rows.reload, cell), [page, start, rows.reload, cell]);
  const headed = useMemo(() => grouped(columns), [columns]);
  const summary = rows.data?.totalCount ? rows.data.summary : undefined;
  const tree = useTree(rows.data?.list, page.parent);
  const first = useFirstRows(tree.dataSource);
  const selection = selectionOf(page, list);
  return (
    <ProTable<Row>
      rowKey={page.report ? 'key' : 'id'}
      bordered={page.report !== undefined}
      summary={summary && (() => summaryRow(page, summary, cell))}
      size="small"
      search={false}
      pagination={false}
      tableAlertRender={false}
      showSorterTooltip={false}
      cardProps={false}
      options={{ reload: rows.reload, density: false, setting: false }}
      headerTitle={<Heading page={page} />}
      toolBarRender={() => [<Toolbar key="toolbar" {...props} />]}
      columns={headed}
      {...tree}
      dataSource={first}
      components={COMPONENTS}
      rowHoverable={false}
      loading={rows.loading}
      rowSelection={selection}
      rowClassName={(row) => {
        const color = rowColor && findOption(row[rowColor.name], rowColor)?.color;
        return color ? `tint-${color}` : '';
      }}
      sticky={STICKY}
      scroll={{ x: totalWidth(columns) + (selection ? TICK_WIDTH : 0) }}
      locale={{ emptyText: <Empty image={Empty.PRESENTED_IMAGE_SIMPLE} description={emptyText(list)} /> }}
      tableViewRender={(table) => <SortedTable table={table} page={page} list={list} />}
    />
  );
}
