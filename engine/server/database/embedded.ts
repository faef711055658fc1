import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient, sql } from 'kysely';
import { packagePath } from '../package-path.ts';
import type { Database, Sql } from './database.ts';
import type { Answer, Order } from './embedded-worker.ts';

const VACUUM_EVERY_MS = 3_600_000;

/** PGlite has one connection. This lends it to one borrower at a time, in the shape of a pg pool. */
function poolOf(worker: Worker): PostgresPool {
  let lastTurn = Promise.resolve();
  const waitForTurn = async (): Promise<() => void> => {
    const previous = lastTurn;
    let release = (): void => undefined;
    lastTurn = new Promise((resolve) => (release = resolve));
    await previous;
    return release;
  };
  const ask = async (order: Order): Promise<{ rows: unknown[] }> => {
    worker.postMessage(order);
    const [answer] = (await once(worker, 'message')) as [Answer];
    if ('error' in answer) throw Object.assign(new Error(), answer.error);
    return answer;
  };
  const query = (text: string, parameters: unknown[]): Promise<{ rows: unknown[] }> =>
    ask({ sql: text, parameters });
  return {
    connect: async () => ({ query, release: await waitForTurn() }) as PostgresPoolClient,
    async end() {
      await waitForTurn();
      await ask('close');
      await worker.terminate();
    },
  };
}

/** PostgreSQL inside this process, in `folder` or, without one, in memory. The caller holds the folder's lock. */
export function openEmbedded(folder?: string): Database {
  const worker = new Worker(packagePath('dist/server/embedded-worker.js'), {
    workerData: folder,
    execArgv: [],
  });
  const pool = poolOf(worker);
  const db: Sql = new Kysely({ dialect: new PostgresDialect({ pool }) });
  // PGlite has no autovacuum.
  const vacuum = setInterval(
    () => void sql`vacuum analyze`.execute(db).catch(console.error),
    VACUUM_EVERY_MS,
  );
  return {
    sql: db,
    inSession: (work) => work(db),
    close() {
      clearInterval(vacuum);
      return pool.end();
    },
  };
}
