import { closeSync, mkdirSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { SetupError } from '../refusal.ts';

const { tryLock } = createRequire(import.meta.url)('fs-native-extensions') as {
  tryLock: (fd: number) => boolean;
};

/**
 * Two processes that open one PGlite folder lose rows without a word. The operating system holds this lock,
 * so that it ends with the process, however that ends. Returns the function that releases it.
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
