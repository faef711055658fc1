/** Merges the plugins' screens. A duplicate name stops the app, because one of the two could never be shown. */
import { map } from 'lodash-es';
import { firstDuplicate } from '../../schema/first-duplicate.ts';
import type { Screen } from '../app-state.ts';

function assertUnique(what: string, names: string[]): void {
  const repeated = firstDuplicate(names);
  if (repeated !== undefined) throw new Error(`Two plugins have the ${what} "${repeated}". Rename one.`);
}

export function collectScreens(screens: Screen[]): Screen[] {
  // The router matches a path without regard to case.
  assertUnique(
    'path',
    screens.map(({ path }) => path.toLowerCase()),
  );
  return screens;
}

export function collectPageScreens<T>(...byPlugin: (Record<string, T> | undefined)[]): Record<string, T> {
  const entries = byPlugin.flatMap((screens = {}) => Object.entries(screens));
  assertUnique('screen', map(entries, 0));
  return Object.fromEntries(entries);
}
