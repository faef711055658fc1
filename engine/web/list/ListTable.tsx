import { Empty, Spin } from 'antd';
import { compact, find, map } from 'lodash-es';
import { type ReactNode, useMemo } from 'react';
import { captionColumnOf } from '../../schema/view/export-sheet.ts';
import { findOption } from '../../schema/field-types/choice.ts';
import type { Row } from '../../schema/json.ts';
import type { PageView } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import type { TableColumn } from '../table/columns.ts';
import { DataTable } from '../table/DataTable.tsx';
import { buildActionsColumn, buildValueColumns, type CellRenderer } from './list-columns.tsx';
import { buildSelectionColumn, RowSelectionProvider } from './row-selection.tsx';
import type { ListProps } from './Toolbar.tsx';
import type { ListState } from './useList.ts';
import { useTree } from './useTree.tsx';

const NO_ROWS: Row[] = [];

function emptyText({ query, rows }: ListState): string {
  if (!query.shouldLoad) return t('请输入查询条件后查询');
  if (rows.loading || rows.error) return ' ';
  return Object.keys(query.filters).length > 0 ? t('没有符合条件的记录，请调整查询条件') : t('暂无数据');
}

function rowColorClass({ rowColor }: PageView, row: Row): string | undefined {
  const color = rowColor && findOption(row[rowColor.name], rowColor)?.color;
  return color && `tint-${color}`;
}

export type ListTableProps = Omit<ListProps, 'views'> & { renderCell?: CellRenderer };

export function ListTable({ page, list, start, renderCell }: ListTableProps): ReactNode {
  const { data, loading, reload } = list.rows;
  const valueColumns = useMemo(() => buildValueColumns(page, reload, renderCell), [page, reload, renderCell]);
  const tree = useTree(data?.list ?? NO_ROWS, valueColumns, page.parent);
  const columns = useMemo(
    () => compact([buildSelectionColumn(page), ...tree.columns, buildActionsColumn(page, start)]),
    [page, tree.columns, start],
  );
  const selectedIds = new Set(map(list.selectedRows, 'id'));
  const summary = data?.totalCount ? data.summary : undefined;
  const renderSummary = ({ key }: TableColumn): ReactNode => {
    const column = find(page.columns, { name: key });
    return column && (column === captionColumnOf(page) ? t('合计') : renderCell?.(summary as Row, column));
  };
  return (
    <Spin spinning={loading}>
      <RowSelectionProvider page={page} list={list} rows={data?.list ?? NO_ROWS}>
        <DataTable
          columns={columns}
          rows={tree.rows}
          rowKey={page.report ? 'key' : 'id'}
          rowClassName={(row) =>
            rowColorClass(page, row) ?? (selectedIds.has(row.id) ? 'selected' : undefined)
          }
          bordered={page.report !== undefined}
          sort={list.query.sort}
          onSort={(sort) => list.dispatch({ type: 'sort', sort })}
          renderSummary={summary && renderSummary}
        />
      </RowSelectionProvider>
      {tree.rows.length === 0 && <Empty image={Empty.PRESENTED_IMAGE_SIMPLE} description={emptyText(list)} />}
    </Spin>
  );
}
