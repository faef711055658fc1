/** Collects what the plugins register, so that the engine finds each part by its name. */
import { compact, map } from 'lodash-es';
import { firstDuplicate } from '../schema/first-duplicate.ts';
import type { RegistryNames } from '../schema/model.ts';
import { SetupError } from './errors.ts';
import type { EntityHooks } from './hooks.ts';
import type { LoadedPlugin, Plugin, PluginRegistry } from './plugin.ts';

type NamedKind = 'saveRules' | 'issuers' | 'effects' | 'checks' | 'identityRules' | 'stores' | 'jobs';
type PartOf<K extends NamedKind> = NonNullable<Plugin[K]>[string];

/** Schemas refer to a registration by name alone, so a duplicate would silently replace the first. */
function assertDistinct(kind: string, names: string[]): string[] {
  const repeated = firstDuplicate(names);
  if (repeated === undefined) return names;
  throw new SetupError(`Two plugins have "${repeated}" among their ${kind}. Rename one.`);
}

function referencesOf({
  name,
  file = name,
  routes = [],
  hooks = {},
}: LoadedPlugin): RegistryNames['references'] {
  const pages = routes.flatMap(({ access }, index) =>
    typeof access === 'object' ? { name: access.page, pointer: `/routes/${index}/access/page` } : [],
  );
  const entities = Object.keys(hooks).map((entity) => ({ name: entity, pointer: `/hooks/${entity}` }));
  return [
    ...pages.map((page) => ({ ...page, kind: 'page' as const, file })),
    ...entities.map((entity) => ({ ...entity, kind: 'entity' as const, file })),
  ];
}

export function createRegistry(plugins: LoadedPlugin[]): PluginRegistry {
  const collect = <K extends NamedKind>(kind: K): Map<string, PartOf<K>> => {
    const parts = plugins.flatMap((plugin) => Object.entries(plugin[kind] ?? {}) as [string, PartOf<K>][]);
    assertDistinct(kind, map(parts, 0));
    return new Map(parts);
  };
  const namesOf = (kind: 'screens' | 'cells' | 'inputs'): string[] =>
    assertDistinct(
      kind,
      plugins.flatMap((plugin) => plugin[kind] ?? []),
    );
  const [findCaller, second] = compact(map(plugins, 'findCaller'));
  if (second) throw new SetupError('Two plugins give findCaller. Keep one.');
  const routes = plugins.flatMap(({ name, routes: own = [] }) =>
    own.map((route) => ({ ...route, plugin: name })),
  );
  const saveRules = collect('saveRules');
  const issuers = collect('issuers');
  const effects = collect('effects');
  const checks = collect('checks');
  const identityRules = collect('identityRules');
  const stores = collect('stores');
  const names = {
    saveRules: [...saveRules.keys()],
    issuers: [...issuers.keys()],
    effects: [...effects.keys()],
    checks: [...checks.keys()],
    identityRules: [...identityRules.keys()],
    stores: [...stores.keys()],
    screens: namesOf('screens'),
    cells: namesOf('cells'),
    inputs: namesOf('inputs'),
    references: plugins.flatMap(referencesOf),
    paths: routes.map(({ path }) => path),
  };
  return {
    plugins,
    names,
    authenticators: compact([...map(plugins, 'recognize'), ...map(plugins, 'authenticate')]),
    findCaller,
    routes,
    hooks: plugins.flatMap(({ name, hooks = {} }) =>
      Object.entries(hooks as Record<string, EntityHooks>).map(([entity, own]) => ({
        plugin: name,
        entity,
        hooks: own,
      })),
    ),
    saveRules,
    issuers,
    effects,
    checks,
    identityRules,
    importHooks: plugins.flatMap((plugin) => plugin.afterImport ?? []),
    restoreHooks: plugins.flatMap((plugin) => plugin.restoreHooks ?? []),
    extensions: plugins.flatMap((plugin) => plugin.extensions ?? []),
    stores,
    jobs: collect('jobs'),
    configurationTables: plugins.flatMap((plugin) => plugin.configurationTables ?? []),
    secretColumns: plugins.flatMap((plugin) => plugin.secretColumns ?? []),
  };
}
