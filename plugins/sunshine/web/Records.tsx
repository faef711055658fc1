import { map } from 'lodash-es';
import type { ReactNode } from 'react';
import { t } from 'qiping/web';
import type { Feed, Filling, OptionLabel } from '../protocol.ts';

interface RecordRow {
  id: number;
  time: string;
  barcode: string;
  detail: string;
  tags: OptionLabel[];
}

/** Today's records show only the time and older ones also the date, so that an old record cannot pass for a new one. */
function formatTime(time: string, now: string): string {
  const [day, clock] = [time.slice(0, 10), time.slice(11, 19)];
  return now.startsWith(day) ? clock : `${day} ${clock.slice(0, 5)}`;
}

function RecordTable({
  title,
  headers,
  rows,
  now,
  emptyText,
}: {
  title: string;
  headers: string[];
  rows: RecordRow[];
  now: string;
  emptyText: string;
}): ReactNode {
  return (
    <section className="panel">
      <h2>{title}</h2>
      <table aria-label={title}>
        <thead>
          <tr>
            {headers.map((header) => (
              <th key={header}>{header}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ id, time, barcode, detail, tags }) => (
            <tr key={id}>
              <td>{formatTime(time, now)}</td>
              <td title={barcode}>{barcode}</td>
              <td>{detail}</td>
              <td title={map(tags, 'title').join(', ')}>
                {tags.map((tag) => (
                  <span key={tag.title} className={`tag ${tag.color ?? ''}`}>
                    {tag.title}
                  </span>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length === 0 && <p className="empty">{emptyText}</p>}
    </section>
  );
}

function formatAmount({ fillingWeight, fillingPressure }: Filling): string {
  if (fillingWeight) return `${fillingWeight} kg`;
  return fillingPressure ? `${fillingPressure} MPa` : '';
}

export function Records({ feed: { today, fillings, checks, time: now } }: { feed: Feed }): ReactNode {
  const figures = [
    { title: t('今日充装'), count: today.fillings },
    { title: t('其中异常'), count: today.abnormal, isBad: true },
    { title: t('今日检查'), count: today.checks },
    { title: t('其中不合格'), count: today.failed, isBad: true },
  ];
  return (
    <div className="records">
      <dl>
        {figures.map(({ title, count, isBad }) => (
          <div key={title} className={isBad && count > 0 ? 'panel bad' : 'panel'}>
            <dt>{title}</dt>
            <dd>{count.toLocaleString('en')}</dd>
          </div>
        ))}
      </dl>
      <RecordTable
        title={t('最新充装')}
        headers={[t('开始时间'), t('气瓶条码'), t('充装量'), t('判定')]}
        emptyText={t('没有充装记录')}
        now={now}
        rows={fillings.map((filling) => ({
          id: filling.id,
          time: filling.beginTime,
          barcode: filling.cylinderBarcode,
          detail: formatAmount(filling),
          tags: filling.verdicts.length > 0 ? filling.verdicts : [{ title: t('正常'), color: 'green' }],
        }))}
      />
      <RecordTable
        title={t('最新检查')}
        headers={[t('检查时间'), t('气瓶条码'), t('检查环节'), t('判定')]}
        emptyText={t('没有检查记录')}
        now={now}
        rows={checks.map(({ id, time, cylinderBarcode, stage, passed }) => ({
          id,
          time,
          barcode: cylinderBarcode,
          detail: stage,
          tags: [passed ? { title: t('合格'), color: 'green' } : { title: t('不合格'), color: 'red' }],
        }))}
      />
    </div>
  );
}
