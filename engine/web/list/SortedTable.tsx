import { Table, type TableProps } from 'antd';
import type { ReactNode } from 'react';
import type { Row } from '../../schema/json.ts';
import type { ListParts } from './Toolbar.tsx';

/** ProTable overwrites a column's order with one of its own, which Back and Reset would not reach. So it is added afterwards. */
export function SortedTable({
  table,
  page,
  list,
}: { table: TableProps<Row> } & Pick<ListParts, 'page' | 'list'>): ReactNode {
  const { sort } = list.query;
  const columns = table.columns?.map((column) => {
    if (!page.columns.some(({ name, sortable }) => sortable && name === column.key)) return column;
    return {
      ...column,
      sorter: true,
      sortOrder: sort && sort.field === column.key ? (`${sort.order}end` as const) : null,
    };
  });
  const sortBy: TableProps<Row>['onChange'] = (_paging, _filters, sorter) => {
    const { columnKey, order } = [sorter].flat()[0] ?? {};
    list.dispatch({
      type: 'sort',
      sort: order ? { field: String(columnKey), order: order === 'ascend' ? 'asc' : 'desc' } : undefined,
    });
  };
  return <Table<Row> {...table} rowKey="id" columns={columns} onChange={sortBy} />;
}
