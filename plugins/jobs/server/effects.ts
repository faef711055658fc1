import { sql } from 'kysely';
import { phrase } from '../../../engine/schema/phrase.ts';
import { expectWithinLimit } from '../../../engine/server/jobs/ask.ts';
import { assignments, EXPIRY, JOB_TABLE } from '../../../engine/server/jobs/job-table.ts';
import type { Effect } from '../../../engine/server/plugin.ts';
import { Refusal } from '../../../engine/server/refusal.ts';

/** The process that runs a cancelled job finds out at its next beat. */
export const keepJob: Effect = async (rows, { db }) => {
  for (const { id } of rows)
    await sql`update ${JOB_TABLE} set expire_time = ${EXPIRY} where id = ${id}`.execute(db);
};

/** The log will name whoever has asked again, and from where. */
export const queueJob: Effect = async (_, writing, drafts) => {
  const { db, caller, address } = writing;
  for (const { values, before } of drafts.filter((draft) => draft.values.kind !== 'scheduled')) {
    if (Date.parse(String(before?.expireTime)) <= Date.now())
      throw new Refusal('conflict', phrase('任务已过保留期，请重新提交'));
    const request = { ...(values.request as object), operator: caller.operator, address };
    await sql`update ${JOB_TABLE} set ${assignments({ request })} where id = ${values.id}`.execute(db);
    await expectWithinLimit(writing);
  }
};
