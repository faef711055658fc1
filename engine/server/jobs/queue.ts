/** Sends waiting exports and imports to pg-boss, and runs those that it assigns to this process. */
import { CompiledQuery, sql } from 'kysely';
import type PgBoss from 'pg-boss';
import { publicCaller } from '../../schema/caller.ts';
import { queryRows, type Sql, acquireAdvisoryLock } from '../database/database.ts';
import { errorReplyOf } from '../error-reply.ts';
import { createContext, type Runtime } from '../runtime.ts';
import { DatabaseUnavailableError } from '../errors.ts';
import { runWithHeartbeat } from './heartbeat.ts';
import { executeJob } from './execute.ts';
import { updateRun, endChanges, interruptionChanges, JOB_TABLE, type RequestedJob } from './job-table.ts';

/** pg-boss neither retries nor expires these runs in practice. The job's own row decides both. */
export const REQUEST_QUEUE = { name: 'qiping-requests', retryLimit: 0, expireInSeconds: 23 * 3600 };

const IS_WAITING = sql`state = 'waiting' and kind <> 'scheduled'`;

/**
 * Inserting a ticket twice has no effect, so every waiting job is inserted again. That recovers jobs that pg-boss has
 * lost, as after a restore.
 */
async function claim(boss: PgBoss, transaction: Sql): Promise<RequestedJob | undefined> {
  const { name } = REQUEST_QUEUE;
  const db: PgBoss.Db = {
    executeSql: (text, values: unknown[]) => transaction.executeQuery(CompiledQuery.raw(text, values)),
  };
  await acquireAdvisoryLock(transaction, name);
  const waiting = await queryRows<RequestedJob>(
    transaction,
    sql`update ${JOB_TABLE} set ticket = coalesce(ticket, gen_random_uuid()::text) where ${IS_WAITING} returning id, ticket`,
  );
  await boss.insert(
    waiting.map(({ id, ticket }) => ({ id: ticket, name, priority: -id })),
    { db },
  );
  for (;;) {
    // Jobs that this transaction inserted start at its own timestamp, which pg-boss would not yet count as past.
    const [next] = await boss.fetch(name, { db, ignoreStartAfter: true });
    if (!next) return undefined;
    const [job] = await queryRows<RequestedJob>(
      transaction,
      sql`update ${JOB_TABLE} set state = 'running', percent = 0, beat_time = now() where ${IS_WAITING} and ticket = ${next.id}
        returning id, kind, ticket, subject, login, request, file_name as "fileName", upload, losses`,
    );
    if (job) return job;
    await boss.cancel(name, next.id, { db });
  }
}

/** Claims the job that has waited longest. */
export async function claimNextJob(boss: PgBoss, db: Sql): Promise<RequestedJob | undefined> {
  const [any] = await queryRows(db, sql`select id from ${JOB_TABLE} where ${IS_WAITING} limit 1`);
  return any && db.transaction().execute((transaction) => claim(boss, transaction));
}

export function runRequestedJob(
  boss: PgBoss,
  runtime: Runtime,
  job: RequestedJob,
  stopping: AbortSignal,
): Promise<void> {
  const db = runtime.database.sql;
  return runWithHeartbeat(runtime, job, stopping, async (run, signal) => {
    try {
      await executeJob(runtime, job, run, signal);
    } catch (error) {
      if (run.cancellation.signal.aborted) return void (await boss.cancel(REQUEST_QUEUE.name, job.ticket));
      // The heartbeat stops here, so the job is recovered like one whose process was killed.
      if (error instanceof DatabaseUnavailableError) throw error;
      const { t } = createContext(runtime, publicCaller, job.request.language);
      const failure = stopping.aborted ? undefined : errorReplyOf(error as Error, t).body.Message;
      await updateRun(
        db,
        run,
        failure === undefined ? interruptionChanges(job, t) : endChanges('failed', failure),
      );
      return void (await boss.fail(REQUEST_QUEUE.name, job.ticket));
    }
    await boss.complete(REQUEST_QUEUE.name, job.ticket);
  });
}
