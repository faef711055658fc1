/** What both databases share: connections are lent statement by statement, on the borrower's terms. */
import { Kysely, PostgresDialect, type PostgresPoolClient } from 'kysely';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';
import type { Database, PoolStats, Sql, QueryOptions } from './database.ts';
import type { PoolQuota } from './pool-quotas.ts';
import { kindOf, laneOf } from './statement-kind.ts';

export interface Connection {
  query(text: string, values: unknown[]): Promise<unknown>;
  /** Stops the running statement. Once it has settled, the next one is safe from it. */
  cancel?(running: Promise<unknown>): Promise<void>;
  release(isBroken?: boolean): void;
}

export interface ConnectOptions extends Pick<QueryOptions, 'signal' | 'acquireTimeout' | 'isPublic'> {
  quota?: PoolQuota;
  mayUseReplica?: boolean;
}

export interface ConnectionPool extends Pick<Database, 'isEmbedded' | 'close'> {
  poolStats: () => PoolStats;
  connect(connectOptions: ConnectOptions): Promise<Connection>;
}

const statementTimedOut = (seconds: number): RequestError =>
  new RequestError(
    'queryTimeout',
    msg('查询超过 {seconds} 秒仍未完成，已停止。请缩小时间范围或增加筛选条件后再试', { seconds }),
  );

async function runStatement(
  connection: Connection,
  text: string,
  values: unknown[],
  { signal, statementTimeout: seconds }: QueryOptions,
): Promise<unknown> {
  signal?.throwIfAborted();
  const running = connection.query(text, values);
  if (!connection.cancel || !(signal || seconds)) return running;
  let stopped: { reason: unknown; settled?: Promise<void> } | undefined;
  const stop = (reason: unknown): unknown => (stopped ??= { reason, settled: connection.cancel?.(running) });
  const onAbort = (): unknown => stop(signal?.reason);
  signal?.addEventListener('abort', onAbort);
  const timer = seconds ? setTimeout(() => stop(statementTimedOut(seconds)), seconds * 1000) : undefined;
  try {
    return await running;
  } catch (error) {
    throw stopped ? stopped.reason : error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
    await stopped?.settled;
  }
}

/** `work` is shared by all that is derived from one call's database. */
function withOptions(pool: ConnectionPool, options: QueryOptions, work: { hasWritten: boolean }): Database {
  // The connection is taken at the first statement, which says what it is for.
  const lease = (isSession: boolean): PostgresPoolClient => {
    let connection: Connection | undefined;
    let isLong = isSession;
    const query = async (text: string, values: unknown[]): Promise<unknown> => {
      const kind = kindOf(text);
      work.hasWritten ||= kind === 'write' || kind === 'transaction';
      isLong ||= kind === 'long';
      const isSpared =
        kind === 'ending' || options.spares === 'all' || (options.spares === 'writes' && work.hasWritten);
      const { signal, statementTimeout: seconds } = isSpared ? ({} as QueryOptions) : options;
      connection ??= await pool.connect({
        signal,
        acquireTimeout: options.acquireTimeout,
        isPublic: options.isPublic,
        quota: laneOf(isSession ? 'long' : kind, options),
        mayUseReplica: options.isReport && (kind === 'read' || kind === 'long'),
      });
      return runStatement(connection, text, values, {
        signal,
        statementTimeout: isLong ? undefined : seconds,
      });
    };
    return { query, release: (isBroken?: boolean) => connection?.release(isBroken) } as PostgresPoolClient;
  };
  const open = (isSession: boolean): Sql =>
    new Kysely({
      dialect: new PostgresDialect({
        pool: { connect: () => Promise.resolve(lease(isSession)), end: () => pool.close() },
      }),
    });
  const sql = open(false);
  return {
    sql,
    isEmbedded: pool.isEmbedded,
    inSession: (session) => (pool.isEmbedded ? session(sql) : open(true).connection().execute(session)),
    withOptions: (more) =>
      withOptions(pool, { ...options, ...more }, options.spares ? work : { hasWritten: false }),
    poolStats: pool.poolStats,
    close: () => pool.close(),
  };
}

/** Without terms nothing is limited, and nothing waits in a lane. */
export function createDatabase(pool: ConnectionPool): Database {
  const plain = withOptions({ ...pool, connect: () => pool.connect({}) }, {}, { hasWritten: false });
  return { ...plain, withOptions: (options) => withOptions(pool, options, { hasWritten: false }) };
}
