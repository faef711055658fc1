/** Feedback needs no role: any signed-in user can send it and read the answers to their own. */
import { find } from 'lodash-es';
import { MANAGER } from '../../../engine/schema/caller.ts';
import { allOf, inService } from '../../../engine/schema/conditions.ts';
import { named } from '../../../engine/schema/fields.ts';
import { isWrite } from '../../../engine/schema/link/action.ts';
import type { Condition, Entity } from '../../../engine/schema/model.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { takeTurn } from '../../../engine/server/database/database.ts';
import type { Route } from '../../../engine/server/http/call.ts';
import { answerRows } from '../../../engine/server/http/rows-reply.ts';
import { saveReply } from '../../../engine/server/idempotency/record.ts';
import type { Context } from '../../../engine/server/platform.ts';
import type { SaveRule } from '../../../engine/server/plugin.ts';
import { selectAll } from '../../../engine/server/query/query.ts';
import { countRows } from '../../../engine/server/query/read.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { perform } from '../../../engine/server/write/perform.ts';
import { OWN_FEEDBACK, type OwnFeedback, SEND_FEEDBACK } from '../protocol.ts';

const PAGE = 'Regulatory/Feedback';
const MOST_A_DAY = 10;
const SHOWN: (keyof OwnFeedback)[] = ['content', 'time', 'answer', 'answerTime'];

/** The entity's scope is the staff's. A sender goes past it, only to add a row and to read their own. */
const asSender = <C extends Context>(context: C): C => ({
  ...context,
  caller: { ...context.caller, kind: MANAGER },
});

const ownIn = ({ fields }: Entity): Condition => ({ kind: 'isCaller', path: [named(fields, 'login')] });

export const feedbackRule: SaveRule = async (drafts, writing) => {
  const { entity, caller, catalog, db } = writing;
  for (const { values } of drafts.filter(({ before }) => !before)) {
    values.divisionCode = caller.region ?? catalog.region.code;
    await takeTurn(db, entity.table);
    const today: Condition = { kind: 'in', path: [named(entity.fields, 'time')], values: [{}] };
    if (
      (await countRows(asSender(writing), { entity, where: allOf(ownIn(entity), today), select: {} })) >=
      MOST_A_DAY
    )
      throw new Refusal('tooManyRequests', phrase('每天最多发送 {limit} 条反馈', { limit: MOST_A_DAY }));
  }
};

export const feedbackRoutes: Route[] = [
  {
    method: 'POST',
    path: SEND_FEEDBACK,
    access: 'signedIn',
    handle(call) {
      const page = call.catalog.pages.get(PAGE);
      const action = find(page?.actions, { name: 'send' });
      if (!page || !action || !isWrite(action) || call.catalog.disabled.has(PAGE))
        throw new Refusal('switchedOff', phrase('此功能已在本地区停用'));
      return perform(asSender(call), { page, action }, call.request.body, saveReply);
    },
  },
  {
    method: 'GET',
    path: OWN_FEEDBACK,
    access: 'signedIn',
    handle(call) {
      call.params.refuseOthersThan(['PageIndex', 'CountPerPage']);
      const entity = named(call.catalog.entities, 'feedback');
      return answerRows(
        asSender(call),
        {
          entity,
          where: allOf(inService(entity), ownIn(entity)),
          select: selectAll(SHOWN.map((name) => named(entity.fields, name))),
          sort: { field: entity.id, order: 'desc' },
        },
        20,
      );
    },
  },
];
