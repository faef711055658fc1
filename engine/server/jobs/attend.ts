/** Records a running job's heartbeat and progress, and stops the job when it is cancelled. */
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { noop } from 'lodash-es';
import { percentOf } from '../../schema/view/job-view.ts';
import type { Sql } from '../database/database.ts';
import type { Platform } from '../platform.ts';
import { deskOf, type Run } from './desk.ts';
import { changeRun } from './job-table.ts';

const BEAT_SECONDS = 0.5;

/** Ends early, and without an error, once the signal is aborted. */
export const pause = (seconds: number, signal: AbortSignal): Promise<void> =>
  sleep(seconds * 1000, undefined, { signal }).catch(noop);

/** Uses its own connection, so that progress is visible while the job's transaction is open. */
async function beat(db: Sql, run: Run, ended: AbortSignal): Promise<void> {
  for (await pause(BEAT_SECONDS, ended); !ended.aborted; await pause(BEAT_SECONDS, ended)) {
    const percent = run.kind === 'scheduled' ? null : percentOf(run.progress);
    // A failed heartbeat is ignored: the next one replaces it, and the job itself notices a lasting outage.
    const isOurs = await changeRun(db, run, { ...run.progress, percent, beatTime: sql`now()` }).catch(
      () => true,
    );
    if (!isOurs) return run.withdrawal.abort();
  }
}

/** The signal that `work` receives is aborted when the job is cancelled or the server stops. */
export async function attend(
  platform: Platform,
  job: Omit<Run, 'progress' | 'withdrawal'>,
  stopping: AbortSignal,
  work: (run: Run, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { runs } = deskOf(platform);
  const run: Run = { ...job, progress: {}, withdrawal: new AbortController() };
  const ended = new AbortController();
  runs.add(run);
  const beating = beat(platform.database.sql, run, ended.signal);
  try {
    await work(run, AbortSignal.any([stopping, run.withdrawal.signal]));
  } finally {
    runs.delete(run);
    ended.abort();
    await beating;
  }
}
