/** Recovers jobs whose process has died, and removes expired jobs. */
import { sql } from 'kysely';
import { compact, map } from 'lodash-es';
import type PgBoss from 'pg-boss';
import { publicCaller } from '../../schema/caller.ts';
import { JOB_LIMITS } from '../../schema/protocol.ts';
import { rowsOf } from '../database/database.ts';
import { contextFor, type Platform } from '../platform.ts';
import { deskOf } from './desk.ts';
import { changeRun, interruption, IS_SILENT, JOB_TABLE, type Requested } from './job-table.ts';
import { REQUESTS } from './queue.ts';

/**
 * Skips this process's own runs. They are alive even if the busy embedded database could not record their heartbeats.
 */
export async function recoverLost(boss: PgBoss, platform: Platform): Promise<void> {
  const db = platform.database.sql;
  const silent = await rowsOf<Omit<Requested, 'request'> & Partial<Pick<Requested, 'request'>>>(
    db,
    sql`select id, kind, ticket, subject, request, losses from ${JOB_TABLE}
      where state = 'running' and ${IS_SILENT}`,
  );
  const own = map([...deskOf(platform).runs], 'ticket');
  for (const job of silent.filter(({ ticket }) => !own.includes(ticket))) {
    const { t } = contextFor(platform, publicCaller, job.request?.language);
    if (await changeRun(db, job, interruption(job, t)))
      await boss.fail(job.kind === 'scheduled' ? job.subject : REQUESTS.name, job.ticket);
  }
}

/**
 * Marks the rows as expired first, which rules out a retry, and deletes them after their files, so that a failure
 * leaves no orphaned file.
 */
export async function removeExpired({ database, files }: Platform): Promise<void> {
  const db = database.sql;
  const expired = await rowsOf<{ id: number; upload: string | null; result: string | null }>(
    db,
    sql`update ${JOB_TABLE} set expire_time = least(expire_time, now())
      where expire_time is not null and id in (
        select id from (
          select id, expire_time, row_number() over (partition by login order by end_time desc, id desc) as place
          from ${JOB_TABLE} where expire_time is not null) ended
        where expire_time <= now() or place > ${sql.lit(JOB_LIMITS.kept)})
      returning id, upload, result`,
  );
  for (const { id, upload, result } of expired) {
    for (const key of compact([upload, result])) await files.remove(key);
    await sql`delete from ${JOB_TABLE} where id = ${id}`.execute(db);
  }
}
