import { randomUUID } from 'node:crypto';
import { open, opendir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Shelf } from './shelf.ts';
import { makeFolder, writeWhole } from './write-whole.ts';

/** A newer temporary file may still be in use by another process. */
const ABANDONED_MS = 24 * 3_600_000;

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

/** Removes the temporary files that killed processes left behind. */
async function sweep(drafts: string): Promise<void> {
  for (const name of (await readdir(drafts).catch(unlessMissing)) ?? []) {
    const draft = await stat(join(drafts, name)).catch(unlessMissing);
    if (draft && Date.now() - draft.mtimeMs > ABANDONED_MS) await rm(join(drafts, name), { force: true });
  }
}

export async function openFolderShelf(folder: string): Promise<Shelf> {
  const drafts = join(folder, '.drafts');
  await sweep(drafts);
  return {
    place: folder,
    async write(key, { stream }) {
      await makeFolder(folder);
      await makeFolder(drafts);
      await writeWhole(join(folder, key), join(drafts, randomUUID()), stream);
    },
    async read(key) {
      const handle = await open(join(folder, key)).catch(unlessMissing);
      return handle && { size: (await handle.stat()).size, stream: handle.createReadStream() };
    },
    has: (key) => stat(join(folder, key)).catch(unlessMissing).then(Boolean),
    remove: (key) => rm(join(folder, key), { force: true }),
    async *names() {
      for await (const entry of (await opendir(folder).catch(unlessMissing)) ?? [])
        if (!entry.isDirectory()) yield entry.name;
    },
  };
}
