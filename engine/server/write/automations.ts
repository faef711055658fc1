/** Decides which automations a write sets off and for which rows, and runs them in the write's transaction. */
import { chunk, difference, map } from 'lodash-es';
import { type Unscoped, withoutScope } from '../../schema/access.ts';
import type { Automation } from '../../schema/automation-model.ts';
import { conjunctsOf } from '../../schema/conditions.ts';
import { msg } from '../../schema/messages.ts';
import type { Owner } from '../../schema/model.ts';
import { RequestError } from '../errors.ts';
import { addNotices } from '../notifications/notice-table.ts';
import { queueWebhooks } from '../notifications/queue-webhooks.ts';
import { readByIds } from '../query/read-by-ids.ts';
import type { Context } from '../runtime.ts';
import { markRows, unmarkRows } from './automation-marks.ts';
import { applyAutomationWrites } from './automation-writes.ts';
import { type Draft, hasChanged, type WriteContext } from './draft.ts';

/** How many automations may set each other off in a row. */
const MAX_DEPTH = 8;
const BATCH_SIZE = 5000;

export function automationContext<C extends Context>(context: C): Unscoped<C> {
  return withoutScope(context, 'an automation does what the schema says, whoever has set it off');
}

/** Does what the automation says for these rows, which have met its condition. */
export async function runAutomation(outer: Context, automation: Automation, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  const chain = [...(outer.automationChain ?? []), { automation, ids }];
  if (chain.length > MAX_DEPTH)
    throw new RequestError(
      'conflict',
      msg('自动规则连续触发超过 {depth} 层，此次操作没有保存，请联系管理员：{chain}', {
        depth: MAX_DEPTH,
        chain: map(chain, 'automation.key').join(' > '),
      }),
    );
  const context = automationContext({ ...outer, automationChain: chain });
  await applyAutomationWrites(context, automation, ids);
  if (automation.notify) await addNotices(context, automation, automation.notify, ids);
  if (automation.webhook) await queueWebhooks(context, automation, automation.webhook, ids);
}

function isSetOff({ entity, action }: WriteContext, { events, changed }: Automation, draft: Draft): boolean {
  if (!draft.before) return events.includes('create');
  if (action?.entity === entity && action.transition && events.includes(action.transition.name)) return true;
  if (!events.includes('update')) return false;
  const fields =
    changed ?? [...entity.fields.values()].filter(({ origin, owned }) => origin.kind === 'column' || owned);
  return fields.some((field) => hasChanged(draft, field));
}

/** The rows that meet the automation's condition. With `once`, only those that did not when it last looked. */
async function findDueRows(context: Context, automation: Automation, ids: number[]): Promise<number[]> {
  const { entity, when: where, runsOnce } = automation;
  const matching =
    conjunctsOf(where).length === 0
      ? ids
      : map(await readByIds(automationContext(context), entity, ids, [], { where }), 'id');
  if (!runsOnce) return matching;
  await unmarkRows(context.db, automation, difference(ids, matching));
  return markRows(context.db, automation, matching);
}

/** An automation does not run again for a row because of what it has itself done for that row. */
async function runForWrittenRows(context: Context, automation: Automation, written: number[]): Promise<void> {
  const running = (context.automationChain ?? []).filter((link) => link.automation === automation);
  for (const ids of chunk(difference(written, ...map(running, 'ids')), BATCH_SIZE))
    await runAutomation(context, automation, await findDueRows(context, automation, ids));
}

/** The drafts have been saved, with their lines. */
export async function runAutomations(context: WriteContext, drafts: Draft[]): Promise<void> {
  for (const automation of context.entity.automations) {
    const written = drafts.filter((draft) => isSetOff(context, automation, draft));
    await runForWrittenRows(context, automation, map(written, 'values.id') as number[]);
  }
}

/** For rows whose lines have been written on their own. */
export async function runAutomationsOfParents(
  context: Context,
  { entity, many }: Owner,
  ids: number[],
): Promise<void> {
  for (const automation of entity.automations) {
    const { events, changed } = automation;
    if (events.includes('update') && (changed?.includes(many) ?? true))
      await runForWrittenRows(context, automation, ids);
  }
}
