/** PGlite blocks its thread while it works, so it gets one of its own. */
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm';
import { PARSERS } from './parsers.ts';

export type Order = { sql: string; parameters: unknown[] } | 'close';
export type Answer = { rows: unknown[] } | { error: { message: string; code?: string } };

const database = await PGlite.create({
  dataDir: workerData as string | undefined,
  extensions: { pg_trgm },
  parsers: PARSERS,
});

async function carryOut(order: Order): Promise<unknown[]> {
  if (order === 'close') return database.close().then(() => []);
  // Like pg, a statement without parameters may be a whole script.
  if (order.parameters.length === 0) return (await database.exec(order.sql)).at(-1)?.rows ?? [];
  return (await database.query(order.sql, order.parameters)).rows;
}

const answer = (message: Answer): void => parentPort?.postMessage(message);

parentPort?.on('message', (order: Order) => {
  carryOut(order).then(
    (rows) => answer({ rows }),
    ({ message, code }: Error & { code?: string }) => answer({ error: { message, code } }),
  );
});
