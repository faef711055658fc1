import { some } from 'lodash-es';
import type { Runtime } from '../../engine/server/runtime.ts';
import type * as China from './china/index.ts';

/** Imports the demo of the module china, if the project has that module. */
export async function loadChinaDemo({ modules }: Runtime): Promise<typeof China | undefined> {
  return some(modules, { name: 'china' }) ? import('./china/index.ts') : undefined;
}
