/** Reads the tables and sequences from PostgreSQL's catalog, so that a new table needs no backup code. */
import { sql } from 'kysely';
import { groupBy, map, pick } from 'lodash-es';
import { CORE_SCHEMA } from '../database/core-schema.ts';
import { type Fragment, queryRows, type Sql } from '../database/database.ts';

export interface Relation {
  /** Only core's schema is named. The project's may be called something else where the backup is restored. */
  schema?: string;
  name: string;
}

export interface Column {
  name: string;
  type: string;
}

export interface Table extends Relation {
  /** Generated columns are left out. */
  columns: Column[];
  isPartitioned: boolean;
}

export interface Sequence extends Relation {
  value: string;
  isCalled: boolean;
}

/** The project's schema and core's. */
export const OWN_SCHEMAS = sql`(select oid from pg_namespace where nspname in (current_schema(), ${sql.lit(CORE_SCHEMA)}))`;

/** The tables, views and sequences of those schemas, except the ones that belong to an extension. */
export const OWN_RELATIONS = sql`(
  select pg_class.oid, nullif(nspname, current_schema()) as schema, relname, relkind, relispartition
  from pg_class join pg_namespace on pg_namespace.oid = relnamespace
  where relnamespace in ${OWN_SCHEMAS}
    and pg_class.oid not in (select objid from pg_depend where classid = 'pg_class'::regclass and deptype = 'e')) own`;

/**
 * Values travel as text, so their format must not depend on the server's settings. The server's timeouts must not apply
 * either.
 */
export const SESSION_SETTINGS = sql`
  set local statement_timeout = 0; set local lock_timeout = 0; set local idle_in_transaction_session_timeout = 0;
  set local timezone = 'UTC'; set local datestyle = 'ISO, YMD'; set local intervalstyle = postgres;
  set local extra_float_digits = 3; set local bytea_output = hex; set local row_security = off`;

export function qualifiedName({ schema, name }: Relation): string {
  return schema ? `${schema}.${name}` : name;
}

export function relationSql({ schema, name }: Relation): Fragment {
  return schema ? sql.id(schema, name) : sql.id(name);
}

export async function listRelations(db: Sql, kind: 'S' | 'm'): Promise<Relation[]> {
  const query = sql`select schema, relname as name from ${OWN_RELATIONS} where relkind = ${sql.lit(kind)} order by oid`;
  const relations = await queryRows<{ schema: string | null; name: string }>(db, query);
  return relations.map(({ schema, name }) => ({ schema: schema ?? undefined, name }));
}

/** Partitions are not listed: their rows are read through the parent table. */
export async function listTables(db: Sql): Promise<Table[]> {
  const columns = await queryRows<Column & { schema: string | null; table: string; isPartitioned: boolean }>(
    db,
    sql`
    select schema, relname as table, relkind = 'p' as "isPartitioned", attname as name, format_type(atttypid, atttypmod) as type
    from ${OWN_RELATIONS} join pg_attribute on attrelid = own.oid
    where relkind in ('r', 'p') and not relispartition and attnum > 0 and not attisdropped and attgenerated = ''
    order by schema, relname, attnum`,
  );
  const byTable = groupBy(columns, ({ schema, table }) => JSON.stringify([schema, table]));
  return map(byTable, (own) => ({
    schema: own[0]?.schema ?? undefined,
    name: own[0]?.table ?? '',
    columns: own.map((column) => pick(column, 'name', 'type')),
    isPartitioned: own[0]?.isPartitioned === true,
  }));
}

export async function listSequences(db: Sql): Promise<Sequence[]> {
  const sequences: Sequence[] = [];
  for (const sequence of await listRelations(db, 'S')) {
    const query = sql`select last_value::text as value, is_called as "isCalled" from ${relationSql(sequence)}`;
    for (const state of await queryRows<Omit<Sequence, keyof Relation>>(db, query))
      sequences.push({ ...sequence, ...state });
  }
  return sequences;
}
