import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const root = dirname(createRequire(import.meta.url).resolve('qiping/package.json'));

/** A file that ships with the package, whether this code runs from its source or from dist/. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}
