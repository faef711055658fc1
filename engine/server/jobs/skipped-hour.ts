/** pg-boss starts a job only when the clocks show its time, so it would miss a job in the hour that summer time skips. */
import cronParser from 'cron-parser';
import type PgBoss from 'pg-boss';
import { offsetAt } from '../../schema/time-zone.ts';
import type { Job } from '../plugin.ts';

/** Every process notices the change of clocks, and the job is queued once within this time. */
const DEDUPLICATION_SECONDS = 3600;

/** Whether the clocks went forward between two times, in milliseconds, and passed a time of the schedule. */
export function wasSkipped(schedule: string, from: number, until: number): boolean {
  const [before, after] = [offsetAt(from), offsetAt(until)];
  if (after <= before) return false;
  // The local times are read as UTC, which skips none.
  const next = cronParser.parseExpression(schedule, { currentDate: from + before, utc: true }).next();
  return next.getTime() < until + after;
}

/** Returns a function that queues the jobs whose time was skipped since its last call. */
export function watchSkippedHour(boss: PgBoss, jobs: Map<string, Job>): () => Promise<void> {
  let checkedUntil = Date.now();
  return async () => {
    const now = Date.now();
    for (const [name, { schedule }] of jobs)
      if (wasSkipped(schedule, checkedUntil, now))
        await boss.send(name, {}, { singletonSeconds: DEDUPLICATION_SECONDS });
    checkedUntil = now;
  };
}
