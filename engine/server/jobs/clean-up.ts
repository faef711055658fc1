/** Recovers jobs whose process has died, and removes expired jobs. */
import { sql } from 'kysely';
import { compact, map } from 'lodash-es';
import type PgBoss from 'pg-boss';
import { publicCaller } from '../../schema/caller.ts';
import { JOB_LIMITS } from '../../schema/protocol.ts';
import { queryRows } from '../database/database.ts';
import { createContext, type Runtime } from '../runtime.ts';
import { runningJobsOf } from './running-jobs.ts';
import {
  updateRun,
  interruptionChanges,
  HEARTBEAT_EXPIRED,
  JOB_TABLE,
  type RequestedJob,
} from './job-table.ts';
import { REQUEST_QUEUE } from './queue.ts';

/**
 * Skips this process's own runs. They are alive even if the busy embedded database could not record their heartbeats.
 */
export async function recoverLostJobs(boss: PgBoss, runtime: Runtime): Promise<void> {
  const db = runtime.database.sql;
  const lost = await queryRows<Omit<RequestedJob, 'request'> & Partial<Pick<RequestedJob, 'request'>>>(
    db,
    sql`select id, kind, ticket, subject, request, losses from ${JOB_TABLE}
      where state = 'running' and ${HEARTBEAT_EXPIRED}`,
  );
  const own = map([...runningJobsOf(runtime).runs], 'ticket');
  for (const job of lost.filter(({ ticket }) => !own.includes(ticket))) {
    const { t } = createContext(runtime, publicCaller, job.request?.language);
    if (await updateRun(db, job, interruptionChanges(job, t)))
      await boss.fail(job.kind === 'scheduled' ? job.subject : REQUEST_QUEUE.name, job.ticket);
  }
}

/**
 * Marks the rows as expired first, which rules out a retry, and deletes them after their files, so that a failure
 * leaves no orphaned file.
 */
export async function removeExpiredJobs({ database, files }: Runtime): Promise<void> {
  const db = database.sql;
  const expired = await queryRows<{ id: number; upload: string | null; result: string | null }>(
    db,
    sql`update ${JOB_TABLE} set expire_time = least(expire_time, now())
      where expire_time is not null and id in (
        select id from (
          select id, expire_time, row_number() over (partition by login order by end_time desc, id desc) as recency
          from ${JOB_TABLE} where expire_time is not null) ended
        where expire_time <= now() or recency > ${sql.lit(JOB_LIMITS.kept)})
      returning id, upload, result`,
  );
  for (const { id, upload, result } of expired) {
    for (const key of compact([upload, result])) await files.remove(key);
    await sql`delete from ${JOB_TABLE} where id = ${id}`.execute(db);
  }
}
