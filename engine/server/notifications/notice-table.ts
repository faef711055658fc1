/**
 * A notice is stored once, however many may read it, so a write costs the same for one recipient as for a thousand.
 * Who may see it, and which of its values, is decided when it is read.
 */
import { sql } from 'kysely';
import { map, pick } from 'lodash-es';
import type { Automation, Notify } from '../../schema/automation-model.ts';
import type { Sql } from '../database/database.ts';
import { readByIds } from '../query/read-by-ids.ts';
import type { Context } from '../runtime.ts';
import { recipientsOf } from './recipients.ts';

export const NOTICE_TABLE = sql.table('qiping.notification');
const KEPT_DAYS = 90;

/** A notice keeps the values of its message as they are now. Personal details are stored masked. */
export async function addNotices(
  context: Context,
  { key, entity }: Automation,
  notify: Notify,
  ids: number[],
): Promise<void> {
  const { message, to, sendsMail } = notify;
  const names = map(message.fields, 'name');
  const notices = (await readByIds(context, entity, ids, [...message.fields, ...to]))
    .map((row) => ({ id: row.id, recipients: recipientsOf(notify, row), data: pick(row, names) }))
    .filter(({ recipients }) => recipients.length > 0);
  await sql`
    insert into ${NOTICE_TABLE} (automation, time, needs_mail, row_id, recipients, data)
    select ${key}, ${context.now.toISOString()}::timestamptz, ${sendsMail}::boolean, id, recipients, data
    from json_to_recordset(${JSON.stringify(notices)}::json) as notice(id bigint, recipients text[], data json)`.execute(
    context.db,
  );
}

export async function removeOldNotices(db: Sql): Promise<void> {
  await sql`delete from ${NOTICE_TABLE} where time < now() - make_interval(days => ${KEPT_DAYS})`.execute(db);
}
