/**
 * Runs the scheduled jobs, the users' background jobs and the outbox. pg-boss assigns each run to one of the processes
 * that share the database.
 */
import { CompiledQuery, sql } from 'kysely';
import { noop } from 'lodash-es';
import type PgBoss from 'pg-boss';
import { acquireAdvisoryLock } from '../database/database.ts';
import { removeAbandonedUploads } from '../files/pending-uploads.ts';
import { removeExpiredKeys } from '../idempotency/record.ts';
import { pause } from './heartbeat.ts';
import { repeat } from './repeat.ts';
import { runOutbox } from './run-outbox.ts';
import { scheduledJobsOf } from './scheduled-automations.ts';
import { runningJobsOf } from './running-jobs.ts';
import { REQUEST_QUEUE, runRequestedJob, claimNextJob } from './queue.ts';
import { findRerunRequests, runIfDue, type SchedulerOptions, type ScheduledRun } from './scheduled.ts';
import { watchSkippedHour } from './clock-changes.ts';
import { recoverLostJobs, removeExpiredJobs } from './clean-up.ts';
import type { Job } from '../plugin.ts';
import { catalogFor, type Runtime } from '../runtime.ts';
import type { Database, Sql } from '../database-types.ts';
import { getTimeZone } from '../../schema/time-zone.ts';

export { runJob } from './scheduled.ts';

const RESTART_SECONDS = 10;
/** At most one run is active and one waits. */
const SCHEDULED_QUEUE_OPTIONS = {
  policy: 'stately',
  expireInSeconds: REQUEST_QUEUE.expireInSeconds,
  retryLimit: 2,
  retryDelay: 60,
} as const;
const MAX_CONCURRENT_REQUESTS = 2;
const SWEEP_SECONDS = 5;
/** How often the schedule and its queues are polled. It stays below 30, since pg-boss must not miss a minute. */
const POLL_SECONDS = 5;

/** Lets pg-boss use our connections, since the embedded database has no others. */
function toBossDatabase(db: Sql): PgBoss.Db {
  return {
    executeSql: (text, values: unknown[] = []) =>
      db.connection().execute(async (connection) => {
        try {
          return await connection.executeQuery(CompiledQuery.raw(text, values));
        } catch (error) {
          // A script of pg-boss may have begun a transaction, which would fail the connection's next user.
          await sql`rollback`.execute(connection).catch(noop);
          throw error;
        }
      }),
  };
}

/** Runs `work` in one process at a time. The lock takes a second connection, and the embedded database needs none. */
function inOneProcess(database: Database, work: () => Promise<void>): Promise<void> {
  if (database.isEmbedded) return work();
  return database.sql.transaction().execute(async (transaction) => {
    await acquireAdvisoryLock(transaction, 'queues');
    await work();
  });
}

async function setUpQueues(boss: PgBoss, jobs: Map<string, Job>): Promise<void> {
  await boss.start();
  await boss.createQueue(REQUEST_QUEUE.name, REQUEST_QUEUE);
  for (const [name, { schedule }] of jobs) {
    await boss.createQueue(name, { name, ...SCHEDULED_QUEUE_OPTIONS });
    // createQueue does not change the options of an existing queue.
    await boss.updateQueue(name, { name, ...SCHEDULED_QUEUE_OPTIONS });
    await boss.schedule(name, schedule, { byClock: true } satisfies ScheduledRun, { tz: getTimeZone().name });
  }
}

function runScheduledJobs(
  boss: PgBoss,
  { database }: Runtime,
  jobs: Map<string, Job>,
  options: SchedulerOptions,
): Promise<void> {
  let seconds = 0;
  const queueSkippedJobs = watchSkippedHour(boss, jobs);
  const step = async (): Promise<void> => {
    await queueSkippedJobs();
    const [reruns, isTime] = [await findRerunRequests(database.sql), seconds++ % POLL_SECONDS === 0];
    for (const [name, job] of jobs) {
      if (reruns.includes(name)) await boss.send(name, {});
      if ((isTime || reruns.includes(name)) && !options.signal.aborted)
        await runIfDue(boss, name, job, options);
    }
  };
  return repeat(options.signal, step, () => pause(1, options.signal));
}

/** A job that was queued through this process starts at once. One from another process is found within a second. */
async function runRequestedJobs(boss: PgBoss, runtime: Runtime, signal: AbortSignal): Promise<void> {
  const running = new Set<Promise<unknown>>();
  let wakeUp = new AbortController();
  const wake = (runningJobsOf(runtime).wake = () => wakeUp.abort());
  const step = async (): Promise<void> => {
    wakeUp = new AbortController();
    while (running.size < MAX_CONCURRENT_REQUESTS && !signal.aborted) {
      const job = await claimNextJob(boss, runtime.database.sql);
      if (!job) return;
      const run: Promise<unknown> = runRequestedJob(boss, runtime, job, signal)
        .catch(({ message }: Error) => console.error(`The job ${job.id} was cut off: ${message}`))
        .finally(() => (running.delete(run), wake()));
      running.add(run);
    }
  };
  signal.addEventListener('abort', wake);
  await repeat(signal, step, () => pause(1, wakeUp.signal));
  await Promise.all(running);
}

async function runScheduler(
  runtime: Runtime,
  { signal, contextOf, outbox }: SchedulerOptions,
): Promise<void> {
  const jobs = scheduledJobsOf(runtime.registry, catalogFor(runtime));
  const { default: Boss } = await import('pg-boss');
  const boss = new Boss({
    db: toBossDatabase(runtime.database.sql),
    cronMonitorIntervalSeconds: POLL_SECONDS,
    cronWorkerIntervalSeconds: POLL_SECONDS,
  });
  boss.on('error', ({ message }) => signal.aborted || console.error(`The scheduler: ${message}`));
  try {
    // Two processes that install pg-boss or create queues at the same time would fail or deadlock.
    await inOneProcess(runtime.database, () => setUpQueues(boss, jobs));
    const sweep = async (): Promise<void> => {
      // This is how an idle process notices that another one has migrated the database.
      await runtime.configuration.refresh(runtime.database.sql);
      await recoverLostJobs(boss, runtime);
      await removeExpiredJobs(runtime);
      await removeAbandonedUploads(runtime);
    };
    await Promise.all([
      runRequestedJobs(boss, runtime, signal),
      runScheduledJobs(boss, runtime, jobs, { signal, contextOf }),
      repeat(
        signal,
        () => removeExpiredKeys(runtime.database.sql),
        () => pause(60, signal),
      ),
      runOutbox({ signal, contextOf, outbox }),
      repeat(signal, sweep, () => pause(SWEEP_SECONDS, signal)),
    ]);
  } finally {
    await boss.stop({ graceful: false });
  }
}

/**
 * Resolves once the signal is aborted and the running jobs have stopped. It restarts after any failure, so that the
 * server keeps serving.
 */
export async function runSchedule(runtime: Runtime, options: SchedulerOptions): Promise<void> {
  while (!options.signal.aborted) {
    await runScheduler(runtime, options).catch((error: Error) =>
      console.error(`The scheduler stopped, and starts again in ${RESTART_SECONDS} s: ${error.message}`),
    );
    await pause(RESTART_SECONDS, options.signal);
  }
}
