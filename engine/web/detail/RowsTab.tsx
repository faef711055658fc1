import { Empty, Spin } from 'antd';
import { type ReactNode, useState } from 'react';
import { exportedColumns } from '../../schema/view/export-sheet.ts';
import type { Row } from '../../schema/json.ts';
import type { TabRows } from '../../schema/model.ts';
import { withParams } from '../../schema/url.ts';
import type { ColumnView, ListReply } from '../../schema/view/views.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import { useGet } from '../useRequest.ts';
import { Pager } from '../values/Pager.tsx';
import { RowsUrlContext } from '../values/MaskedValue.tsx';
import type { TableColumn } from '../table/columns.ts';
import { DataTable } from '../table/DataTable.tsx';
import { tableColumn } from '../values/tableColumn.tsx';
import { Pictures } from '../values/Pictures.tsx';
import { RecordDetails, TreeValue } from './RecordDetails.tsx';

type LayoutName = TabRows['layout'];

interface Layout {
  pageSize: number;
  pageSizes?: number[];
  render: (rows: Row[], columns: ColumnView[], url: string) => ReactNode;
}

/** A list cuts a tree value short, so the detail shows all of it, one item a line. */
function tabColumn(column: ColumnView): TableColumn {
  const plain = tableColumn(column);
  if (column.type !== 'tree' || column.cell) return plain;
  return {
    ...plain,
    className: 'tree-cell',
    tooltip: undefined,
    render: (row) => <TreeValue nodes={row[column.name]} />,
  };
}

const LAYOUTS: Record<LayoutName, Layout> = {
  table: {
    pageSize: 20,
    pageSizes: [10, 20, 30, 50],
    render: (rows, columns) => (
      <DataTable columns={exportedColumns({ columns }).map(tabColumn)} rows={rows} />
    ),
  },
  record: {
    pageSize: 1,
    render: (rows, columns) => rows.map((row) => <RecordDetails key={row.id} row={row} columns={columns} />),
  },
  images: {
    pageSize: 20,
    render: (rows, columns, url) => <Pictures url={url} rows={rows} columns={columns} />,
  },
};

/** A detail tab that lists the rows related to the row `id`. */
export function RowsTab({
  columns,
  id,
  ...rows
}: {
  url: string;
  layout: LayoutName;
  columns: ColumnView[];
  id: number;
}): ReactNode {
  const layout = LAYOUTS[rows.layout];
  const [{ index, size }, setPaging] = useState({ index: 1, size: layout.pageSize });
  const url = withParams(rows.url, { Id: id });
  const { data, error, loading, reload } = useGet<ListReply>(
    withParams(url, { PageIndex: index, CountPerPage: size }),
  );
  if (!data) return error ? <ErrorAlert error={error} retry={reload} /> : <Spin className="waiting" />;
  if (data.totalCount === 0)
    return <Empty className="empty-tab" image={Empty.PRESENTED_IMAGE_SIMPLE} description={t('暂无数据')} />;
  return (
    <Spin spinning={loading}>
      <RowsUrlContext.Provider value={url}>{layout.render(data.list, columns, url)}</RowsUrlContext.Provider>
      <Pager
        current={index}
        pageSize={size}
        pageSizeOptions={layout.pageSizes}
        total={data.totalCount}
        hideOnSinglePage={rows.layout === 'images'}
        onChange={(nextIndex, nextSize) =>
          setPaging({ index: nextSize === size ? nextIndex : 1, size: nextSize })
        }
      />
    </Spin>
  );
}
