import { sql } from 'kysely';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';
import { assertWithinJobLimit } from './enqueue.ts';
import { assignments, EXPIRY, JOB_TABLE } from './job-table.ts';
import type { Effect } from '../plugin.ts';

/** The process that runs a cancelled job notices at its next heartbeat. */
export const keepJob: Effect = async (rows, { db }) => {
  for (const { id } of rows)
    await sql`update ${JOB_TABLE} set expire_time = ${EXPIRY} where id = ${id}`.execute(db);
};

/** Records who has retried the job and from where, for the log. */
export const queueJob: Effect = async (_, context, drafts) => {
  const { db, caller, address } = context;
  for (const { values, before } of drafts.filter((draft) => draft.values.kind !== 'scheduled')) {
    if (Date.parse(String(before?.expireTime)) <= Date.now())
      throw new RequestError('conflict', msg('任务已过保留期，请重新提交'));
    const request = { ...(values.request as object), operator: caller.operator, address };
    await sql`update ${JOB_TABLE} set ${assignments({ request })} where id = ${values.id}`.execute(db);
    await assertWithinJobLimit(context);
  }
};
