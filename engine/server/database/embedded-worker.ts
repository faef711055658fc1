/** PGlite blocks its thread while it works, so it gets one of its own. */
import { parentPort, workerData } from 'node:worker_threads';
import { type Extension, PGlite } from '@electric-sql/pglite';
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm';
import { prepareFolder } from './embedded-folder.ts';
import { syncFolder, SYNCING_PARAMS, syncing } from './embedded-sync.ts';

export interface Place {
  folder?: string;
  /** Whether a commit waits for the disk. */
  syncs: boolean;
}
/** Bytes are messages of PostgreSQL's wire protocol. */
export type Order = Uint8Array | 'close';
/** `last` is PostgreSQL's fatal error message, after which the thread exits. */
export type Answer = Uint8Array | { last: string };

const { folder, syncs } = workerData as Place;
const answer = (message: Answer): void => parentPort?.postMessage(message);

let complaint = '';
function die(cause: unknown): never {
  answer({ last: complaint || String(cause) });
  process.exit(1);
}

/**
 * After a panic, PGlite would continue with corrupt memory. Only a restart, which replays the write-ahead log, is safe.
 */
const dying: Extension = {
  name: 'dying',
  setup: (_, options: object) => Promise.resolve({ emscriptenOpts: { ...options, onAbort: die } }),
};

const isNew = folder !== undefined && prepareFolder(folder);
const database = await PGlite.create({
  dataDir: folder,
  extensions: { pg_trgm, dying, ...(syncs && { syncing }) },
  // PGlite hangs when its own stack overflows, so PostgreSQL's limit must be reached first.
  startParams: [...(syncs ? SYNCING_PARAMS : PGlite.defaultStartParams), '-c', 'max_stack_depth=500kB'],
  onStderr(line) {
    complaint = /\] (?:PANIC|FATAL): +(.*)/.exec(line)?.[1] ?? complaint;
    return true;
  },
}).catch(die);
if (isNew && syncs) syncFolder(folder);

async function carryOut(order: Order): Promise<void> {
  if (order === 'close') return database.close().then(() => process.exit());
  const parts: Uint8Array[] = [];
  await database.execProtocolRawStream(order, { onRawData: (bytes) => parts.push(bytes.slice()) });
  answer(Buffer.concat(parts));
}

parentPort?.on('message', (order: Order) => void carryOut(order).catch(die));
