import type { Readable } from 'node:stream';
import type { FileStore } from '../file-store.ts';
import { withTemporaryFile } from '../files/temporary-file.ts';

/** Stores content under a random key, so that it can be removed without affecting an identical file. */
export function storeJobFile(
  files: FileStore,
  content: Readable | Buffer[],
  extension: string,
): Promise<string> {
  return withTemporaryFile(content, (path) => files.putFile(path, extension));
}
