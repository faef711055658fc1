import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { sql } from 'kysely';
import pLimit from 'p-limit';
import { packagePath } from '../package-path.ts';
import type { Database } from './database.ts';
import type { Answer, Order } from './embedded-worker.ts';
import { placeIn } from './lanes.ts';
import { lendFrom, type Source } from './lending.ts';

const VACUUM_EVERY_MS = 3_600_000;

/** PGlite has one connection. This lends it to one borrower at a time. */
function sourceOf(worker: Worker): Source {
  const turns = pLimit(1);
  const ask = async (order: Order): Promise<{ rows: unknown[] }> => {
    worker.postMessage(order);
    const [answer] = (await once(worker, 'message')) as [Answer];
    if ('error' in answer) throw Object.assign(new Error(), answer.error);
    return answer;
  };
  const query = (text: string, parameters: unknown[]): Promise<unknown> => ask({ sql: text, parameters });
  return {
    isEmbedded: true,
    connect: async ({ signal }) => ({ query, release: await placeIn(turns, { signal }) }),
    load: () => ({ busy: turns.activeCount, idle: 1 - turns.activeCount, waiting: turns.pendingCount }),
    async close() {
      await placeIn(turns, {});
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
  const database = lendFrom(sourceOf(worker));
  // PGlite has no autovacuum.
  const vacuum = setInterval(
    () => void sql`vacuum analyze`.execute(database.sql).catch(console.error),
    VACUUM_EVERY_MS,
  );
  return {
    ...database,
    close() {
      clearInterval(vacuum);
      return database.close();
    },
  };
}
