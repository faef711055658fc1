import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { WAITING } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import type { WaitingCount } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import { UNKNOWN_COUNTS } from './WaitingMenu.tsx';

export function WaitingPanel({ title, waiting }: { title: string; waiting: WaitingCount[] }): ReactNode {
  return (
    <>
      <h2>{title}</h2>
      {waiting.length === 0 && waiting !== UNKNOWN_COUNTS && (
        <p className="muted">{t('没有等您办理的事项')}</p>
      )}
      <div className="waiting-list">
        {waiting.map(({ id, title: page, count }) => (
          <Link key={id} className="label-with-count" to={withParams(`/${id}`, { [WAITING]: true })}>
            <span>{page}</span>
            <span className="count">{count}</span>
          </Link>
        ))}
      </div>
    </>
  );
}
