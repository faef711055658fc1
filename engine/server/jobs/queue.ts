/** Sends waiting exports and imports to pg-boss, and runs those that it assigns to this process. */
import { CompiledQuery, sql } from 'kysely';
import type PgBoss from 'pg-boss';
import { publicCaller } from '../../schema/caller.ts';
import { rowsOf, type Sql, takeTurn } from '../database/database.ts';
import { errorReplyOf } from '../http/error-reply.ts';
import { contextFor, type Platform } from '../platform.ts';
import { Outage } from '../refusal.ts';
import { attend } from './attend.ts';
import { carryOut } from './carry-out.ts';
import { changeRun, ending, interruption, JOB_TABLE, type Requested } from './job-table.ts';

/** pg-boss neither retries nor expires these runs in practice. The job's own row decides both. */
export const REQUESTS = { name: 'qiping-requests', retryLimit: 0, expireInSeconds: 23 * 3600 };

const WAITS = sql`state = 'waiting' and kind <> 'scheduled'`;

/**
 * Inserting a ticket twice has no effect, so every waiting job is inserted again. That recovers jobs that pg-boss has
 * lost, as after a restore.
 */
async function claim(boss: PgBoss, transaction: Sql): Promise<Requested | undefined> {
  const { name } = REQUESTS;
  const db: PgBoss.Db = {
    executeSql: (text, values: unknown[]) => transaction.executeQuery(CompiledQuery.raw(text, values)),
  };
  await takeTurn(transaction, name);
  const waiting = await rowsOf<Requested>(
    transaction,
    sql`update ${JOB_TABLE} set ticket = coalesce(ticket, gen_random_uuid()::text) where ${WAITS} returning id, ticket`,
  );
  await boss.insert(
    waiting.map(({ id, ticket }) => ({ id: ticket, name, priority: -id })),
    { db },
  );
  for (;;) {
    // Jobs that this transaction inserted start at its own timestamp, which pg-boss would not yet count as past.
    const [next] = await boss.fetch(name, { db, ignoreStartAfter: true });
    if (!next) return undefined;
    const [job] = await rowsOf<Requested>(
      transaction,
      sql`update ${JOB_TABLE} set state = 'running', percent = 0, beat_time = now() where ${WAITS} and ticket = ${next.id}
        returning id, kind, ticket, subject, login, request, file_name as "fileName", upload, losses`,
    );
    if (job) return job;
    await boss.cancel(name, next.id, { db });
  }
}

/** Claims the job that has waited longest. */
export async function takeRequested(boss: PgBoss, db: Sql): Promise<Requested | undefined> {
  const [any] = await rowsOf(db, sql`select id from ${JOB_TABLE} where ${WAITS} limit 1`);
  return any && db.transaction().execute((transaction) => claim(boss, transaction));
}

export function runRequested(
  boss: PgBoss,
  platform: Platform,
  job: Requested,
  stopping: AbortSignal,
): Promise<void> {
  const db = platform.database.sql;
  return attend(platform, job, stopping, async (run, signal) => {
    try {
      await carryOut(platform, job, run, signal);
    } catch (error) {
      if (run.withdrawal.signal.aborted) return void (await boss.cancel(REQUESTS.name, job.ticket));
      // The heartbeat stops here, so the job is recovered like one whose process was killed.
      if (error instanceof Outage) throw error;
      const { t } = contextFor(platform, publicCaller, job.request.language);
      const failure = stopping.aborted ? undefined : errorReplyOf(error as Error, t).body.Message;
      await changeRun(db, run, failure === undefined ? interruption(job, t) : ending('failed', failure));
      return void (await boss.fail(REQUESTS.name, job.ticket));
    }
    await boss.complete(REQUESTS.name, job.ticket);
  });
}
