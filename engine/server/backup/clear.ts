/** Makes room for a restore, inside its transaction. */
import { sql } from 'kysely';
import { map } from 'lodash-es';
import { rowsOf, type Sql } from '../database/database.ts';
import { SetupError } from '../refusal.ts';
import { tablesOf } from './catalog.ts';

/** A server remembers its installation and its configuration, and would go on with the old ones. */
export async function expectAlone(db: Sql): Promise<void> {
  const others = await rowsOf(
    db,
    sql`
    select pid from pg_stat_activity
    where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()
      and application_name = current_setting('application_name')`,
  );
  if (others.length > 0)
    throw new SetupError(
      `The database is in use (process ${map(others, 'pid').join(', ')}). Stop every qiping server on it first.`,
    );
}

export async function tablesWithRows(db: Sql): Promise<string[]> {
  const held = [];
  for (const { name } of await tablesOf(db))
    if ((await rowsOf(db, sql`select 1 from ${sql.id(name)} limit 1`)).length > 0) held.push(name);
  return held;
}

/** Drops what is in our schema, but neither the schema nor an extension: those may be another user's. */
export async function clear(db: Sql): Promise<void> {
  const drops = await rowsOf<{ statement: string }>(
    db,
    sql`
    select format('drop %s if exists %s cascade', type, identity) as statement
    from pg_depend member, pg_identify_object(classid, objid, 0)
    where refclassid = 'pg_namespace'::regclass
      and refobjid = (select oid from pg_namespace where nspname = current_schema())
      and classid in ('pg_class'::regclass, 'pg_proc'::regclass, 'pg_type'::regclass)
      and not exists (
        select from pg_depend owner
        where (owner.classid, owner.objid, owner.objsubid) = (member.classid, member.objid, 0) and owner.deptype in ('e', 'i', 'a'))
    order by objid desc`,
  );
  for (const { statement } of drops) await sql.raw(statement).execute(db);
}
