import { closeSync, mkdirSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { SetupError } from '../errors.ts';

const { tryLock } = createRequire(import.meta.url)('fs-native-extensions') as {
  tryLock: (fd: number) => boolean;
};

/**
 * Two processes that open the same PGlite folder silently lose rows. This is an operating-system lock, so it is
 * released however the process ends. Returns a function that releases it.
 */
export function lockFolder(folder: string): () => void {
  mkdirSync(folder, { recursive: true });
  const descriptor = openSync(join(folder, 'lock'), 'a+');
  if (tryLock(descriptor)) return () => closeSync(descriptor);
  closeSync(descriptor);
  throw new SetupError(
    `The data folder ${folder} is in use by another qiping process. Stop that one, or give this one another --data.`,
  );
}
