/** An automation with a schedule is a scheduled job like a plugin's, named after its entity and itself. */
import { chunk, map } from 'lodash-es';
import { type Automation, automationsOf } from '../../schema/automation-model.ts';
import { allOf, notRetired } from '../../schema/conditions.ts';
import { type Message, msg } from '../../schema/messages.ts';
import type { Catalog, Condition } from '../../schema/model.ts';
import { RequestError } from '../errors.ts';
import type { Job, PluginRegistry } from '../plugin.ts';
import { type Query, selectSql } from '../query/query.ts';
import { readByIds } from '../query/read-by-ids.ts';
import { readRows } from '../query/read.ts';
import type { Context } from '../runtime.ts';
import { markRows, unmarkAllBut } from '../write/automation-marks.ts';
import { automationContext, runAutomation } from '../write/automations.ts';
import { inWriteTransaction } from '../write/draft.ts';

/** Each batch is a transaction, so that users' writes are not blocked for long. */
const BATCH_SIZE = 1000;

interface Tally {
  done: number;
  refused: number;
  firstRefusal?: Message;
}

const dueCondition = ({ entity, when }: Automation): Condition => allOf(notRetired(entity), when);

/** One refused row rolls its batch back, so the batch is halved until that row is alone. */
async function runBatch(
  context: Context,
  automation: Automation,
  ids: number[],
  tally: Tally,
): Promise<void> {
  const { entity } = automation;
  try {
    tally.done += await inWriteTransaction(context, entity, async (transaction) => {
      // A row may have changed since it was found.
      const rows = await readByIds(transaction, entity, ids, [], { where: dueCondition(automation) });
      const due = await markRows(transaction.db, automation, map(rows, 'id'));
      await runAutomation(transaction, automation, due);
      return due.length;
    });
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    if (ids.length > 1) {
      for (const half of chunk(ids, Math.ceil(ids.length / 2)))
        await runBatch(context, automation, half, tally);
      return;
    }
    tally.refused++;
    tally.firstRefusal ??= error.phrase;
  }
}

/**
 * Every row is marked as it is done, so a run that was cut off is continued and not repeated. Without `once`, the marks
 * are removed when the run is complete.
 */
export async function runScheduledAutomation(
  outer: Context,
  automation: Automation,
  signal?: AbortSignal,
): Promise<Message> {
  const context = automationContext(outer);
  const query: Query = { entity: automation.entity, where: dueCondition(automation), select: {} };
  await unmarkAllBut(context.db, automation, selectSql(query, context));
  const tally: Tally = { done: 0, refused: 0 };
  for (const ids of chunk(map(await readRows(context, query), 'id'), BATCH_SIZE)) {
    signal?.throwIfAborted();
    await runBatch(context, automation, ids, tally);
  }
  if (!automation.runsOnce) await unmarkAllBut(context.db, automation);
  const { done, refused, firstRefusal: cause } = tally;
  return cause
    ? msg('已处理 {done} 条记录，另有 {refused} 条无法处理，例如：{cause}', { done, refused, cause })
    : msg('已处理 {done} 条记录', { done });
}

/** The plugins' scheduled jobs and the catalog's scheduled automations, by name. */
export function scheduledJobsOf({ jobs }: PluginRegistry, catalog: Catalog): Map<string, Job> {
  const automations = [...automationsOf(catalog).values()].flatMap(
    ({ key, title, schedule }): [string, Job][] => {
      const run: Job['run'] = (context, signal) => {
        // The schemas may have been reloaded since the job was scheduled.
        const current = automationsOf(context.catalog).get(key);
        return current?.schedule ? runScheduledAutomation(context, current, signal) : undefined;
      };
      return schedule ? [[key, { title, schedule, run }]] : [];
    },
  );
  return new Map([...jobs, ...automations]);
}
