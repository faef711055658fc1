/** Makes PGlite's commits durable. By default it turns fsync off, and its file system does not implement it. */
import { closeSync, fsyncSync, openSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Extension, PGlite } from '@electric-sql/pglite';

/** Selects fsync, because PGlite's fdatasync does nothing and cannot be replaced. */
export const FSYNC_START_PARAMS = [
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...['-c', 'wal_sync_method=fsync'],
];

interface Stream {
  nfd: number;
  node: { isFolder: boolean };
}

interface Emscripten {
  NODEFS: { stream_ops: { fsync?(stream: Stream): number }; tryFSOperation(operation: () => void): void };
}

/** Windows cannot sync a folder. */
const canSync = (isFolder: boolean): boolean => !isFolder || process.platform !== 'win32';

function addFsync({ NODEFS }: Emscripten): void {
  NODEFS.stream_ops.fsync = ({ nfd, node }) => {
    if (canSync(node.isFolder)) NODEFS.tryFSOperation(() => fsyncSync(nfd));
    return 0;
  };
}

export const fsyncExtension: Extension = {
  name: 'fsync',
  setup: (_, options: { preRun?: unknown[] }) =>
    Promise.resolve({ emscriptenOpts: { ...options, preRun: [...(options.preRun ?? []), addFsync] } }),
};

/** Syncs a new database, whose initial files PGlite copies in without going through PostgreSQL. */
export function syncFolder(folder: string): void {
  const inside = readdirSync(folder, { recursive: true, withFileTypes: true }).map(
    (entry) => [join(entry.parentPath, entry.name), entry.isDirectory()] as const,
  );
  for (const [path, isFolder] of [...inside, [folder, true], [dirname(folder), true]] as const) {
    if (!canSync(isFolder)) continue;
    const descriptor = openSync(path, isFolder ? 'r' : 'r+');
    fsyncSync(descriptor);
    closeSync(descriptor);
  }
}
