import { sql } from 'kysely';
import { queryRows, type Sql } from '../database/database.ts';
import { OWN_RELATIONS } from './catalog.ts';

/**
 * The statements that drop and recreate each one, in the order of recreation. A partition's copies follow its parent's.
 */
const INDEXES_AND_CONSTRAINTS = sql`
  select 1 as step, format('drop index %s', indexrelid::regclass) as remove,
    replace(pg_get_indexdef(indexrelid), ' ON ONLY ', ' ON ') as replace
  from ${OWN_RELATIONS} join pg_index on indrelid = own.oid
  where relkind in ('r', 'p') and indexrelid not in (select inhrelid from pg_inherits)
    and indexrelid not in (select conindid from pg_constraint where contype <> 'f')
  union all
  select 2, format('alter table %s drop constraint %I', conrelid::regclass, conname),
    format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(pg_constraint.oid))
  from ${OWN_RELATIONS} join pg_constraint on conrelid = own.oid
  where conislocal and conparentid = 0 and (contype = 'f' or contype = 'c' and not convalidated)
  union all
  select 3, format('alter table %s disable trigger %I', tgrelid::regclass, tgname),
    format('alter table %s enable %s trigger %I', tgrelid::regclass,
      case tgenabled when 'A' then 'always' when 'R' then 'replica' end, tgname)
  from ${OWN_RELATIONS} join pg_trigger on tgrelid = own.oid
  where relkind in ('r', 'p') and not tgisinternal and tgparentid = 0 and tgenabled <> 'D'
  order by 1`;

/**
 * Runs `load` with triggers disabled, since the backup already has what they wrote. Foreign keys and indexes are
 * dropped too, because recreating them afterwards is faster. A table's owner may do all this, whereas
 * `session_replication_role` needs a superuser.
 */
export async function withoutIndexesAndConstraints<T>(db: Sql, load: () => Promise<T>): Promise<T> {
  const definitions = await queryRows<{ remove: string; replace: string }>(db, INDEXES_AND_CONSTRAINTS);
  // A table with pending constraint checks cannot be altered.
  await sql`set constraints all immediate`.execute(db);
  for (const { remove } of [...definitions].reverse()) await sql.raw(remove).execute(db);
  const result = await load();
  for (const { replace } of definitions) await sql.raw(replace).execute(db);
  return result;
}
