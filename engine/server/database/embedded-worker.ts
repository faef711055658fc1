/** PGlite blocks its thread while it works, so it gets one of its own. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { type Extension, PGlite } from '@electric-sql/pglite';
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm';
import { syncFolder, SYNCING_PARAMS, syncing } from './embedded-sync.ts';
import { PARSERS } from './parsers.ts';

export interface Place {
  folder?: string;
  /** Whether a commit waits for the disk. */
  syncs: boolean;
}
export type Order = { sql: string; parameters: unknown[] } | 'close';
/** `last` is what PostgreSQL said before it gave up. The thread ends with it. */
export type Answer = { rows: unknown[] } | { error: { message: string; code?: string } } | { last: string };

const { folder, syncs } = workerData as Place;
const answer = (message: Answer): void => parentPort?.postMessage(message);

let complaint = '';
function die(cause: unknown): never {
  answer({ last: complaint || String(cause) });
  process.exit(1);
}

/** After a panic PGlite would go on from broken memory. Only a new start, which replays the log, is safe. */
const dying: Extension = {
  name: 'dying',
  setup: (_, options: object) => Promise.resolve({ emscriptenOpts: { ...options, onAbort: die } }),
};

const isNew = folder !== undefined && !existsSync(join(folder, 'PG_VERSION'));
const database = await PGlite.create({
  dataDir: folder,
  extensions: { pg_trgm, dying, ...(syncs && { syncing }) },
  startParams: syncs ? SYNCING_PARAMS : undefined,
  parsers: PARSERS,
  onStderr(line) {
    complaint = /\] (?:PANIC|FATAL): +(.*)/.exec(line)?.[1] ?? complaint;
    return true;
  },
}).catch(die);
if (isNew && syncs) syncFolder(folder);

async function carryOut(order: Order): Promise<unknown[]> {
  if (order === 'close') return database.close().then(() => []);
  // Like pg, a statement without parameters may be a whole script.
  if (order.parameters.length === 0) return (await database.exec(order.sql)).at(-1)?.rows ?? [];
  return (await database.query(order.sql, order.parameters)).rows;
}

parentPort?.on('message', (order: Order) => {
  carryOut(order).then(
    (rows) => answer({ rows }),
    ({ message, code }: Error & { code?: string }) => answer({ error: { message, code } }),
  );
});
