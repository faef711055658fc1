/** The routes from which a user reads their notices, and marks them as read. */
import { chooseLanguage } from '../../schema/languages.ts';
import { MAX_PAGE_SIZE } from '../../schema/protocol.ts';
import { type InboxReply, NOTIFICATIONS } from '../../schema/view/inbox-view.ts';
import { markAsRead, readInbox } from '../notifications/inbox.ts';
import { rememberLanguage } from '../notifications/mail-notices.ts';
import { BOOLEAN, INTEGER, listOf, objectOf, TEXT } from '../openapi/json-schemas.ts';
import { languageOf, paramsWithBody, type RequestContext, type Route } from '../request-context.ts';
import { pagingOf } from './rows-reply.ts';

const PAGE_SIZE = 20;

const NOTICE = objectOf({ id: INTEGER, message: TEXT, url: TEXT, isRead: BOOLEAN, time: TEXT });
const INBOX_REPLY = objectOf({ totalCount: INTEGER, unreadCount: INTEGER, list: listOf(NOTICE) });
const PAGING = objectOf(
  {},
  { PageIndex: { ...INTEGER, minimum: 1 }, CountPerPage: { ...INTEGER, minimum: 1, maximum: MAX_PAGE_SIZE } },
);

/** A token that belongs to no account, such as a device's, has no inbox. */
const hasAccount: Route['permits'] = ({ caller }) => caller.accountId !== undefined;

async function handleRead(context: RequestContext): Promise<InboxReply> {
  const { db, caller, catalog, params, request } = context;
  params.rejectUnknown(['PageIndex', 'CountPerPage']);
  const language = languageOf(request);
  if (language && caller.accountId && !caller.operator)
    await rememberLanguage(db, caller.accountId, chooseLanguage(catalog.languages, language));
  return readInbox(context, pagingOf(context, PAGE_SIZE));
}

export const inboxRoutes: Route[] = [
  {
    method: 'GET',
    path: NOTIFICATIONS,
    access: 'signedIn',
    permits: hasAccount,
    describe: ({ t }) => ({ tag: t('通知'), summary: t('我的通知'), query: PAGING, replies: [INBOX_REPLY] }),
    handle: handleRead,
  },
  {
    method: 'POST',
    path: `${NOTIFICATIONS}/read`,
    access: 'signedIn',
    permits: hasAccount,
    describe: ({ t }) => ({
      tag: t('通知'),
      summary: t('把一条或全部通知标为已读'),
      body: objectOf({}, { id: INTEGER }),
      replies: [objectOf({ changed: INTEGER })],
    }),
    async handle(context) {
      const params = paramsWithBody(context);
      params.rejectUnknown(['id']);
      const id = params.id('id');
      return { changed: await markAsRead(context, id === undefined ? undefined : [id]) };
    },
  },
];
