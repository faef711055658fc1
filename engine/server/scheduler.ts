/**
 * Runs the plugins' scheduled jobs and the users' background jobs. pg-boss assigns each run to one of the processes
 * that share the database.
 */
import { CompiledQuery, type QueryResult, sql } from 'kysely';
import type PgBoss from 'pg-boss';
import { type Sql, takeTurn } from './database/database.ts';
import { removeAbandonedUploads } from './files/pending-uploads.ts';
import { removeExpiredKeys } from './idempotency/record.ts';
import { pause } from './jobs/attend.ts';
import { deskOf } from './jobs/desk.ts';
import { REQUESTS, runRequested, takeRequested } from './jobs/queue.ts';
import { askedAgain, runIfDue, type Shift } from './jobs/scheduled.ts';
import { recoverLost, removeExpired } from './jobs/sweep.ts';
import type { Platform } from './platform.ts';

export { runJob } from './jobs/scheduled.ts';

const TIME_ZONE = 'Asia/Shanghai';
const RESTART_SECONDS = 10;
/** At most one run is active and one waits. */
const QUEUE = {
  policy: 'stately',
  expireInSeconds: REQUESTS.expireInSeconds,
  retryLimit: 2,
  retryDelay: 60,
} as const;
const REQUESTS_AT_ONCE = 2;
const SWEEP_SECONDS = 5;

/** Making a queue writes to their table and then locks it, so two that are made at once would deadlock. */
function makeQueue(db: Sql, statement: CompiledQuery): Promise<QueryResult<unknown>> {
  return db.transaction().execute(async (transaction) => {
    await takeTurn(transaction, 'queues');
    return transaction.executeQuery(statement);
  });
}

/** pg-boss forgives the loser of the race to install it an "already exists", but not this way of being told. */
const isInstalledMeanwhile = (error: unknown): boolean =>
  (error as { constraint?: string }).constraint === 'pg_namespace_nspname_index';

/** Lends pg-boss our connections, of which the embedded database has only one. */
function lend(db: Sql): PgBoss.Db {
  return {
    executeSql: (text, values: unknown[] = []) =>
      db.connection().execute(async (connection) => {
        const statement = CompiledQuery.raw(text, values);
        if (text.startsWith('SELECT pgboss.create_queue')) return makeQueue(connection, statement);
        try {
          return await connection.executeQuery(statement);
        } catch (error) {
          // Its scripts begin their own transactions, and one that fails would spoil the connection for the next borrower.
          if (text.includes('BEGIN;')) await sql`rollback`.execute(connection);
          if (isInstalledMeanwhile(error)) return { rows: [] };
          throw error;
        }
      }),
  };
}

/**
 * Repeats a step until the signal is aborted. Only the first of consecutive failures is logged, so that a database
 * outage does not flood the log.
 */
async function repeat(
  signal: AbortSignal,
  step: () => Promise<void>,
  rest: () => Promise<void>,
): Promise<void> {
  for (let isFailing = false; !signal.aborted; await rest()) {
    try {
      await step();
      isFailing = false;
    } catch (error) {
      if (!isFailing && !signal.aborted) console.error(`The scheduler: ${(error as Error).message}`);
      isFailing = true;
    }
  }
}

function followClock(boss: PgBoss, { database, parts }: Platform, shift: Required<Shift>): Promise<void> {
  let seconds = 0;
  const step = async (): Promise<void> => {
    const [asked, isTime] = [await askedAgain(database.sql), seconds++ % shift.pollSeconds === 0];
    for (const [name, job] of parts.jobs) {
      if (asked.includes(name)) await boss.send(name, {});
      if ((isTime || asked.includes(name)) && !shift.signal.aborted) await runIfDue(boss, name, job, shift);
    }
  };
  return repeat(shift.signal, step, () => pause(1, shift.signal));
}

/** A job that was queued through this process starts at once. One from another process is found within a second. */
async function followRequests(boss: PgBoss, platform: Platform, signal: AbortSignal): Promise<void> {
  const running = new Set<Promise<unknown>>();
  let bell = new AbortController();
  const wake = (deskOf(platform).wake = () => bell.abort());
  const step = async (): Promise<void> => {
    bell = new AbortController();
    while (running.size < REQUESTS_AT_ONCE && !signal.aborted) {
      const job = await takeRequested(boss, platform.database.sql);
      if (!job) return;
      const run: Promise<unknown> = runRequested(boss, platform, job, signal)
        .catch(({ message }: Error) => console.error(`The job ${job.id} was cut off: ${message}`))
        .finally(() => (running.delete(run), wake()));
      running.add(run);
    }
  };
  signal.addEventListener('abort', wake);
  await repeat(signal, step, () => pause(1, bell.signal));
  await Promise.all(running);
}

async function work(platform: Platform, { signal, contextOf, pollSeconds = 15 }: Shift): Promise<void> {
  const { default: Boss } = await import('pg-boss');
  const boss = new Boss({
    db: lend(platform.database.sql),
    cronMonitorIntervalSeconds: pollSeconds,
    cronWorkerIntervalSeconds: pollSeconds,
  });
  boss.on('error', ({ message }) => signal.aborted || console.error(`The scheduler: ${message}`));
  await boss.start();
  try {
    await boss.createQueue(REQUESTS.name, REQUESTS);
    for (const [name, { schedule }] of platform.parts.jobs) {
      await boss.createQueue(name, { name, ...QUEUE });
      // createQueue does not change the options of an existing queue.
      await boss.updateQueue(name, { name, ...QUEUE });
      await boss.schedule(name, schedule, {}, { tz: TIME_ZONE });
    }
    const sweep = async (): Promise<void> => {
      // This is how an idle process notices that another one has migrated the database.
      await platform.configuration.refresh(platform.database.sql);
      await recoverLost(boss, platform);
      await removeExpired(platform);
      await removeAbandonedUploads(platform);
    };
    await Promise.all([
      followRequests(boss, platform, signal),
      followClock(boss, platform, { signal, contextOf, pollSeconds }),
      repeat(
        signal,
        () => removeExpiredKeys(platform.database.sql),
        () => pause(60, signal),
      ),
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
export async function runSchedule(platform: Platform, shift: Shift): Promise<void> {
  while (!shift.signal.aborted) {
    await work(platform, shift).catch((error: Error) =>
      console.error(`The scheduler stopped, and starts again in ${RESTART_SECONDS} s: ${error.message}`),
    );
    await pause(RESTART_SECONDS, shift.signal);
  }
}
