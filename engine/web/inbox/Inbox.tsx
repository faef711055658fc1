import { App, Button, Drawer, Empty, Spin } from 'antd';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router-dom';
import { withParams } from '../../schema/url.ts';
import { type InboxReply, type NoticeView, NOTIFICATIONS } from '../../schema/view/inbox-view.ts';
import { ErrorAlert } from '../ErrorAlert.tsx';
import { t } from '../language.ts';
import { useAsyncAction } from '../useAsyncAction.ts';
import { useGet } from '../useRequest.ts';
import { useSend } from '../useSend.ts';
import { Pager } from '../values/Pager.tsx';
import './inbox.css';

const PAGE_SIZE = 20;

function Notice({ notice, onOpen }: { notice: NoticeView; onOpen: () => void }): ReactNode {
  const { message, url, isRead, time } = notice;
  return (
    <li className={isRead ? undefined : 'unread'}>
      <Link to={url} onClick={onOpen}>
        {!isRead && <span className="unread-mark" role="img" aria-label={t('未读')} />}
        <span className="message">{message}</span>
        <time className="muted" dateTime={time}>
          {time.slice(0, 16).replace('T', ' ')}
        </time>
      </Link>
    </li>
  );
}

/** The user's notices, the newest first. Following one marks it as read. */
export default function Inbox({ onRead, onClose }: { onRead: () => void; onClose: () => void }): ReactNode {
  const send = useSend();
  const [pageIndex, setPageIndex] = useState(1);
  const { data, error, loading, reload } = useGet<InboxReply>(
    withParams(NOTIFICATIONS, { PageIndex: pageIndex, CountPerPage: PAGE_SIZE }),
  );
  const { message } = App.useApp();
  const [markAsRead] = useAsyncAction(async (id?: number) => {
    await send('POST', `${NOTIFICATIONS}/read`, { id }).catch(
      (failure: Error) => void message.error(failure.message),
    );
    onRead();
    reload();
  });
  const open = ({ id, isRead }: NoticeView): void => {
    if (!isRead) markAsRead(id);
    onClose();
  };
  return (
    <Drawer
      open
      className="inbox"
      title={t('通知')}
      width={420}
      onClose={onClose}
      extra={
        <Button size="small" disabled={!data?.unreadCount} onClick={() => markAsRead()}>
          {t('全部标为已读')}
        </Button>
      }
      footer={
        <Pager
          simple
          current={pageIndex}
          pageSize={PAGE_SIZE}
          total={data?.totalCount}
          onChange={setPageIndex}
        />
      }
    >
      <ErrorAlert error={error} retry={reload} />
      <Spin spinning={loading}>
        <ul>
          {data?.list.map((notice) => (
            <Notice key={notice.id} notice={notice} onOpen={() => open(notice)} />
          ))}
        </ul>
        {data?.totalCount === 0 && <Empty image={Empty.PRESENTED_IMAGE_SIMPLE} description={t('没有通知')} />}
      </Spin>
    </Drawer>
  );
}
