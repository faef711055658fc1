import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

/** A new file name is durable only once its folder is synced. Windows cannot sync a folder. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}

export async function makeFolder(folder: string): Promise<void> {
  if (await mkdir(folder, { recursive: true })) await syncFolder(dirname(folder));
}

/** Writes and syncs `temporaryPath`, then renames it to `path`. Both must be on the same file system. */
export async function writeFileAtomically(
  path: string,
  temporaryPath: string,
  content: AsyncIterable<Uint8Array>,
  mode?: number,
): Promise<void> {
  const handle = await open(temporaryPath, 'wx', mode);
  try {
    await writeFile(handle, content)
      .then(() => handle.sync())
      .finally(() => handle.close());
    await rename(temporaryPath, path);
  } catch (error) {
    await rm(temporaryPath, { force: true });
    throw error;
  }
  await syncFolder(dirname(path));
}
