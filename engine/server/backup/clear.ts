/** Empties the database for a restore, inside the restore's transaction. */
import { sql } from 'kysely';
import { map } from 'lodash-es';
import { queryRows, type Sql } from '../database/database.ts';
import { SetupError } from '../errors.ts';
import { listTables, OWN_SCHEMAS, qualifiedName, relationSql } from './catalog.ts';

/** A running server caches the installation and the configuration, and would keep using the old ones. */
export async function assertNoOtherServers(db: Sql): Promise<void> {
  const others = await queryRows(
    db,
    sql`
    select pid from pg_stat_activity
    where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()
      and (application_name = current_setting('application_name') or application_name ilike 'qiping%')`,
  );
  if (others.length > 0)
    throw new SetupError(
      `The database is in use (process ${map(others, 'pid').join(', ')}). Stop every qiping server on it first.`,
    );
}

export async function listNonEmptyTables(db: Sql): Promise<string[]> {
  const nonEmpty = [];
  for (const table of await listTables(db))
    if ((await queryRows(db, sql`select 1 from ${relationSql(table)} limit 1`)).length > 0)
      nonEmpty.push(qualifiedName(table));
  return nonEmpty;
}

/**
 * Lists the objects of the project's schema and core's. Extensions are left out: like the schemas themselves, they may
 * belong to another user.
 */
export function listSchemaObjects(db: Sql): Promise<{ type: string; identity: string }[]> {
  return queryRows(
    db,
    sql`
    select type, identity
    from pg_depend member, pg_identify_object(classid, objid, 0)
    where refclassid = 'pg_namespace'::regclass
      and refobjid in ${OWN_SCHEMAS}
      and classid in ('pg_class'::regclass, 'pg_proc'::regclass, 'pg_type'::regclass, 'pg_collation'::regclass)
      and not exists (
        select from pg_depend owner
        where (owner.classid, owner.objid, owner.objsubid) = (member.classid, member.objid, 0) and owner.deptype in ('e', 'i', 'a'))
    order by objid desc`,
  );
}

/** Views and foreign keys in other schemas would be dropped with our tables, and the backup could not restore them. */
async function assertNoDependentObjects(db: Sql): Promise<void> {
  const dependents = await queryRows<{ name: string }>(
    db,
    sql`
    select distinct theirs.oid::regclass::text as name
    from pg_depend link
      join pg_class ours on link.refclassid = 'pg_class'::regclass and ours.oid = link.refobjid
      left join pg_rewrite rule on link.classid = 'pg_rewrite'::regclass and rule.oid = link.objid
      left join pg_constraint reference on link.classid = 'pg_constraint'::regclass and reference.oid = link.objid
      join pg_class theirs on theirs.oid = coalesce(rule.ev_class, reference.conrelid)
    where ours.relnamespace in ${OWN_SCHEMAS} and theirs.relnamespace not in ${OWN_SCHEMAS}
    order by 1`,
  );
  if (dependents.length > 0)
    throw new SetupError(
      `These depend on the tables that would be replaced: ${map(dependents, 'name').join(', ')}. Drop them, and make them again afterwards.`,
    );
}

export async function dropSchemaObjects(db: Sql): Promise<void> {
  await assertNoDependentObjects(db);
  for (const { type, identity } of await listSchemaObjects(db))
    await sql.raw(`drop ${type} if exists ${identity} cascade`).execute(db);
}
