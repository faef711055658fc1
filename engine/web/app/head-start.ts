/** The table's code is twice the size of everything else, so it is loaded only where a table is shown or soon will be. */
import { noop } from 'lodash-es';
import { matchPath } from 'react-router-dom';
import { signedInApi, storedToken } from '../api.ts';
import { preparePage } from '../shell/prepare-page.ts';
import type { Assembly } from './world.ts';

export const loadShell = (): Promise<typeof import('../shell/Shell.tsx')> => import('../shell/Shell.tsx');

export function preloadShell(): void {
  loadShell().catch(noop);
}

/** A link to a page needs its code, its schema and its rows. None of them has to wait until the session is known. */
export function headStart({ screens }: Assembly): void {
  const { pathname, search } = location;
  const id = /^\/(\w+\/\w+)$/.exec(pathname)?.[1];
  if (!id || !storedToken.get() || screens.some(({ path }) => matchPath(path, pathname))) return;
  preparePage(signedInApi, id, search);
  preloadShell();
}
