/** Runs the detectors over what has arrived since the last scan. */
import { range } from 'lodash-es';
import {
  type Context,
  countRows,
  type Effect,
  insertUnchecked,
  type Job,
  type Message,
  msg,
  queryRows,
  sql,
} from 'qiping/plugin';
import { detectBulkChecks } from '../detectors/bulk-checks.ts';
import { detectClonedTags } from '../detectors/cloned-tags.ts';
import { BASELINE_WEEKS, detectOffBaseline } from '../detectors/off-baseline.ts';
import { detectTooFast } from '../detectors/too-fast.ts';
import { detectUniformWeights } from '../detectors/uniform-weights.ts';
import { type Finding, shiftWeek, weekOf } from '../finding.ts';
import { MAX_EVIDENCE, raiseWarnings } from './raise-warnings.ts';
import {
  type Batch,
  planBatches,
  readChecks,
  readCurrentCursor,
  readEvidenceIds,
  readHistories,
  type ScanCursor,
  readFillingPairs,
  type UnscannedRange,
  readWeighedFillings,
} from './records.ts';

/** The ended weeks that every scan compares with their baselines, and that the first scan reads. */
const RECENT_WEEKS = 4;

const outcomeMessage = (count: number): Message => msg('分析完成，新增预警 {count} 条', { count });

async function findInRecords({ db }: Context, batch: Batch, unscanned: UnscannedRange): Promise<Finding[]> {
  const fillings = await readWeighedFillings(db, batch);
  return [
    ...detectClonedTags(await readFillingPairs(db, batch, unscanned)),
    ...detectTooFast(fillings, batch.week),
    ...detectUniformWeights(fillings, batch.week),
    ...detectBulkChecks(await readChecks(db, batch), batch.week),
  ];
}

async function findInTotals({ db, now }: Context, from: string): Promise<Finding[]> {
  const histories = await readHistories(db, shiftWeek(from, -BASELINE_WEEKS));
  const findings = range(RECENT_WEEKS).flatMap((index) =>
    detectOffBaseline(histories, shiftWeek(from, index), now.getTime()),
  );
  for (const finding of findings) finding.fillingIds = await readEvidenceIds(db, finding, MAX_EVIDENCE);
  return findings;
}

/** A scan can safely be stopped, repeated or run twice at once, because the cursor is saved only after it ends. */
async function scan(context: Context, signal?: AbortSignal): Promise<ScanCursor & { count: number }> {
  const { db, now } = context;
  const [after] = await queryRows<ScanCursor>(
    db,
    sql`
    select last_filling_id as "lastFillingId", last_check_id as "lastCheckId" from warning_scan
    where last_filling_id is not null order by id desc limit 1`,
  );
  const from = shiftWeek(weekOf(now.getTime()), -RECENT_WEEKS);
  const unscanned = after ? { after } : { from };
  const cursor = await readCurrentCursor(db);
  let count = 0;
  for (const batch of await planBatches(db, unscanned)) {
    signal?.throwIfAborted();
    count += await raiseWarnings(context, await findInRecords(context, batch, unscanned));
  }
  count += await raiseWarnings(context, await findInTotals(context, from));
  return { ...cursor, count };
}

export const scanJob: Job = {
  title: '预警扫描',
  schedule: '20 */4 * * *',
  async run(context, signal) {
    const { count, ...cursor } = await scan(context, signal);
    await insertUnchecked(context, 'warningScan', [cursor]);
    return outcomeMessage(count);
  },
};

/**
 * The action behind the button. It scans the whole installation, but reports only the new warnings that the caller may
 * see.
 */
export const scanNow: Effect = async ([row], context, [draft]) => {
  const visible = (): Promise<number> => countRows(context, 'warning', { retired: 'too' });
  const before = await visible();
  const { lastFillingId, lastCheckId } = await scan(context);
  await sql`update warning_scan set last_filling_id = ${lastFillingId}, last_check_id = ${lastCheckId} where id = ${row?.id}`.execute(
    context.db,
  );
  draft?.warnings.push({ message: outcomeMessage((await visible()) - before) });
};
