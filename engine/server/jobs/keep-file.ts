import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { FileStore } from '../file-store.ts';

/** Stores content under a key of its own, which can be removed without taking anybody else's file. */
export async function keepFile(
  files: FileStore,
  content: Readable | Buffer[],
  extension: string,
): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'qiping-'));
  try {
    await writeFile(join(folder, 'file'), content);
    return await files.putFile(join(folder, 'file'), extension);
  } finally {
    await rm(folder, { recursive: true });
  }
}
