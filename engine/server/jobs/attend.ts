/** Stays with a job while it runs: shows that it is alive and how far it is, and stops it when it is withdrawn. */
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

/** It has a connection of its own, so that progress shows while the work's transaction is open. */
async function beat(db: Sql, run: Run, ended: AbortSignal): Promise<void> {
  for (await pause(BEAT_SECONDS, ended); !ended.aborted; await pause(BEAT_SECONDS, ended)) {
    const percent = run.kind === 'scheduled' ? null : percentOf(run.progress);
    // A beat that fails is made up for by the next; a database that stays away is noticed by the work.
    const isOurs = await changeRun(db, run, { ...run.progress, percent, beatTime: sql`now()` }).catch(
      () => true,
    );
    if (!isOurs) return run.withdrawal.abort();
  }
}

/** The work's signal is aborted when the job is withdrawn, and when the server stops. */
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
