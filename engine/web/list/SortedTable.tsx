import { Table, type TableColumnsType, type TableProps } from 'antd';
import type { ReactNode } from 'react';
import type { Row } from '../../schema/json.ts';
import type { ListProps } from './Toolbar.tsx';

/** ProTable overwrites a column's order with one of its own, which Back and Reset would not reach. So it is added afterwards. */
export function SortedTable({
  table,
  page,
  list,
}: { table: TableProps<Row> } & Pick<ListProps, 'page' | 'list'>): ReactNode {
  const { sort } = list.query;
  const sorted = (column: TableColumnsType<Row>[number]): TableColumnsType<Row>[number] => {
    if ('children' in column && column.children) return { ...column, children: column.children.map(sorted) };
    if (!page.columns.some(({ name, sortable }) => sortable && name === column.key)) return column;
    return {
      ...column,
      // antd repeats a title that is only text as the header's label, which would then be the filter's too.
      title: <span>{column.title as string}</span>,
      sorter: true,
      sortOrder: sort && sort.field === column.key ? (`${sort.order}end` as const) : null,
    };
  };
  const sortBy: TableProps<Row>['onChange'] = (_paging, _filters, sorter) => {
    const { columnKey, order } = [sorter].flat()[0] ?? {};
    list.dispatch({
      type: 'sort',
      sort: order ? { field: String(columnKey), order: order === 'ascend' ? 'asc' : 'desc' } : undefined,
    });
  };
  return (
    <Table<Row>
      {...table}
      rowKey={page.report ? 'key' : 'id'}
      columns={table.columns?.map(sorted)}
      onChange={sortBy}
    />
  );
}
