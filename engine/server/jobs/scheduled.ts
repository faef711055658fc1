/** Runs the plugins' scheduled jobs. Each has one row in the job table, which shows its latest run. */
import { sql } from 'kysely';
import { map } from 'lodash-es';
import type PgBoss from 'pg-boss';
import { msg } from '../../schema/messages.ts';
import { queryRows, type Sql } from '../database/database.ts';
import { type Context, withQueryOptions } from '../runtime.ts';
import type { OutboxSettings } from '../outbox/outbox-settings.ts';
import type { Job } from '../plugin.ts';
import { RequestError } from '../errors.ts';
import { isRepeat } from './clock-changes.ts';
import { runWithHeartbeat } from './heartbeat.ts';
import {
  updateRun,
  endChanges,
  INTERRUPTED,
  HEARTBEAT_EXPIRED,
  JOB_TABLE,
  type ClaimedJob,
} from './job-table.ts';

export interface SchedulerOptions {
  /**
   * Creates the context that a job runs in. Each run needs a new one, since a context holds the time and the
   * configuration.
   */
  contextOf: () => Context;
  signal: AbortSignal;
  /** The servers to which mail and webhooks are sent. Without it, nothing is sent. */
  outbox?: OutboxSettings;
}

/** The data of a queued run. */
export interface ScheduledRun {
  /** It was queued because the clocks showed its time, and not on request. */
  byClock?: boolean;
}

export async function runJob(job: Job, contextOf: () => Context, signal?: AbortSignal): Promise<string> {
  const { runtime, db } = contextOf();
  await runtime.configuration.refresh(db);
  // A job that listens for the abort event would miss one that has already fired.
  signal?.throwIfAborted();
  const context = withQueryOptions(contextOf(), { signal });
  return context.t((await job.run(context, signal)) ?? '');
}

/** The names of the jobs that the system manager has asked to run again. */
export async function findRerunRequests(db: Sql): Promise<string[]> {
  const rows = await queryRows<{ subject: string }>(
    db,
    sql`select subject from ${JOB_TABLE} where state = 'waiting' and kind = 'scheduled'`,
  );
  return map(rows, 'subject');
}

/** Returns undefined while an earlier run still has a heartbeat, even if pg-boss has expired that run. */
async function claimScheduledJob(
  db: Sql,
  name: string,
  { title = name }: Job,
  ticket: string,
): Promise<ClaimedJob | undefined> {
  const [row] = await queryRows<ClaimedJob>(
    db,
    sql`insert into ${JOB_TABLE} (kind, subject, title, ticket, state, time, beat_time)
      values ('scheduled', ${name}, ${title}, ${ticket}, 'running', now(), now())
      on conflict (subject) where kind = 'scheduled' do update
      set title = excluded.title, ticket = excluded.ticket, state = 'running', time = now(), beat_time = now(),
        percent = null, outcome = null, end_time = null, expire_time = null
      where ${JOB_TABLE}.state <> 'running' or ${HEARTBEAT_EXPIRED}
      returning id, kind, ticket`,
  );
  return row;
}

/**
 * pg-boss's own `work` does not await the completion of a run, so losing the database there would crash the process.
 */
export async function runIfDue(
  boss: PgBoss,
  name: string,
  job: Job,
  options: SchedulerOptions,
): Promise<void> {
  const [due] = await boss.fetch<ScheduledRun | null>(name, { includeMetadata: true });
  if (!due) return;
  if (due.data?.byClock && isRepeat(job.schedule, new Date(due.createdOn).getTime()))
    return void (await boss.complete(name, due.id));
  const { runtime, db, t } = options.contextOf();
  const claimed = await claimScheduledJob(db, name, job, due.id);
  if (!claimed) return void (await boss.complete(name, due.id));
  await runWithHeartbeat(runtime, claimed, options.signal, async (run, signal) => {
    try {
      const outcome = await runJob(job, options.contextOf, signal);
      await updateRun(db, run, { ...endChanges('done', outcome), percent: 100 });
      await boss.complete(name, due.id, { outcome });
    } catch (error) {
      if (run.cancellation.signal.aborted) return void (await boss.cancel(name, due.id));
      if (!signal.aborted) console.error(`The job "${name}" failed:`, error);
      const cause = error instanceof RequestError ? error.phrase : msg('运行出错，原因见服务器的日志');
      await updateRun(db, run, endChanges('failed', t(signal.aborted ? INTERRUPTED : cause)));
      await boss.fail(name, due.id, { message: String(error) });
    }
  });
}
