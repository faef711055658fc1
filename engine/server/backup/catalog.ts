/** What a database holds, from its own catalog, so that no table has to be listed anywhere. */
import { sql } from 'kysely';
import { groupBy, map, pick } from 'lodash-es';
import { rowsOf, type Sql } from '../database/database.ts';

export interface Column {
  name: string;
  type: string;
}

export interface Table {
  name: string;
  /** Without those that the database computes. */
  columns: Column[];
  isPartitioned: boolean;
}

export interface Sequence {
  name: string;
  value: string;
  isCalled: boolean;
}

/** The tables, views and sequences of our schema that no extension has brought. */
export const OWN = sql`(
  select oid, relname, relkind, relispartition from pg_class
  where relnamespace = (select oid from pg_namespace where nspname = current_schema())
    and oid not in (select objid from pg_depend where classid = 'pg_class'::regclass and deptype = 'e')) own`;

/** Values are written and read as text, which must not depend on a server's settings. Nor may its time limits apply. */
export const SETTINGS = sql`
  set local statement_timeout = 0; set local lock_timeout = 0; set local idle_in_transaction_session_timeout = 0;
  set local timezone = 'UTC'; set local datestyle = 'ISO, YMD'; set local intervalstyle = postgres;
  set local extra_float_digits = 3; set local bytea_output = hex; set local row_security = off`;

/** A partition's rows count as its parent's. */
export async function tablesOf(db: Sql): Promise<Table[]> {
  const columns = await rowsOf<Column & { table: string; isPartitioned: boolean }>(
    db,
    sql`
    select relname as table, relkind = 'p' as "isPartitioned", attname as name, format_type(atttypid, atttypmod) as type
    from ${OWN} join pg_attribute on attrelid = own.oid
    where relkind in ('r', 'p') and not relispartition and attnum > 0 and not attisdropped and attgenerated = ''
    order by relname, attnum`,
  );
  return map(groupBy(columns, 'table'), (own, name) => ({
    name,
    columns: own.map((column) => pick(column, 'name', 'type')),
    isPartitioned: own[0]?.isPartitioned === true,
  }));
}

export async function namesOf(db: Sql, kind: 'S' | 'm'): Promise<string[]> {
  const query = sql`select relname as name from ${OWN} where relkind = ${sql.lit(kind)} order by oid`;
  return map(await rowsOf<{ name: string }>(db, query), 'name');
}

export async function sequencesOf(db: Sql): Promise<Sequence[]> {
  const sequences: Sequence[] = [];
  for (const name of await namesOf(db, 'S')) {
    const query = sql`select ${name}::text as name, last_value::text as value, is_called as "isCalled" from ${sql.id(name)}`;
    sequences.push(...(await rowsOf<Sequence>(db, query)));
  }
  return sequences;
}
