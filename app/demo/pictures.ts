import { readFile } from 'node:fs/promises';
import { memoize } from 'lodash-es';
import type { FileStore } from '../../engine/server/file-store.ts';
import { packagePath } from '../../engine/server/package-path.ts';

/**
 * Returns a function that stores one of the drawings that stand in for photographs, documents and signatures, and
 * returns its key.
 */
export function createPictureStore(files: FileStore): (name: string) => Promise<string> {
  return memoize(async (name: string) =>
    files.put(await readFile(packagePath('app/demo/pictures', `${name}.png`)), 'png'),
  );
}
