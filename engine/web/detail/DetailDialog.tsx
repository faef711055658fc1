import { Spin, Tabs } from 'antd';
import type { ReactNode } from 'react';
import type { Row } from '../../schema/json.ts';
import { withParams } from '../../schema/url.ts';
import type { DetailView } from '../../schema/view/views.ts';
import { Dialog } from '../Dialog.tsx';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { useGet } from '../useRequest.ts';
import { RowsUrlContext } from '../values/MaskedValue.tsx';
import { History } from './History.tsx';
import { RecordDetails } from './RecordDetails.tsx';
import { RowsTab } from './RowsTab.tsx';
import './detail.css';

export default function DetailDialog({
  detail,
  id,
  onClose,
}: {
  detail: DetailView;
  id: number;
  onClose: () => void;
}): ReactNode {
  const url = withParams(detail.url, { Id: id });
  const { data: row, error, reload } = useGet<Row>(url);
  const waiting = error ? <ErrorAlert error={error} retry={reload} /> : <Spin className="waiting" />;
  const tabs = detail.tabs.filter(({ shownWith }) => !shownWith || row?.[shownWith]);
  const items = tabs.map(({ name, title, columns, rows, events }) => ({
    key: name,
    label: title,
    children:
      rows?.layout === 'timeline' ? (
        <History url={withParams(rows.url, { Id: id })} events={events} />
      ) : rows ? (
        <RowsTab url={rows.url} layout={rows.layout} columns={columns} id={id} />
      ) : row ? (
        <RowsUrlContext.Provider value={url}>
          <RecordDetails row={row} columns={columns} />
        </RowsUrlContext.Provider>
      ) : (
        waiting
      ),
  }));
  return (
    <Dialog
      title={`${detail.title} ${String(row?.[detail.label] ?? '')}`}
      footer={null}
      maskClosable
      onCancel={onClose}
    >
      <Tabs className="detail" tabPosition={window.innerWidth < 720 ? 'top' : 'left'} items={items} />
    </Dialog>
  );
}
