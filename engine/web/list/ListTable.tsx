import { type ProColumns, ProTable } from '@ant-design/pro-components';
import { Empty, type TableProps } from 'antd';
import { map } from 'lodash-es';
import { type ReactNode, useMemo } from 'react';
import { exportedColumns } from '../../schema/export-sheet.ts';
import { optionOf } from '../../schema/field-types/choice.ts';
import type { Row } from '../../schema/json.ts';
import type { ColumnView, PageView } from '../../schema/view/views.ts';
import { roomFor } from '../../schema/view/width.ts';
import { t } from '../language.ts';
import { tableColumn, totalWidth } from '../values/tableColumn.tsx';
import { isOffered, labelOf, placeActions, RowActions } from './RowActions.tsx';
import { SortedTable } from './SortedTable.tsx';
import { Toggle } from './Toggle.tsx';
import { Heading, type ListParts, Toolbar } from './Toolbar.tsx';
import type { List } from './useList.ts';
import { useTree } from './useTree.ts';

/** The header sticks under the top bar, and the scroll bar above the pager. */
const STICKY = { offsetHeader: 48, offsetScroll: 44 };
const TICK_WIDTH = 40;

type Column = ProColumns<Row> & { width: number };

function valueColumn(page: PageView, column: ColumnView, onChanged: () => void): Column {
  const action = page.rowActions.find(({ name }) => name === column.toggle);
  if (action?.kind !== 'update') return tableColumn(column);
  return {
    ...tableColumn(column),
    render: (_, row) => (
      <Toggle row={row} column={column} action={action} label={labelOf(page, row)} onChanged={onChanged} />
    ),
  };
}

function columnsOf(page: PageView, start: ListParts['start'], onChanged: () => void): Column[] {
  const columns = exportedColumns(page).map((column) => valueColumn(page, column, onChanged));
  const { inLine, inMenu } = placeActions(page);
  if (inLine.length === 0) return columns;
  const titles = [...map(inLine, 'title'), ...(inMenu.length > 0 ? [t('更多')] : [])];
  const width = Math.max(
    roomFor(t('操作')),
    titles.reduce((sum, title) => sum + roomFor(title) - 10, 24),
  );
  const render = (_: unknown, row: Row): ReactNode => <RowActions page={page} row={row} start={start} />;
  return [
    ...columns,
    { key: 'rowActions', title: t('操作'), fixed: 'right', className: 'value-cell', width, render },
  ];
}

function selectionOf(page: PageView, { ticked, tick }: List): TableProps<Row>['rowSelection'] {
  const bulk = page.rowActions.filter((action) => action.bulk);
  if (bulk.length === 0) return undefined;
  return {
    columnWidth: TICK_WIDTH,
    preserveSelectedRowKeys: true,
    selectedRowKeys: ticked,
    onChange: (ids) => tick(ids.map(Number)),
    getCheckboxProps: (row) => ({ disabled: !bulk.some((action) => isOffered(action, row)) }),
  };
}

function emptyText({ query, rows }: List): string {
  if (!query.isAsked) return t('请输入查询条件后查询');
  if (rows.loading || rows.error) return ' ';
  return Object.keys(query.filters).length > 0 ? t('没有符合条件的记录，请调整查询条件') : t('暂无数据');
}

/** ProTable only draws: it is given its rows, its order and its selection, and keeps none of them. */
export function ListTable(props: ListParts): ReactNode {
  const { page, list, start } = props;
  const { rows } = list;
  const { rowColor } = page;
  const columns = useMemo(() => columnsOf(page, start, rows.reload), [page, start, rows.reload]);
  const tree = useTree(rows.data?.list, page.parent);
  const selection = selectionOf(page, list);
  return (
    <ProTable<Row>
      rowKey="id"
      size="small"
      search={false}
      pagination={false}
      tableAlertRender={false}
      showSorterTooltip={false}
      cardProps={false}
      options={{ reload: rows.reload, density: false, setting: false }}
      headerTitle={<Heading page={page} />}
      toolBarRender={() => [<Toolbar key="toolbar" {...props} />]}
      columns={columns}
      {...tree}
      loading={rows.loading}
      rowSelection={selection}
      rowClassName={(row) => {
        const color = rowColor && optionOf(row[rowColor.name], rowColor)?.color;
        return color ? `tint-${color}` : '';
      }}
      sticky={STICKY}
      scroll={{ x: totalWidth(columns) + (selection ? TICK_WIDTH : 0) }}
      locale={{ emptyText: <Empty image={Empty.PRESENTED_IMAGE_SIMPLE} description={emptyText(list)} /> }}
      tableViewRender={(table) => <SortedTable table={table} page={page} list={list} />}
    />
  );
}
