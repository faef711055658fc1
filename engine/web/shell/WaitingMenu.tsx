import { BellOutlined } from '@ant-design/icons';
import { Button, Dropdown } from 'antd';
import { sumBy } from 'lodash-es';
import { type ReactNode, useCallback } from 'react';
import { useNavigate } from 'react-router-dom';
import { WAITING } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import type { WaitingCount } from '../../schema/view/views.ts';
import { pollingApi, CONFIG_CHANGED, ROWS_CHANGED } from '../api.ts';
import { t } from '../language.ts';
import { useRequest } from '../useRequest.ts';
import { useWindowEvent } from '../useWindowEvent.ts';

const POLL_SECONDS = 60;
/** The value until the counts have loaded. */
export const UNKNOWN_COUNTS: WaitingCount[] = [];

/** The number of rows that wait for the user, by page. Loading it does not keep an idle session alive. */
export function useWaitingCounts(): WaitingCount[] {
  const { data = UNKNOWN_COUNTS, reload } = useRequest(
    useCallback((signal: AbortSignal) => pollingApi.call<WaitingCount[]>('/api/waiting', { signal }), []),
    { pollSeconds: POLL_SECONDS },
  );
  useWindowEvent(ROWS_CHANGED, reload);
  useWindowEvent(CONFIG_CHANGED, reload);
  return data;
}

export function WaitingMenu({ waiting }: { waiting: WaitingCount[] }): ReactNode {
  const navigate = useNavigate();
  const items = waiting.map(({ id, title, count }) => ({
    key: id,
    label: (
      <span className="label-with-count">
        <span>{title}</span>
        <span className="count">{count}</span>
      </span>
    ),
    onClick: () => void navigate(withParams(`/${id}`, { [WAITING]: true })),
  }));
  return (
    waiting.length > 0 && (
      <Dropdown menu={{ items }} trigger={['click']} placement="bottomRight" autoFocus>
        <Button type="text" icon={<BellOutlined aria-hidden />}>
          {t('待办')}
          <span className="count">{sumBy(waiting, 'count')}</span>
        </Button>
      </Dropdown>
    )
  );
}
