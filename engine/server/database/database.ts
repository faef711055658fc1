import { CompiledQuery, type Kysely, type RawBuilder, sql } from 'kysely';

/** Tables come from schemas at run time, so Kysely composes the SQL but cannot type it. */
export type Sql = Kysely<Record<string, Record<string, unknown>>>;
export type Fragment = RawBuilder<unknown>;

/** How long a piece of work may keep the database. */
export interface Terms {
  /**
   * Once it is aborted, the running statement is cancelled and later ones fail, with its reason; a transaction then
   * rolls back. The embedded database finishes the one that it is running.
   */
  signal?: AbortSignal;
  /** How long one statement may run on PostgreSQL. Those of a cursor or a read-only transaction have no limit. */
  seconds?: number;
  /** How many seconds it waits in a lane of PostgreSQL's pool. */
  patience?: number;
  /** What `signal` and `seconds` leave alone: everything, or everything from the first write on. */
  spares?: 'all' | 'writes';
  /** Its reads wait in the lane of reports, and go to the replica if there is one. */
  isReport?: boolean;
}

/** Connections, and borrowers who have none yet. */
export interface Load {
  busy: number;
  idle: number;
  waiting: number;
  usesReplica?: boolean;
}

/** The port to the embedded database or a PostgreSQL server. */
export interface Database {
  sql: Sql;
  /** Its one connection serves everybody in turn. */
  isEmbedded?: boolean;
  /** Runs statements that must share a session but need no transaction, such as those on a held cursor. */
  inSession<T>(work: (db: Sql) => Promise<T>): Promise<T>;
  /** The same database, on these terms besides its own. */
  under(terms: Terms): Database;
  load?: () => Load;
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
