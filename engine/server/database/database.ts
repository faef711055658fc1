import { CompiledQuery, type Kysely, type RawBuilder, sql } from 'kysely';

/** Tables come from schemas at run time, so Kysely composes the SQL but cannot type it. */
export type Sql = Kysely<Record<string, Record<string, unknown>>>;
export type Fragment = RawBuilder<unknown>;

/** The port to the embedded database or a PostgreSQL server. */
export interface Database {
  sql: Sql;
  /** Runs statements that must share a session but need no transaction, such as those on a held cursor. */
  inSession<T>(work: (db: Sql) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export async function rowsOf<T = Record<string, unknown>>(db: Sql, query: Fragment): Promise<T[]> {
  return (await query.execute(db)).rows as T[];
}

/** Waits until no other transaction has the turn of this name, and keeps it until this one ends. */
export async function takeTurn(db: Sql, name: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext(${name}))`.execute(db);
}

export const PREPARED = '/* prepared */';

/** For a short statement that runs very often, and takes longer to plan than to run. A connection plans it once. */
export async function preparedRows<T>(db: Sql, text: string, values: unknown[]): Promise<T[]> {
  return (await db.executeQuery<T>(CompiledQuery.raw(PREPARED + text, values))).rows;
}
