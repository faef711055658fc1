/** What the browser gets of a user's notices. */
export const NOTIFICATIONS = '/api/notifications';

export interface NoticeView {
  id: number;
  /** Plain text, in the reader's language. */
  message: string;
  /** The path in the web app that shows the notice's row. */
  url: string;
  isRead: boolean;
  time: string;
}

export interface InboxReply {
  totalCount: number;
  unreadCount: number;
  list: NoticeView[];
}
