/** Runs the detectors over what has arrived since the last scan. */
import { sql } from 'kysely';
import { range } from 'lodash-es';
import { named } from '../../../engine/schema/fields.ts';
import { ALWAYS } from '../../../engine/schema/model.ts';
import { type Phrase, phrase } from '../../../engine/schema/phrase.ts';
import { rowsOf } from '../../../engine/server/database/database.ts';
import type { Context } from '../../../engine/server/platform.ts';
import type { Effect, Job } from '../../../engine/server/plugin.ts';
import { countRows } from '../../../engine/server/query/read.ts';
import { addRows } from '../../../engine/server/write/revise.ts';
import { bulkChecks } from '../detectors/bulk-checks.ts';
import { clonedTags } from '../detectors/cloned-tags.ts';
import { BASELINE_WEEKS, offBaseline } from '../detectors/off-baseline.ts';
import { tooFast } from '../detectors/too-fast.ts';
import { uniformWeights } from '../detectors/uniform-weights.ts';
import { type Finding, shiftWeek, weekOf } from '../finding.ts';
import { MOST_EVIDENCE, raise } from './raise.ts';
import {
  type Batch,
  batchesOf,
  checksIn,
  currentMark,
  fillingsBehind,
  historiesSince,
  type Mark,
  pairsIn,
  type Unseen,
  weighedIn,
} from './records.ts';

/** The ended weeks that every scan compares with their baselines, and that the first scan reads. */
const RECENT_WEEKS = 4;

const outcomeOf = (count: number): Phrase => phrase('分析完成，新增预警 {count} 条', { count });

async function findInRecords({ db }: Context, batch: Batch, unseen: Unseen): Promise<Finding[]> {
  const fillings = await weighedIn(db, batch);
  return [
    ...clonedTags(await pairsIn(db, batch, unseen)),
    ...tooFast(fillings, batch.week),
    ...uniformWeights(fillings, batch.week),
    ...bulkChecks(await checksIn(db, batch), batch.week),
  ];
}

async function findInTotals({ db, now }: Context, from: string): Promise<Finding[]> {
  const histories = await historiesSince(db, shiftWeek(from, -BASELINE_WEEKS));
  const findings = range(RECENT_WEEKS).flatMap((index) =>
    offBaseline(histories, shiftWeek(from, index), now.getTime()),
  );
  for (const finding of findings) finding.fillingIds = await fillingsBehind(db, finding, MOST_EVIDENCE);
  return findings;
}

/** A scan can safely be stopped, repeated or run twice at once, because the cursor is saved only after it ends. */
async function scan(context: Context, signal?: AbortSignal): Promise<Mark & { count: number }> {
  const { db, now } = context;
  const [after] = await rowsOf<Mark>(
    db,
    sql`
    select last_filling_id as "lastFillingId", last_check_id as "lastCheckId" from warning_scan
    where last_filling_id is not null order by id desc limit 1`,
  );
  const from = shiftWeek(weekOf(now.getTime()), -RECENT_WEEKS);
  const unseen = after ? { after } : { from };
  const mark = await currentMark(db);
  let count = 0;
  for (const batch of await batchesOf(db, unseen)) {
    signal?.throwIfAborted();
    count += await raise(context, await findInRecords(context, batch, unseen));
  }
  count += await raise(context, await findInTotals(context, from));
  return { ...mark, count };
}

export const scanJob: Job = {
  title: '预警扫描',
  schedule: '20 */4 * * *',
  async run(context, signal) {
    const { count, ...mark } = await scan(context, signal);
    await addRows(context, 'warningScan', [mark]);
    return outcomeOf(count);
  },
};

/**
 * The action behind the button. It scans the whole installation, but reports only the new warnings that the caller may
 * see.
 */
export const scanNow: Effect = async ([row], writing, [draft]) => {
  const entity = named(writing.catalog.entities, 'warning');
  const visible = (): Promise<number> => countRows(writing, { entity, where: ALWAYS, select: {} });
  const before = await visible();
  const { lastFillingId, lastCheckId } = await scan(writing);
  await sql`update warning_scan set last_filling_id = ${lastFillingId}, last_check_id = ${lastCheckId} where id = ${row?.id}`.execute(
    writing.db,
  );
  draft?.warnings.push({ message: outcomeOf((await visible()) - before) });
};
