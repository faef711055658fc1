/** Records a running job's heartbeat and progress, and stops the job when it is cancelled. */
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { noop } from 'lodash-es';
import { progressPercent } from '../../schema/view/job-view.ts';
import type { Sql } from '../database/database.ts';
import type { Runtime } from '../runtime.ts';
import { runningJobsOf, type JobRun } from './running-jobs.ts';
import { updateRun } from './job-table.ts';

const HEARTBEAT_SECONDS = 0.5;

/** Ends early, and without an error, once the signal is aborted. */
export const pause = (seconds: number, signal: AbortSignal): Promise<void> =>
  sleep(seconds * 1000, undefined, { signal }).catch(noop);

/** Uses its own connection, so that progress is visible while the job's transaction is open. */
async function sendHeartbeats(db: Sql, run: JobRun, ended: AbortSignal): Promise<void> {
  for (await pause(HEARTBEAT_SECONDS, ended); !ended.aborted; await pause(HEARTBEAT_SECONDS, ended)) {
    const percent = run.kind === 'scheduled' ? null : progressPercent(run.progress);
    // A failed heartbeat is ignored: the next one replaces it, and the job itself notices a lasting outage.
    const isOurs = await updateRun(db, run, { ...run.progress, percent, beatTime: sql`now()` }).catch(
      () => true,
    );
    if (!isOurs) return run.cancellation.abort();
  }
}

/** The signal that `work` receives is aborted when the job is cancelled or the server stops. */
export async function runWithHeartbeat(
  runtime: Runtime,
  job: Omit<JobRun, 'progress' | 'cancellation'>,
  stopping: AbortSignal,
  work: (run: JobRun, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { runs } = runningJobsOf(runtime);
  const run: JobRun = { ...job, progress: {}, cancellation: new AbortController() };
  const ended = new AbortController();
  runs.add(run);
  const heartbeats = sendHeartbeats(runtime.database.sql, run, ended.signal);
  try {
    await work(run, AbortSignal.any([stopping, run.cancellation.signal]));
  } finally {
    runs.delete(run);
    ended.abort();
    await heartbeats;
  }
}
