import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';

/** Writes the content to a temporary file, which is removed when `work` has ended. */
export async function withTemporaryFile<T>(
  content: Readable | Buffer[],
  work: (path: string) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'qiping-'));
  try {
    await writeFile(join(folder, 'file'), content);
    return await work(join(folder, 'file'));
  } finally {
    await rm(folder, { recursive: true });
  }
}
