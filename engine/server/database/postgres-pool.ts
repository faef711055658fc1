/** The connections to one PostgreSQL server. */
import { noop } from 'lodash-es';
import pg from 'pg';
import { Outage } from '../refusal.ts';
import { cancel } from './cancel.ts';
import { queryOf, TYPES } from './driver.ts';
import { Lanes } from './lanes.ts';
import type { Connection, Source } from './lending.ts';

/** The server is shutting down, has crashed or is starting; or the socket has failed. */
const LOST = /^(57P0\d|080(0\d)|ECONNRESET|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH)$/;

function isLost({ code, message }: Error & { code?: string }): boolean {
  return code ? LOST.test(code) : /^Connection terminated|not queryable$/.test(message);
}

/** For a host name with several addresses, the error has a code but no message. */
const down = ({ message, code }: Error & { code?: string }): Outage =>
  new Outage('down', `Cannot reach the database: ${message || code}`);

function newPool(url: string, size: number, connectSeconds: number): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    types: TYPES,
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
      await client.query('set jit = off');
    },
  });
  return pool.on('error', ({ message }) => console.warn(`An idle database connection was lost: ${message}`));
}

export function openPool(url: string, size: number, connectSeconds = 30): Source {
  const pool = newPool(url, size, connectSeconds);
  const lanes = new Lanes(size);
  return {
    async connect(need): Promise<Connection> {
      const leave = need.lane ? await lanes.enter(need.lane, need) : noop;
      const client = await pool.connect().catch((error: Error) => {
        leave();
        throw down(error);
      });
      let isBroken = false;
      return {
        query: (text, values) =>
          client.query(queryOf(text, values)).catch((error: Error) => {
            isBroken ||= isLost(error);
            throw isBroken ? down(error) : error;
          }),
        cancel: (running) => cancel(client, running),
        release(isSpoilt) {
          client.release(isSpoilt || isBroken);
          leave();
        },
      };
    },
    load: () => ({
      busy: pool.totalCount - pool.idleCount,
      idle: pool.idleCount,
      waiting: pool.waitingCount + lanes.waiting,
    }),
    close: () => pool.end(),
  };
}
