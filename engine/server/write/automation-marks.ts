/** A mark records that an automation has run for a row, so that it does not run again. */
import { sql } from 'kysely';
import { map, sortBy } from 'lodash-es';
import type { Automation } from '../../schema/automation-model.ts';
import { type Fragment, queryRows, type Sql } from '../database/database.ts';

const MARK_TABLE = sql.table('qiping.automation_mark');

/** Returns the ids that had no mark yet. Of two concurrent transactions, only one gets an id. */
export async function markRows(db: Sql, { key }: Automation, ids: number[]): Promise<number[]> {
  const marked = await queryRows<{ id: number }>(
    db,
    sql`insert into ${MARK_TABLE} (automation, row_id) select ${key}, unnest(${ids}::bigint[])
      on conflict do nothing returning row_id as id`,
  );
  return sortBy(map(marked, 'id'));
}

export async function unmarkRows(db: Sql, { key }: Automation, ids: number[]): Promise<void> {
  await sql`delete from ${MARK_TABLE} where automation = ${key} and row_id = any (${ids}::bigint[])`.execute(
    db,
  );
}

/** `kept` selects a column `id`. Without it, all the automation's marks are removed. */
export async function unmarkAllBut(db: Sql, { key }: Automation, kept?: Fragment): Promise<void> {
  const isKept = kept ? sql`exists (select from (${kept}) kept where kept.id = mark.row_id)` : sql`false`;
  await sql`delete from ${MARK_TABLE} mark where automation = ${key} and not ${isKept}`.execute(db);
}
