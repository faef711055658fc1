/** Feedback needs no role: any signed-in user can send it and read the answers to their own. */
import {
  acquireAdvisoryLock,
  type Context,
  countRows,
  findRows,
  msg,
  pagingOf,
  RequestError,
  type Route,
  runInTransaction,
  runPageAction,
  saveReply,
  type SaveRule,
  withoutScope,
} from 'qiping/plugin';
import { OWN_FEEDBACK, type OwnFeedback, SEND_FEEDBACK } from '../protocol.ts';

const PAGE = 'Regulatory/Feedback';
const MAX_PER_DAY = 10;
const SHOWN_FIELDS: (keyof OwnFeedback)[] = ['content', 'time', 'answer', 'answerTime'];

/** The entity's scope is for the staff who answer. */
const asSender = <C extends Context>(context: C): C =>
  withoutScope(context, 'a sender adds a row and reads only their own');

const SENT_BY_CALLER = { login: { isCaller: true } };

export const feedbackRule: SaveRule = async (drafts, context) => {
  const { entity, caller, catalog, db } = context;
  for (const { values } of drafts.filter(({ before }) => !before)) {
    values.divisionCode = caller.region ?? catalog.region.code;
    await acquireAdvisoryLock(db, entity.table);
    const where = { ...SENT_BY_CALLER, time: 'today' };
    if ((await countRows(asSender(context), 'feedback', { where, retired: 'too' })) >= MAX_PER_DAY)
      throw new RequestError('tooManyRequests', msg('每天最多发送 {limit} 条反馈', { limit: MAX_PER_DAY }));
  }
};

export const feedbackRoutes: Route[] = [
  {
    method: 'POST',
    path: SEND_FEEDBACK,
    idempotency: 'inTransaction',
    access: 'signedIn',
    handle(context) {
      if (!context.catalog.pages.has(PAGE) || context.catalog.disabled.has(PAGE))
        throw new RequestError('switchedOff', msg('此功能已在本地区停用'));
      return runInTransaction(asSender(context), async (sender) =>
        saveReply(
          await runPageAction(sender, PAGE, 'send', context.request.body, { forEverybody: true }),
          sender,
        ),
      );
    },
  },
  {
    method: 'GET',
    path: OWN_FEEDBACK,
    access: 'signedIn',
    async handle(context) {
      context.params.rejectUnknown(['PageIndex', 'CountPerPage']);
      const [sender, { index, size }] = [asSender(context), pagingOf(context, 20)];
      return {
        totalCount: await countRows(sender, 'feedback', { where: SENT_BY_CALLER }),
        list: await findRows(sender, 'feedback', {
          where: SENT_BY_CALLER,
          fields: SHOWN_FIELDS,
          sort: { field: 'id', order: 'desc' },
          limit: size,
          offset: (index - 1) * size,
        }),
      };
    },
  },
];
