/** What both databases share: connections are lent statement by statement, on the borrower's terms. */
import { Kysely, PostgresDialect, type PostgresPoolClient } from 'kysely';
import { phrase } from '../../schema/phrase.ts';
import { Refusal } from '../refusal.ts';
import type { Database, Load, Sql, Terms } from './database.ts';
import type { Lane } from './lanes.ts';
import { kindOf, laneOf } from './statement-kind.ts';

export interface Connection {
  query(text: string, values: unknown[]): Promise<unknown>;
  /** Stops the running statement. Once it has settled, the next one is safe from it. */
  cancel?(running: Promise<unknown>): Promise<void>;
  release(isSpoilt?: boolean): void;
}

export interface Need extends Pick<Terms, 'signal' | 'patience'> {
  lane?: Lane;
  mayLag?: boolean;
}

export interface Source extends Pick<Database, 'isEmbedded' | 'close'> {
  load: () => Load;
  connect(need: Need): Promise<Connection>;
}

const tooSlow = (seconds: number): Refusal =>
  new Refusal(
    'queryTimeout',
    phrase('查询超过 {seconds} 秒仍未完成，已停止。请缩小时间范围或增加筛选条件后再试', { seconds }),
  );

async function run(
  connection: Connection,
  text: string,
  values: unknown[],
  { signal, seconds }: Terms,
): Promise<unknown> {
  signal?.throwIfAborted();
  const running = connection.query(text, values);
  if (!connection.cancel || !(signal || seconds)) return running;
  let stopped: { reason: unknown; settled?: Promise<void> } | undefined;
  const stop = (reason: unknown): unknown => (stopped ??= { reason, settled: connection.cancel?.(running) });
  const onAbort = (): unknown => stop(signal?.reason);
  signal?.addEventListener('abort', onAbort);
  const timer = seconds ? setTimeout(() => stop(tooSlow(seconds)), seconds * 1000) : undefined;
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
function under(source: Source, terms: Terms, work: { hasWritten: boolean }): Database {
  // The connection is taken at the first statement, which says what it is for.
  const lease = (isSession: boolean): PostgresPoolClient => {
    let connection: Connection | undefined;
    let isLong = isSession;
    const query = async (text: string, values: unknown[]): Promise<unknown> => {
      const kind = kindOf(text);
      work.hasWritten ||= kind === 'write' || kind === 'transaction';
      isLong ||= kind === 'long';
      const isSpared =
        kind === 'ending' || terms.spares === 'all' || (terms.spares === 'writes' && work.hasWritten);
      const { signal, seconds } = isSpared ? ({} as Terms) : terms;
      connection ??= await source.connect({
        signal,
        patience: terms.patience,
        lane: laneOf(isSession ? 'long' : kind, terms),
        mayLag: terms.isReport && (kind === 'read' || kind === 'long'),
      });
      return run(connection, text, values, { signal, seconds: isLong ? undefined : seconds });
    };
    return { query, release: (isSpoilt?: boolean) => connection?.release(isSpoilt) } as PostgresPoolClient;
  };
  const open = (isSession: boolean): Sql =>
    new Kysely({
      dialect: new PostgresDialect({
        pool: { connect: () => Promise.resolve(lease(isSession)), end: () => source.close() },
      }),
    });
  const sql = open(false);
  return {
    sql,
    isEmbedded: source.isEmbedded,
    inSession: (session) => (source.isEmbedded ? session(sql) : open(true).connection().execute(session)),
    under: (more) => under(source, { ...terms, ...more }, terms.spares ? work : { hasWritten: false }),
    load: source.load,
    close: () => source.close(),
  };
}

/** Without terms nothing is limited, and nothing waits in a lane. */
export function lendFrom(source: Source): Database {
  const plain = under({ ...source, connect: () => source.connect({}) }, {}, { hasWritten: false });
  return { ...plain, under: (terms) => under(source, terms, { hasWritten: false }) };
}
