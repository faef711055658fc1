/** Sends reports to a streaming replica while it keeps up, and to the primary while it does not. */
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { findLast, noop } from 'lodash-es';
import { Outage } from '../refusal.ts';
import { type Database, rowsOf, type Sql } from './database.ts';
import { type Connection, lendFrom, type Need, type Source } from './lending.ts';

export const LAG_SECONDS = 10;
const LOOK_MS = 1000;
const ANSWER_MS = 3000;

/** The codes with which a standby cancels a statement, or ends its connection, that conflicts with recovery. */
const IN_THE_WAY = ['40001', '40P01'];

interface Position {
  identity: string;
  /** The position in the write-ahead log. Null if the replica is not a standby. */
  bytes: number | null;
}

async function positionOf(db: Sql, ofLog: string): Promise<Position> {
  const [position] = await rowsOf<Position>(
    db,
    sql`
    select system_identifier || current_database() as identity, ${sql.raw(ofLog)} - '0/0' as bytes
    from pg_control_system()`,
  );
  return position as Position;
}

/**
 * Measures the replica's lag by sampling the primary's log position and finding the newest sample that the replica has
 * replayed. The replica's own statistics would not do: they show no lag when it is disconnected, and a growing lag when
 * the primary is idle.
 */
class Lookout {
  private marks: { time: number; bytes: number }[] = [];
  private freshTime = -Infinity;
  private news = '';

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

  async look(): Promise<void> {
    const fault = await this.fault().catch(({ message }: Error) => {
      this.distrust();
      return message;
    });
    const news = fault ? `Reports read from the primary, not the replica. ${fault}` : '';
    if (news !== this.news) console.warn(news || 'Reports read from the replica again.');
    this.news = news;
  }

  distrust(): void {
    this.freshTime = -Infinity;
  }

  private async fault(): Promise<string | undefined> {
    const time = performance.now();
    const written = await positionOf(this.primary, 'pg_current_wal_flush_lsn()');
    const { identity, bytes } = await positionOf(
      this.replica.under({ signal: AbortSignal.timeout(ANSWER_MS) }).sql,
      'case when pg_is_in_recovery() then pg_last_wal_replay_lsn() end',
    );
    if (bytes === null || identity !== written.identity)
      throw new Error('DATABASE_REPLICA_URL is not a standby of the database in DATABASE_URL.');
    this.marks = [...this.marks, { time, bytes: Number(written.bytes) }].filter(
      (mark) => mark.time >= this.oldestTime,
    );
    this.freshTime = findLast(this.marks, (mark) => mark.bytes <= bytes)?.time ?? -Infinity;
    return this.isUsable ? undefined : 'It is behind.';
  }
}

export async function withReplica(primary: Source, replica: Source, lagSeconds: number): Promise<Source> {
  const lookout = new Lookout(lendFrom(primary).sql, lendFrom(replica), lagSeconds);
  const stop = new AbortController();
  await lookout.look();
  const watching = (async () => {
    while (await sleep(LOOK_MS, true, stop).catch(noop)) await lookout.look();
  })();

  const rethrowUnlessFailed = (error: Error & { code?: string }): void => {
    if (error instanceof Outage && error.kind === 'down') lookout.distrust();
    else if (!IN_THE_WAY.includes(error.code ?? '')) throw error;
  };

  /**
   * If the first statement fails on the replica, it is retried on the primary. Later ones are not, since they may
   * depend on the session.
   */
  async function tryReplica(need: Need): Promise<Connection> {
    let held = await replica.connect(need).catch(rethrowUnlessFailed);
    if (!held) return primary.connect(need);
    let mayMove = true;
    return {
      async query(text, values) {
        try {
          return await held?.query(text, values);
        } catch (error) {
          if (!mayMove) throw error;
          rethrowUnlessFailed(error as Error);
          held?.release(true);
          held = undefined;
          held = await primary.connect(need);
          if (mayMove) return await held.query(text, values);
          throw error;
        } finally {
          mayMove = false;
        }
      },
      async cancel(running) {
        mayMove = false;
        await held?.cancel?.(running);
      },
      release: (isSpoilt) => held?.release(isSpoilt),
    };
  }

  return {
    connect: (need) => (need.mayLag && lookout.isUsable ? tryReplica(need) : primary.connect(need)),
    load: () => ({ ...primary.load(), usesReplica: lookout.isUsable }),
    async close() {
      stop.abort();
      await watching;
      await Promise.all([primary.close(), replica.close()]);
    },
  };
}
