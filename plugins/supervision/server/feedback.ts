/** Feedback needs no role: any signed-in user can send it and read the answers to their own. */
import { find } from 'lodash-es';
import {
  acquireAdvisoryLock,
  allOf,
  type Condition,
  type Context,
  countRows,
  type Entity,
  getOrThrow,
  isWrite,
  msg,
  notRetired,
  replyWithRows,
  RequestError,
  type Route,
  runAction,
  saveReply,
  type SaveRule,
  selectAll,
  withoutScope,
} from 'qiping/plugin';
import { OWN_FEEDBACK, type OwnFeedback, SEND_FEEDBACK } from '../protocol.ts';

const PAGE = 'Regulatory/Feedback';
const MAX_PER_DAY = 10;
const SHOWN_FIELDS: (keyof OwnFeedback)[] = ['content', 'time', 'answer', 'answerTime'];

/** The entity's scope is for the staff who answer. */
const asSender = <C extends Context>(context: C): C =>
  withoutScope(context, 'a sender adds a row and reads only their own');

const sentByCaller = ({ fields }: Entity): Condition => ({
  kind: 'isCaller',
  path: [getOrThrow(fields, 'login')],
});

export const feedbackRule: SaveRule = async (drafts, context) => {
  const { entity, caller, catalog, db } = context;
  for (const { values } of drafts.filter(({ before }) => !before)) {
    values.divisionCode = caller.region ?? catalog.region.code;
    await acquireAdvisoryLock(db, entity.table);
    const today: Condition = { kind: 'in', path: [getOrThrow(entity.fields, 'time')], values: [{}] };
    if (
      (await countRows(asSender(context), {
        entity,
        where: allOf(sentByCaller(entity), today),
        select: {},
      })) >= MAX_PER_DAY
    )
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
      const page = context.catalog.pages.get(PAGE);
      const action = find(page?.actions, { name: 'send' });
      if (!page || !action || !isWrite(action) || context.catalog.disabled.has(PAGE))
        throw new RequestError('switchedOff', msg('此功能已在本地区停用'));
      return runAction(asSender(context), { page, action }, context.request.body, saveReply);
    },
  },
  {
    method: 'GET',
    path: OWN_FEEDBACK,
    access: 'signedIn',
    handle(context) {
      context.params.rejectUnknown(['PageIndex', 'CountPerPage']);
      const entity = getOrThrow(context.catalog.entities, 'feedback');
      return replyWithRows(
        asSender(context),
        {
          entity,
          where: allOf(notRetired(entity), sentByCaller(entity)),
          select: selectAll(SHOWN_FIELDS.map((name) => getOrThrow(entity.fields, name))),
          sort: { field: entity.id, order: 'desc' },
        },
        20,
      );
    },
  },
];
