import { Spin, Timeline } from 'antd';
import { groupBy } from 'lodash-es';
import { type ReactNode, useState } from 'react';
import { displayValue } from '../../schema/field-types/index.ts';
import type { Row } from '../../schema/json.ts';
import { withParams } from '../../schema/url.ts';
import type { ColumnView, TabView, TimelineReply } from '../../schema/view/views.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { useGet } from '../useRequest.ts';
import { Pager } from '../values/Pager.tsx';
import { Value } from '../values/Value.tsx';

const PAGE_SIZE = 20;

function EventValues({ row, columns }: { row: Row; columns: ColumnView[] }): ReactNode {
  return (
    <div className="event-values">
      {columns
        .filter((column) => displayValue(row[column.name], column) !== '')
        .map((column) => (
          <span key={column.name}>
            <span className="muted">{column.title}</span> <Value value={row[column.name]} kind={column} />
          </span>
        ))}
    </div>
  );
}

/** A row's events of every kind, newest first. */
export function History({ url, events = {} }: { url: string } & Pick<TabView, 'events'>): ReactNode {
  const [index, setIndex] = useState(1);
  const { data, error, loading, reload } = useGet<TimelineReply>(
    withParams(url, { PageIndex: index, CountPerPage: PAGE_SIZE }),
  );
  if (!data) return error ? <ErrorAlert error={error} retry={reload} /> : <Spin className="waiting" />;
  // The changes that one write made to several fields are shown as one entry.
  const items = Object.entries(groupBy(data.list, ({ event, time }) => `${event} ${time}`)).map(
    ([key, entries]) => {
      const { event = '', time = '' } = entries[0] ?? {};
      const { title, color, columns = [] } = events[event] ?? {};
      const children = (
        <>
          <time className="muted">{displayValue(time, { type: 'instant' })}</time>
          <strong>{title}</strong>
          {entries.map(({ row }) => (
            <EventValues key={row.id} row={row} columns={columns} />
          ))}
        </>
      );
      return { key, color, children };
    },
  );
  return (
    <Spin spinning={loading}>
      <Timeline className="history" items={items} />
      <Pager current={index} pageSize={PAGE_SIZE} total={data.totalCount} onChange={setIndex} />
    </Spin>
  );
}
