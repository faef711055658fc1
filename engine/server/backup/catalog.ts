/** Reads the tables and sequences from PostgreSQL's catalog, so that a new table needs no backup code. */
import { sql } from 'kysely';
import { groupBy, map, pick } from 'lodash-es';
import { queryRows, type Sql } from '../database/database.ts';

export interface Column {
  name: string;
  type: string;
}

export interface Table {
  name: string;
  /** Generated columns are left out. */
  columns: Column[];
  isPartitioned: boolean;
}

export interface Sequence {
  name: string;
  value: string;
  isCalled: boolean;
}

/** The tables, views and sequences of the current schema, except those that belong to an extension. */
export const OWN_RELATIONS = sql`(
  select oid, relname, relkind, relispartition from pg_class
  where relnamespace = (select oid from pg_namespace where nspname = current_schema())
    and oid not in (select objid from pg_depend where classid = 'pg_class'::regclass and deptype = 'e')) own`;

/**
 * Values travel as text, so their format must not depend on the server's settings. The server's timeouts must not apply
 * either.
 */
export const SESSION_SETTINGS = sql`
  set local statement_timeout = 0; set local lock_timeout = 0; set local idle_in_transaction_session_timeout = 0;
  set local timezone = 'UTC'; set local datestyle = 'ISO, YMD'; set local intervalstyle = postgres;
  set local extra_float_digits = 3; set local bytea_output = hex; set local row_security = off`;

/** Partitions are not listed: their rows are read through the parent table. */
export async function listTables(db: Sql): Promise<Table[]> {
  const columns = await queryRows<Column & { table: string; isPartitioned: boolean }>(
    db,
    sql`
    select relname as table, relkind = 'p' as "isPartitioned", attname as name, format_type(atttypid, atttypmod) as type
    from ${OWN_RELATIONS} join pg_attribute on attrelid = own.oid
    where relkind in ('r', 'p') and not relispartition and attnum > 0 and not attisdropped and attgenerated = ''
    order by relname, attnum`,
  );
  return map(groupBy(columns, 'table'), (own, name) => ({
    name,
    columns: own.map((column) => pick(column, 'name', 'type')),
    isPartitioned: own[0]?.isPartitioned === true,
  }));
}

export async function listRelationNames(db: Sql, kind: 'S' | 'm'): Promise<string[]> {
  const query = sql`select relname as name from ${OWN_RELATIONS} where relkind = ${sql.lit(kind)} order by oid`;
  return map(await queryRows<{ name: string }>(db, query), 'name');
}

export async function listSequences(db: Sql): Promise<Sequence[]> {
  const sequences: Sequence[] = [];
  for (const name of await listRelationNames(db, 'S')) {
    const query = sql`select ${name}::text as name, last_value::text as value, is_called as "isCalled" from ${sql.id(name)}`;
    sequences.push(...(await queryRows<Sequence>(db, query)));
  }
  return sequences;
}
