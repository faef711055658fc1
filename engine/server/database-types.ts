/** The types through which every layer uses the database. */
import type { Kysely, RawBuilder } from 'kysely';

/** Tables come from schemas at run time, so Kysely composes the SQL but cannot type it. */
export type Sql = Kysely<Record<string, Record<string, unknown>>>;

export type Fragment = RawBuilder<unknown>;

/** Limits and routing for the statements of one operation. */
export interface QueryOptions {
  /**
   * Aborting it cancels the running statement and fails later ones with its reason, so a transaction rolls back. The
   * embedded database cannot cancel, and finishes the running statement.
   */
  signal?: AbortSignal;
  /** Like `signal`, but only for the statements of `reader` and `inSession`. */
  readSignal?: AbortSignal;
  /** How many seconds one statement of `reader` may run, on PostgreSQL. */
  readTimeout?: number;
  /** How many seconds to wait for a slot in a quota of PostgreSQL's pool. */
  acquireTimeout?: number;
  /** `reader` uses the quota of reports. It and `inSession` use the replica, if there is one. */
  isReport?: boolean;
  /** On the embedded database, all such work together gets at most half of the time. */
  isPublic?: boolean;
}

/** The numbers of busy and idle connections, and of operations that wait for one. */
export interface PoolStats {
  busy: number;
  idle: number;
  waiting: number;
  usesReplica?: boolean;
}

/** The common interface of the embedded database and a PostgreSQL server. */
export interface Database {
  /** Always uses the primary, and only `signal` stops its statements, so it is safe for anything. */
  sql: Sql;
  /** For statements that only read. They share a quota of the pool, can time out, and may run on the replica. */
  reader: Sql;
  /** The embedded database has a single connection, which all operations share. */
  isEmbedded?: boolean;
  /**
   * Runs a long read whose statements must share a session but need no transaction, such as those on a held cursor.
   * `cleanUp` uses the same session, and works even after an abort.
   */
  inSession<T>(work: (reader: Sql, cleanUp: Sql) => Promise<T>): Promise<T>;
  /** The same database, with these options added to its own. */
  withOptions(options: QueryOptions): Database;
  poolStats?: () => PoolStats;
  close(): Promise<void>;
}
