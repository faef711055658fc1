import { Button } from 'antd';
import { lazy, type ReactNode, useCallback, useState } from 'react';
import { type InboxReply, NOTIFICATIONS } from '../../schema/view/inbox-view.ts';
import { pollingApi, ROWS_CHANGED } from '../api.ts';
import { t } from '../language.ts';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { useRequest } from '../useRequest.ts';
import { useWindowEvent } from '../useWindowEvent.ts';

const Inbox = lazy(() => import('./Inbox.tsx'));

const POLL_SECONDS = 60;
const MAX_COUNT = 99;

/** Shows how many notices are unread. Asking for that does not keep an idle session alive. */
export function InboxButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { data, reload } = useRequest(
    useCallback(
      (signal: AbortSignal) => pollingApi.call<InboxReply>(`${NOTIFICATIONS}?CountPerPage=1`, { signal }),
      [],
    ),
    { pollSeconds: POLL_SECONDS },
  );
  useWindowEvent(ROWS_CHANGED, reload);
  const unread = data?.unreadCount ?? 0;
  if (!data?.totalCount && !isOpen) return null;
  return (
    <>
      <Button type="text" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {t('通知')}
        {unread > 0 && <span className="count">{unread > MAX_COUNT ? `${MAX_COUNT}+` : unread}</span>}
      </Button>
      {isOpen && (
        <LazyBoundary>
          <Inbox onRead={reload} onClose={() => setOpen(false)} />
        </LazyBoundary>
      )}
    </>
  );
}
