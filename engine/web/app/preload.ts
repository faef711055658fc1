/** The shell and the list are loaded on demand, which keeps the login page small. */
import { noop } from 'lodash-es';
import { matchPath } from 'react-router-dom';
import { signedInApi, storedToken } from '../api.ts';
import { prefetchPage } from '../shell/prefetch-page.ts';
import type { AppConfig } from '../app-state.ts';

export const loadShell = (): Promise<typeof import('../shell/Shell.tsx')> => import('../shell/Shell.tsx');

export function preloadShell(): void {
  loadShell().catch(noop);
}

/** Starts loading the code, schema and rows of the page in the URL, in parallel with restoring the session. */
export function preloadInitialPage({ builtIn }: AppConfig): void {
  const routes = Object.values(builtIn).flatMap((plugin) => plugin?.routes ?? []);
  const { pathname, search } = location;
  const id = /^\/(\w+\/\w+)$/.exec(pathname)?.[1];
  if (!id || !storedToken.get() || routes.some(({ path }) => matchPath(path, pathname))) return;
  prefetchPage(signedInApi, id, search);
  preloadShell();
}
