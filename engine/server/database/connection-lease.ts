/** What both databases share: a connection is leased for each statement, transaction or session. */
import {
  type Driver,
  PostgresAdapter,
  PostgresQueryCompiler,
  PostgresIntrospector,
  type PostgresPool,
  type DatabaseConnection,
  Kysely,
  PostgresDialect,
  PostgresDriver,
  type PostgresPoolClient,
} from 'kysely';
import { noop } from 'lodash-es';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';
import type { Database, PoolStats, Sql, QueryOptions } from './database.ts';
import type { PoolQuota } from './pool-quotas.ts';

export interface Connection {
  query(text: string, values: unknown[]): Promise<unknown>;
  /** Stops the running statement. Once this has resolved, it can no longer cancel the next statement. */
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

interface StatementLimits {
  signal?: AbortSignal;
  seconds?: number;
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
  { signal, seconds }: StatementLimits,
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

/** One use of a connection. It connects at the first statement, by which time its purpose is known. */
class Lease {
  /** Set for the statement that ends a transaction, which must run even after an abort. */
  isEnding = false;
  private connection?: Connection;

  constructor(
    private readonly pool: ConnectionPool,
    readonly options: ConnectOptions & StatementLimits,
  ) {}

  async query(
    text: string,
    values: unknown[],
    limits: StatementLimits = this.isEnding ? {} : this.options,
  ): Promise<unknown> {
    this.connection ??= await this.pool.connect({ ...this.options, signal: limits.signal });
    return runStatement(this.connection, text, values, limits);
  }

  release(isBroken?: boolean): void {
    this.connection?.release(isBroken);
  }
}

/** Kysely's driver takes a pool of pg's clients, and a lease has all that it uses of one. */
const poolOf = (client: Pick<Lease, 'query' | 'release'>): PostgresPool => ({
  connect: () => Promise.resolve(client as unknown as PostgresPoolClient),
  end: () => Promise.resolve(),
});

interface Leased {
  lease: Lease;
  driver: Driver;
}

/** Kysely's own driver on a new lease for each connection. It tells the lease when a transaction begins and ends. */
function leaseDriver(createLease: () => Lease): Driver {
  const leased = new WeakMap<DatabaseConnection, Leased>();
  const of = (connection: DatabaseConnection): Leased => leased.get(connection) as Leased;
  const end =
    (method: 'commitTransaction' | 'rollbackTransaction') => async (connection: DatabaseConnection) => {
      const { lease, driver } = of(connection);
      lease.isEnding = true;
      await driver[method](connection).finally(() => (lease.isEnding = false));
    };
  return {
    init: () => Promise.resolve(),
    destroy: () => Promise.resolve(),
    async acquireConnection() {
      const lease = createLease();
      const driver = new PostgresDriver({ pool: poolOf(lease) });
      await driver.init();
      const connection = await driver.acquireConnection();
      leased.set(connection, { lease, driver });
      return connection;
    },
    beginTransaction(connection, settings) {
      const { lease, driver } = of(connection);
      lease.options.quota ??= 'write';
      return driver.beginTransaction(connection, settings);
    },
    commitTransaction: end('commitTransaction'),
    rollbackTransaction: end('rollbackTransaction'),
    releaseConnection: (connection) => of(connection).driver.releaseConnection(connection),
  };
}

function kyselyOn(createLease: () => Lease): Sql {
  return new Kysely({
    dialect: {
      createDriver: () => leaseDriver(createLease),
      createAdapter: () => new PostgresAdapter(),
      createQueryCompiler: () => new PostgresQueryCompiler(),
      createIntrospector: (db) => new PostgresIntrospector(db),
    },
  });
}

function withOptions(pool: ConnectionPool, options: QueryOptions): Database {
  const { signal, readSignal, readTimeout, acquireTimeout, isReport, isPublic } = options;
  const general = { signal, acquireTimeout, isPublic };
  const reading = {
    ...general,
    signal: signal && readSignal ? AbortSignal.any([signal, readSignal]) : (signal ?? readSignal),
    mayUseReplica: isReport,
  };
  const open = (leaseOptions: Lease['options']): Sql => kyselyOn(() => new Lease(pool, { ...leaseOptions }));

  async function inSession<T>(work: (reader: Sql, cleanUp: Sql) => Promise<T>): Promise<T> {
    // The embedded database has only one session, and must serve others between the statements.
    if (pool.isEmbedded) return work(open(reading), open({ isPublic }));
    const lease = new Lease(pool, { ...reading, quota: 'export' });
    const onLease = (limits: StatementLimits): Sql => {
      const client = {
        query: (text: string, values: unknown[]) => lease.query(text, values, limits),
        release: noop,
      };
      return new Kysely({ dialect: new PostgresDialect({ pool: poolOf(client) }) });
    };
    try {
      return await work(onLease(reading), onLease({}));
    } finally {
      lease.release();
    }
  }

  return {
    sql: open(general),
    reader: open({ ...reading, quota: isReport ? 'report' : 'list', seconds: readTimeout }),
    isEmbedded: pool.isEmbedded,
    inSession,
    withOptions: (more) => withOptions(pool, { ...options, ...more }),
    poolStats: pool.poolStats,
    close: () => pool.close(),
  };
}

/** Until it is given options, nothing is limited and nothing waits for a quota. */
export function createDatabase(pool: ConnectionPool): Database {
  const plain = withOptions({ ...pool, connect: () => pool.connect({}) }, {});
  return { ...plain, withOptions: (options) => withOptions(pool, options) };
}
