import { randomUUID } from 'node:crypto';
import { open, opendir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { makeFolder, writeFileAtomically } from '../atomic-write.ts';
import type { StorageBackend } from '../file-store.ts';

/** A newer temporary file may still be in use by another process. */
const ABANDONED_MS = 24 * 3_600_000;

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

/** Removes the temporary files that killed processes left behind. */
async function removeAbandonedFiles(temporaryFolder: string): Promise<void> {
  for (const name of (await readdir(temporaryFolder).catch(ignoreMissing)) ?? []) {
    const stats = await stat(join(temporaryFolder, name)).catch(ignoreMissing);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS)
      await rm(join(temporaryFolder, name), { force: true });
  }
}

export async function openFolderBackend(folder: string): Promise<StorageBackend> {
  const temporaryFolder = join(folder, '.drafts');
  await removeAbandonedFiles(temporaryFolder);
  return {
    location: folder,
    async write(key, { stream }) {
      await makeFolder(folder);
      await makeFolder(temporaryFolder);
      await writeFileAtomically(join(folder, key), join(temporaryFolder, randomUUID()), stream);
    },
    async read(key) {
      const handle = await open(join(folder, key)).catch(ignoreMissing);
      return handle && { size: (await handle.stat()).size, stream: handle.createReadStream() };
    },
    has: (key) => stat(join(folder, key)).catch(ignoreMissing).then(Boolean),
    remove: (key) => rm(join(folder, key), { force: true }),
    async *names() {
      for await (const entry of (await opendir(folder).catch(ignoreMissing)) ?? [])
        if (!entry.isDirectory()) yield entry.name;
    },
  };
}
