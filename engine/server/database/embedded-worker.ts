/** PGlite blocks its thread while it works, so it gets one of its own. */
import { readFileSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { type Extension, PGlite } from '@electric-sql/pglite';
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm';
import { packagePath } from '../package-path.ts';
import { prepareFolder } from './embedded-folder.ts';
import { syncFolder, FSYNC_START_PARAMS, fsyncExtension } from './embedded-sync.ts';

export interface EmbeddedOptions {
  folder?: string;
  /** Whether a commit waits for the disk. */
  syncs: boolean;
}
/** Bytes are messages of PostgreSQL's wire protocol. */
export type WorkerRequest = Uint8Array | 'close';
/** `last` is PostgreSQL's fatal error message, after which the thread exits. */
export type WorkerResponse = Uint8Array | { last: string };

const { folder, syncs } = workerData as EmbeddedOptions;
const respond = (message: WorkerResponse): void => parentPort?.postMessage(message);

let fatalMessage = '';
function exitWithError(cause: unknown): never {
  respond({ last: fatalMessage || String(cause) });
  process.exit(1);
}

/**
 * After a panic, PGlite would continue with corrupt memory. Only a restart, which replays the write-ahead log, is safe.
 */
const exitOnAbort: Extension = {
  name: 'exitOnAbort',
  setup: (_, options: object) => Promise.resolve({ emscriptenOpts: { ...options, onAbort: exitWithError } }),
};

/** The build has run initdb already. */
const readEmptyDatabase = (): Blob =>
  new Blob([readFileSync(packagePath('dist/server/empty-database.tar.gz'))], { type: 'application/gzip' });

const isNew = folder === undefined || prepareFolder(folder);
const database = await PGlite.create({
  dataDir: folder,
  loadDataDir: isNew ? readEmptyDatabase() : undefined,
  extensions: { pg_trgm, exitOnAbort, ...(syncs && { fsync: fsyncExtension }) },
  // PGlite hangs when its own stack overflows, so PostgreSQL's limit must be reached first.
  startParams: [...(syncs ? FSYNC_START_PARAMS : PGlite.defaultStartParams), '-c', 'max_stack_depth=500kB'],
  onStderr(line) {
    fatalMessage = /\] (?:PANIC|FATAL): +(.*)/.exec(line)?.[1] ?? fatalMessage;
    return true;
  },
}).catch(exitWithError);
if (folder && isNew && syncs) syncFolder(folder);

async function handleRequest(request: WorkerRequest): Promise<void> {
  if (request === 'close') return database.close().then(() => process.exit());
  const parts: Uint8Array[] = [];
  await database.execProtocolRawStream(request, { onRawData: (bytes) => parts.push(bytes.slice()) });
  respond(Buffer.concat(parts));
}

parentPort?.on('message', (request: WorkerRequest) => void handleRequest(request).catch(exitWithError));
