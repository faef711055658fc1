/** Runs the plugins' scheduled jobs. Each has one row in the job table, which shows its latest run. */
import { sql } from 'kysely';
import { map } from 'lodash-es';
import type PgBoss from 'pg-boss';
import { phrase } from '../../schema/phrase.ts';
import { rowsOf, type Sql } from '../database/database.ts';
import { type Context, withTerms } from '../platform.ts';
import type { Job } from '../plugin.ts';
import { Refusal } from '../refusal.ts';
import { attend } from './attend.ts';
import { changeRun, ending, INTERRUPTED, IS_SILENT, JOB_TABLE, type Taken } from './job-table.ts';

export interface Shift {
  /**
   * Creates the context that a job runs in. Each run needs a new one, since a context holds the time and the
   * configuration.
   */
  contextOf: () => Context;
  signal: AbortSignal;
  /** How often the schedule and its queues are polled, from 1 to 29, since pg-boss must not miss a minute. */
  pollSeconds?: number;
}

export async function runJob(job: Job, contextOf: () => Context, signal?: AbortSignal): Promise<string> {
  const { platform, db } = contextOf();
  await platform.configuration.refresh(db);
  // A job that listens for the abort event would miss one that has already fired.
  signal?.throwIfAborted();
  const context = withTerms(contextOf(), { signal });
  return context.t(await job.run(context, signal));
}

/** The names of the jobs that the system manager has asked to run again. */
export async function askedAgain(db: Sql): Promise<string[]> {
  const rows = await rowsOf<{ subject: string }>(
    db,
    sql`select subject from ${JOB_TABLE} where state = 'waiting' and kind = 'scheduled'`,
  );
  return map(rows, 'subject');
}

/** Returns undefined while an earlier run still has a heartbeat, even if pg-boss has expired that run. */
async function begin(
  db: Sql,
  name: string,
  { title = name }: Job,
  ticket: string,
): Promise<Taken | undefined> {
  const [row] = await rowsOf<Taken>(
    db,
    sql`insert into ${JOB_TABLE} (kind, subject, title, ticket, state, time, beat_time)
      values ('scheduled', ${name}, ${title}, ${ticket}, 'running', now(), now())
      on conflict (subject) where kind = 'scheduled' do update
      set title = excluded.title, ticket = excluded.ticket, state = 'running', time = now(), beat_time = now(),
        percent = null, outcome = null, end_time = null, expire_time = null
      where ${JOB_TABLE}.state <> 'running' or ${IS_SILENT}
      returning id, kind, ticket`,
  );
  return row;
}

/**
 * pg-boss's own `work` does not await the completion of a run, so losing the database there would crash the process.
 */
export async function runIfDue(boss: PgBoss, name: string, job: Job, shift: Shift): Promise<void> {
  const [due] = await boss.fetch(name);
  if (!due) return;
  const { platform, db, t } = shift.contextOf();
  const taken = await begin(db, name, job, due.id);
  if (!taken) return void (await boss.complete(name, due.id));
  await attend(platform, taken, shift.signal, async (run, signal) => {
    try {
      const outcome = await runJob(job, shift.contextOf, signal);
      await changeRun(db, run, { ...ending('done', outcome), percent: 100 });
      await boss.complete(name, due.id, { outcome });
    } catch (error) {
      if (run.withdrawal.signal.aborted) return void (await boss.cancel(name, due.id));
      if (!signal.aborted) console.error(`The job "${name}" failed:`, error);
      const cause = error instanceof Refusal ? error.phrase : phrase('运行出错，原因见服务器的日志');
      await changeRun(db, run, ending('failed', t(signal.aborted ? INTERRUPTED : cause)));
      await boss.fail(name, due.id, { message: String(error) });
    }
  });
}
