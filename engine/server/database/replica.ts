/** Sends reports to a streaming replica while it keeps up, and to the primary while it does not. */
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { findLast, noop } from 'lodash-es';
import { DatabaseUnavailableError } from '../errors.ts';
import { type Database, queryRows, type Sql } from './database.ts';
import {
  type Connection,
  createDatabase,
  type ConnectOptions,
  type ConnectionPool,
} from './connection-lease.ts';

export const LAG_SECONDS = 10;
const CHECK_INTERVAL_MS = 1000;
const CHECK_TIMEOUT_MS = 3000;

/** The codes with which a standby cancels a statement, or ends its connection, that conflicts with recovery. */
const RECOVERY_CONFLICT = ['40001', '40P01'];

interface WalPosition {
  identity: string;
  /** The position in the write-ahead log. Null if the replica is not a standby. */
  bytes: number | null;
}

async function readWalPosition(db: Sql, lsnSql: string): Promise<WalPosition> {
  const [position] = await queryRows<WalPosition>(
    db,
    sql`
    select system_identifier || current_database() as identity, ${sql.raw(lsnSql)} - '0/0' as bytes
    from pg_control_system()`,
  );
  return position as WalPosition;
}

/**
 * Measures the replica's lag by sampling the primary's log position and finding the newest sample that the replica has
 * replayed. The replica's own statistics would not do: they show no lag when it is disconnected, and a growing lag when
 * the primary is idle.
 */
class ReplicaMonitor {
  private samples: { time: number; bytes: number }[] = [];
  private freshTime = -Infinity;
  private lastWarning = '';

  constructor(
    private readonly primary: Sql,
    private readonly replica: Database,
    private readonly lagSeconds: number,
  ) {}

  get isUsable(): boolean {
    return this.freshTime >= this.oldestTime;
  }

  private get oldestTime(): number {
    return performance.now() - this.lagSeconds * 1000;
  }

  async check(): Promise<void> {
    const fault = await this.findProblem().catch(({ message }: Error) => {
      this.markUnusable();
      return message;
    });
    const notice = fault ? `Reports read from the primary, not the replica. ${fault}` : '';
    if (notice !== this.lastWarning) console.warn(notice || 'Reports read from the replica again.');
    this.lastWarning = notice;
  }

  markUnusable(): void {
    this.freshTime = -Infinity;
  }

  private async findProblem(): Promise<string | undefined> {
    const time = performance.now();
    const written = await readWalPosition(this.primary, 'pg_current_wal_flush_lsn()');
    const { identity, bytes } = await readWalPosition(
      this.replica.withOptions({ signal: AbortSignal.timeout(CHECK_TIMEOUT_MS) }).sql,
      'case when pg_is_in_recovery() then pg_last_wal_replay_lsn() end',
    );
    if (bytes === null || identity !== written.identity)
      throw new Error('DATABASE_REPLICA_URL is not a standby of the database in DATABASE_URL.');
    this.samples = [...this.samples, { time, bytes: Number(written.bytes) }].filter(
      (sample) => sample.time >= this.oldestTime,
    );
    this.freshTime = findLast(this.samples, (sample) => sample.bytes <= bytes)?.time ?? -Infinity;
    return this.isUsable ? undefined : 'It is behind.';
  }
}

export async function withReplica(
  primary: ConnectionPool,
  replica: ConnectionPool,
  lagSeconds: number,
): Promise<ConnectionPool> {
  const monitor = new ReplicaMonitor(createDatabase(primary).sql, createDatabase(replica), lagSeconds);
  const stop = new AbortController();
  await monitor.check();
  const watching = (async () => {
    while (await sleep(CHECK_INTERVAL_MS, true, stop).catch(noop)) await monitor.check();
  })();

  const rethrowUnlessFailed = (error: Error & { code?: string }): void => {
    if (error instanceof DatabaseUnavailableError && error.kind === 'down') monitor.markUnusable();
    else if (!RECOVERY_CONFLICT.includes(error.code ?? '')) throw error;
  };

  /**
   * If the first statement fails on the replica, it is retried on the primary. Later ones are not, since they may
   * depend on the session.
   */
  async function tryReplica(options: ConnectOptions): Promise<Connection> {
    let connection = await replica.connect(options).catch(rethrowUnlessFailed);
    if (!connection) return primary.connect(options);
    let mayFailOver = true;
    return {
      async query(text, values) {
        try {
          return await connection?.query(text, values);
        } catch (error) {
          if (!mayFailOver) throw error;
          rethrowUnlessFailed(error as Error);
          connection?.release(true);
          connection = undefined;
          connection = await primary.connect(options);
          if (mayFailOver) return await connection.query(text, values);
          throw error;
        } finally {
          mayFailOver = false;
        }
      },
      async cancel(running) {
        mayFailOver = false;
        await connection?.cancel?.(running);
      },
      release: (isBroken) => connection?.release(isBroken),
    };
  }

  return {
    connect: (options) =>
      options.mayUseReplica && monitor.isUsable ? tryReplica(options) : primary.connect(options),
    poolStats: () => ({ ...primary.poolStats(), usesReplica: monitor.isUsable }),
    async close() {
      stop.abort();
      await watching;
      await Promise.all([primary.close(), replica.close()]);
    },
  };
}
