import { Progress as Bar } from 'antd';
import type { ReactNode } from 'react';
import type { Progress, RowResult } from '../../schema/view/views.ts';
import { t } from '../language.ts';

const MAX_LISTED_ROWS = 200;

export function BulkProgress({ done, total }: Progress): ReactNode {
  return (
    <div role="status">
      {t('正在处理 {done} / {total} 条', { done, total })}
      <Bar status="active" showInfo={false} percent={(100 * done) / total} />
    </div>
  );
}

export function RefusedRows({ refused }: { refused: Exclude<RowResult, { status: 'done' }>[] }): ReactNode {
  return (
    <ul className="refused-rows">
      {refused.slice(0, MAX_LISTED_ROWS).map(({ id, Message }) => (
        <li key={id}>{Message}</li>
      ))}
      {refused.length > MAX_LISTED_ROWS && (
        <li>{t('另有 {count} 条未列出', { count: refused.length - MAX_LISTED_ROWS })}</li>
      )}
    </ul>
  );
}
