/**
 * pg-boss starts a job whenever the clocks show its time. By itself it would miss a job in the hour that summer time
 * skips, and run a job twice in the hour that is repeated.
 */
import cronParser from 'cron-parser';
import type PgBoss from 'pg-boss';
import { offsetAt, timeOfClock } from '../../schema/time-zone.ts';
import type { Job } from '../plugin.ts';

/** Every process notices the change of clocks, and the job is queued once within this time. */
const DEDUPLICATION_SECONDS = 3600;

/** Whether the clocks went forward between two times, in milliseconds, and jumped over a time of the schedule. */
export function wasSkipped(schedule: string, from: number, until: number): boolean {
  const [before, after] = [offsetAt(from), offsetAt(until)];
  if (after <= before) return false;
  // The local times are read as UTC, which skips none.
  const times = cronParser.parseExpression(schedule, { currentDate: from + before, utc: true });
  for (let clock = times.next().getTime(); clock < until + after; clock = times.next().getTime()) {
    const time = timeOfClock(clock);
    if (time + offsetAt(time) !== clock) return true;
  }
  return false;
}

/** Whether the clocks showed this time before they went back. A job that runs in every hour has no repeats. */
export function isRepeat(schedule: string, time: number): boolean {
  const isHourly = cronParser.parseExpression(schedule).fields.hour.length === 24;
  return !isHourly && timeOfClock(time + offsetAt(time), 'earlier') < time;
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
