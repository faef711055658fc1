/** Cancels running statements. It has a connection of its own, so it works even when the pool is exhausted. */
import { setTimeout as sleep } from 'node:timers/promises';
import { noop } from 'lodash-es';
import pg from 'pg';

const MAX_ATTEMPTS = 3;
const ATTEMPT_MS = 1000;
const TIMEOUT_MS = 3000;

/** A process id alone may be another session's, after a failover or behind a load balancer. */
const BACKEND_ID = `pid || ' ' || extract(epoch from backend_start)`;

export class StatementCanceller {
  private readonly backendIds = new WeakMap<pg.ClientBase, string | undefined>();
  private readonly pool: pg.Pool;

  constructor(url: string) {
    this.pool = new pg.Pool({
      connectionString: url,
      max: 1,
      fallback_application_name: 'qiping',
      connectionTimeoutMillis: TIMEOUT_MS,
      query_timeout: TIMEOUT_MS,
      idleTimeoutMillis: ATTEMPT_MS,
    }).on('error', noop);
  }

  /** Call it once for each new connection. */
  async register(client: pg.ClientBase): Promise<void> {
    const { rows } = await client.query<{ id: string }>(
      `select ${BACKEND_ID} as id from pg_stat_activity where pid = pg_backend_pid()`,
    );
    this.backendIds.set(client, rows[0]?.id);
  }

  /**
   * PostgreSQL ignores a signal that arrives before its statement, so it is sent again. If that fails, the connection is
   * closed.
   */
  async cancel(client: pg.PoolClient, running: Promise<unknown>): Promise<void> {
    const ended = running.catch(noop).then(() => true);
    for (let attempts = 0; attempts < MAX_ATTEMPTS && (await this.signal(client)); attempts++)
      if (await Promise.race([ended, sleep(ATTEMPT_MS, false, { ref: false })])) return;
    await client.end();
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  /** Returns whether the client's backend has been signalled. */
  private signal(client: pg.ClientBase): Promise<boolean> {
    const text = `select pg_cancel_backend(pid) from pg_stat_activity where ${BACKEND_ID} = $1`;
    return this.pool.query(text, [this.backendIds.get(client)]).then(
      ({ rows }) => rows.length > 0,
      () => false,
    );
  }
}
