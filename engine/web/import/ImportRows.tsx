import { Pagination, Tabs } from 'antd';
import { type ReactNode, useState } from 'react';
import type { Values } from '../../schema/json.ts';
import type { ImportReply, RowMessage } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import type { TableColumn } from '../table/columns.ts';
import { DataTable } from '../table/DataTable.tsx';
import { tableColumn } from '../values/tableColumn.tsx';
import { PREVIEW_ROWS } from './useImport.ts';

const PAGE_SIZE = 8;

function PagedTable({ columns, rows }: { columns: TableColumn[]; rows: Values[] }): ReactNode {
  const [pageIndex, setPageIndex] = useState(1);
  const start = (pageIndex - 1) * PAGE_SIZE;
  return (
    <>
      <DataTable
        columns={columns}
        rows={rows.slice(start, start + PAGE_SIZE).map((row, id) => ({ ...row, id }))}
      />
      <Pagination
        className="pager"
        align="end"
        size="small"
        hideOnSinglePage
        showSizeChanger={false}
        current={pageIndex}
        pageSize={PAGE_SIZE}
        total={rows.length}
        onChange={setPageIndex}
      />
    </>
  );
}

function Messages({ messages }: { messages: RowMessage[] }): ReactNode {
  const columns = [
    { key: 'row', title: t('行号'), width: 70, className: 'numeric' },
    { key: 'column', title: t('所在列'), width: 150 },
    { key: 'Message', title: t('原因'), width: 660 },
  ].map((column): TableColumn => ({ ...column, render: (row) => String(row[column.key] ?? '') }));
  return <PagedTable columns={columns} rows={messages.map((message) => ({ ...message }))} />;
}

/** The refused rows, the warnings and, in a preview, the good rows as they were read. */
export function ImportRows({
  reply: { rejected, warnings = [], rows = [], layout },
}: {
  reply: ImportReply;
}): ReactNode {
  const columns = (layout?.fields ?? []).filter(({ name }) => name in (rows[0] ?? {})).map(tableColumn);
  const tabs = [
    {
      key: 'rejected',
      count: rejected.length,
      label: t('有问题的行'),
      children: <Messages messages={rejected} />,
    },
    {
      key: 'warnings',
      count: warnings.length,
      label: t('需要注意的行'),
      children: <Messages messages={warnings} />,
    },
    {
      key: 'rows',
      count: rows.length,
      label:
        rows.length < PREVIEW_ROWS
          ? t('读到的内容')
          : t('读到的内容（前 {count} 行）', { count: PREVIEW_ROWS }),
      children: <PagedTable columns={columns} rows={rows} />,
    },
  ];
  const items = tabs
    .filter(({ count }) => count > 0)
    .map(({ key, label, children }) => ({ key, label, children }));
  return items.length > 0 && <Tabs size="small" items={items} />;
}
