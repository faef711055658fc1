import { Table, Tabs } from 'antd';
import type { ReactNode } from 'react';
import type { Row } from '../../schema/json.ts';
import type { ImportReply, RowMessage } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import { tableColumn, totalWidth } from '../values/tableColumn.tsx';
import { PREVIEW_ROWS } from './useImport.ts';

const PAGING = { pageSize: 8, size: 'small', showSizeChanger: false, hideOnSinglePage: true } as const;

function Messages({ messages }: { messages: RowMessage[] }): ReactNode {
  const columns = [
    { dataIndex: 'row', title: t('行号'), width: 70, align: 'right' as const },
    { dataIndex: 'column', title: t('列'), width: 150 },
    { dataIndex: 'Message', title: t('原因') },
  ];
  return <Table rowKey="row" size="small" pagination={PAGING} columns={columns} dataSource={messages} />;
}

/** The refused rows, the warnings and, in a preview, the good rows as they were read. */
export function ImportRows({
  reply: { rejected, warnings = [], rows = [], layout },
}: {
  reply: ImportReply;
}): ReactNode {
  const columns = (layout?.fields ?? []).filter(({ name }) => name in (rows[0] ?? {})).map(tableColumn);
  const acceptedRows = rows.map((row, id): Row => ({ ...row, id }));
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
      count: acceptedRows.length,
      label:
        acceptedRows.length < PREVIEW_ROWS
          ? t('读到的内容')
          : t('读到的内容（前 {count} 行）', { count: PREVIEW_ROWS }),
      children: (
        <Table
          rowKey="id"
          size="small"
          tableLayout="fixed"
          pagination={PAGING}
          columns={columns}
          dataSource={acceptedRows}
          scroll={{ x: totalWidth(columns) }}
        />
      ),
    },
  ];
  const items = tabs
    .filter(({ count }) => count > 0)
    .map(({ key, label, children }) => ({ key, label, children }));
  return items.length > 0 && <Tabs size="small" items={items} />;
}
