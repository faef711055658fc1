import { compact, groupBy, map, mapValues } from 'lodash-es';
import { firstDuplicate } from '../../schema/first-duplicate.ts';
import type { WebPlugin } from '../web-plugin.ts';

function assertUnique(what: string, names: string[]): void {
  const repeated = firstDuplicate(names);
  if (repeated !== undefined) throw new Error(`Two plugins have the ${what} "${repeated}". Rename one.`);
}

/** Merges the plugins into one. A duplicate path or screen is an error, because one of the two could never be shown. */
export function combinePlugins(plugins: WebPlugin[]): Required<WebPlugin> {
  const routes = plugins.flatMap((plugin) => plugin.routes ?? []);
  const screens = plugins.flatMap((plugin) => Object.entries(plugin.screens ?? {}));
  const slots = plugins.flatMap((plugin) => Object.entries(plugin.slots ?? {}));
  // The router matches a path without regard to case.
  assertUnique(
    'path',
    routes.map(({ path }) => path.toLowerCase()),
  );
  assertUnique('screen', map(screens, 0));
  return {
    routes,
    screens: Object.fromEntries(screens),
    slots: mapValues(groupBy(slots, 0), (entries) => entries.flatMap(([, components]) => components)),
    async afterSignIn() {
      for (const run of compact(map(plugins, 'afterSignIn'))) await run();
    },
  };
}
