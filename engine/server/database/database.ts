import { CompiledQuery, sql } from 'kysely';
import type { Sql, Fragment } from '../database-types.ts';
import type { Context } from '../runtime.ts';

export type { Sql, Fragment, QueryOptions, PoolStats, Database } from '../database-types.ts';

/** Runs a statement and returns its rows. */
export async function queryRows<T = Record<string, unknown>>(db: Sql, query: Fragment): Promise<T[]> {
  return (await query.execute(db)).rows as T[];
}

/**
 * Runs a statement that only reads. Outside a transaction, it is then subject to the request's time limit, is cancelled
 * when the client disconnects, and for a report may run on the replica. Never use it for a statement that writes.
 */
export function queryReadOnly<T = Record<string, unknown>>(
  { db, runtime }: Context,
  query: Fragment,
): Promise<T[]> {
  return queryRows(db.isTransaction ? db : runtime.database.reader, query);
}

/** Waits for the advisory lock of this name, and holds it until the transaction ends. */
export async function acquireAdvisoryLock(db: Sql, name: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext(${name}))`.execute(db);
}

export const PREPARED = '/* prepared */';

/**
 * Runs a prepared statement, which each connection plans once. Use it for a frequent query that takes longer to plan
 * than to run.
 */
export async function queryPrepared<T>(db: Sql, text: string, values: unknown[]): Promise<T[]> {
  return (await db.executeQuery<T>(CompiledQuery.raw(PREPARED + text, values))).rows;
}

/** Wraps a subquery so that it is run once and by itself. On Citus, its result can then be joined to any table. */
export function materialized(query: Fragment): Fragment {
  return sql`(with subquery as materialized (${query}) select * from subquery)`;
}
