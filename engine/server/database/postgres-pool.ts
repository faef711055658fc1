/** The connections to one PostgreSQL server. */
import { noop } from 'lodash-es';
import pg from 'pg';
import { DatabaseUnavailableError } from '../errors.ts';
import { StatementCanceller } from './cancel.ts';
import { REMOVE_CORE_FROM_SEARCH_PATH } from './core-schema.ts';
import { toQueryConfig, TYPE_PARSERS } from './driver.ts';
import { PoolQuotas } from './pool-quotas.ts';
import type { Connection, ConnectionPool } from './connection-lease.ts';

/** The server is shutting down, has crashed or is starting; or the socket has failed. */
const CONNECTION_LOST = /^(57P0\d|080(0\d)|ECONNRESET|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH)$/;

function isConnectionLost({ code, message }: Error & { code?: string }): boolean {
  return code ? CONNECTION_LOST.test(code) : /^Connection terminated|not queryable$/.test(message);
}

/** For a host name with several addresses, the error has a code but no message. */
const unreachable = ({ message, code }: Error & { code?: string }): DatabaseUnavailableError =>
  new DatabaseUnavailableError('down', `Cannot reach the database: ${message || code}`);

function newPool(url: string, size: number, connectSeconds: number, canceller: StatementCanceller): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    types: TYPE_PARSERS,
    max: size,
    fallback_application_name: 'qiping',
    connectionTimeoutMillis: connectSeconds * 1000,
    // Keep idle connections, since a new backend must read the catalog and plan its prepared statements again.
    idleTimeoutMillis: 600_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- pg awaits it, whatever its types say.
    onConnect: async (client) => {
      // The next statement reports a lost connection. Without a listener, the error event would end the process.
      client.on('error', noop);
      // For statements over many partitions, JIT compilation takes longer than it saves.
      await client.query(`set jit = off; ${REMOVE_CORE_FROM_SEARCH_PATH}`);
      await canceller.register(client);
    },
  });
  return pool.on('error', ({ message }) => console.warn(`An idle database connection was lost: ${message}`));
}

export function openPool(url: string, size: number, connectSeconds = 30): ConnectionPool {
  const canceller = new StatementCanceller(url);
  const pool = newPool(url, size, connectSeconds, canceller);
  const quotas = new PoolQuotas(size);
  return {
    async connect(options): Promise<Connection> {
      const releaseQuota = options.quota ? await quotas.acquire(options.quota, options) : noop;
      const client = await pool.connect().catch((error: Error) => {
        releaseQuota();
        throw unreachable(error);
      });
      let isBroken = false;
      return {
        query: (text, values) =>
          client.query(toQueryConfig(text, values)).catch((error: Error) => {
            isBroken ||= isConnectionLost(error);
            throw isBroken ? unreachable(error) : error;
          }),
        cancel: (running) => canceller.cancel(client, running),
        release(mustDiscard) {
          client.release(mustDiscard || isBroken);
          releaseQuota();
        },
      };
    },
    poolStats: () => ({
      busy: pool.totalCount - pool.idleCount,
      idle: pool.idleCount,
      waiting: pool.waitingCount + quotas.waiting,
    }),
    close: () => pool.end().finally(() => canceller.close()),
  };
}
