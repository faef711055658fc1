/** Every built-in plugin is imported once here, so that a test can load schemas without awaiting anything. */
import { loadSchemas as load } from '../../app/assemble.ts';
import { importBuiltInPlugins } from '../../app/built-in-plugins.ts';
import { listPlugins } from '../../app/plugins.ts';
import { resolvePlugins } from '../../engine/server/plugin-loader/load-plugins.ts';
import { createRegistry } from '../../engine/server/plugin-registry.ts';

export const BUILT_IN_PLUGINS = await importBuiltInPlugins();

export function builtInRegistry(sources = {}) {
  const { names } = listPlugins(sources);
  return createRegistry(resolvePlugins(BUILT_IN_PLUGINS.filter(({ name }) => names.includes(name))));
}

export const loadSchemas = (setup, drafts) => load({ registry: builtInRegistry(setup), ...setup }, drafts);
