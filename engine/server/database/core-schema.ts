/**
 * Core's tables are in a PostgreSQL schema of their own, so that a project's tables may have any name. All other tables
 * are in the project's schema, which is the first on the connection's search path.
 */
import { sql } from 'kysely';
import { SetupError } from '../errors.ts';
import { queryRows, type Sql } from './database.ts';

export const CORE_SCHEMA = 'qiping';

/**
 * PostgreSQL's default search path starts with the schema that is named after the user. For a user called qiping, a
 * project's tables would otherwise be created among core's, and its `account` would mean core's.
 */
export const REMOVE_CORE_FROM_SEARCH_PATH = `
  select set_config('search_path', coalesce(string_agg(quote_ident(name), ', '), 'public'), false)
  from unnest(current_schemas(false)) name where name <> '${CORE_SCHEMA}'`;

const INSUFFICIENT_PRIVILEGE = '42501';

export function isCoreTable(table: string): boolean {
  return table.startsWith(`${CORE_SCHEMA}.`);
}

/** An entity's table without its schema, as the names of indexes and roll-ups start with it. */
export function unqualifiedName(table: string): string {
  return isCoreTable(table) ? table.slice(CORE_SCHEMA.length + 1) : table;
}

/** An entity's table as a migration names it. A keyword needs no quotes after a schema's name. */
export function quoteTable(table: string): string {
  return isCoreTable(table) ? table : `"${table}"`;
}

export async function createCoreSchema(db: Sql): Promise<void> {
  // `if not exists` would need the privilege even when an administrator has created the schema already.
  if ((await queryRows(db, sql`select from pg_namespace where nspname = ${CORE_SCHEMA}`)).length > 0) return;
  await sql`create schema ${sql.id(CORE_SCHEMA)}`.execute(db).catch((error: Error & { code?: string }) => {
    if (error.code !== INSUFFICIENT_PRIVILEGE) throw error;
    throw new SetupError(
      `Cannot create the schema ${CORE_SCHEMA}: ${error.message}. Have an administrator run: create schema ${CORE_SCHEMA} authorization <the user in DATABASE_URL>`,
    );
  });
}

/** Runs `work` with core's schema at the end of the transaction's search path. */
export async function withCoreOnSearchPath<T>(transaction: Sql, work: () => Promise<T>): Promise<T> {
  const [{ path } = { path: '' }] = await queryRows<{ path: string }>(
    transaction,
    sql`select current_setting('search_path') as path`,
  );
  await sql`select set_config('search_path', ${`${path}, ${CORE_SCHEMA}`}, true)`.execute(transaction);
  const result = await work();
  await sql`select set_config('search_path', ${path}, true)`.execute(transaction);
  return result;
}
