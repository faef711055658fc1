/** Merges the plugins' screens. A duplicate name stops the app, because one of the two could never be shown. */
import { map } from 'lodash-es';
import { firstRepeated } from '../../schema/repeated.ts';
import type { Screen } from './world.ts';

function expectDistinct(what: string, names: string[]): void {
  const repeated = firstRepeated(names);
  if (repeated !== undefined) throw new Error(`Two plugins have the ${what} "${repeated}". Rename one.`);
}

export function collectScreens(screens: Screen[]): Screen[] {
  // The router matches a path without regard to case.
  expectDistinct(
    'path',
    screens.map(({ path }) => path.toLowerCase()),
  );
  return screens;
}

export function collectPageScreens<T>(...ofPlugins: (Record<string, T> | undefined)[]): Record<string, T> {
  const entries = ofPlugins.flatMap((screens = {}) => Object.entries(screens));
  expectDistinct('screen', map(entries, 0));
  return Object.fromEntries(entries);
}
