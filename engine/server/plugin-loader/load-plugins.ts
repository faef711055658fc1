/** Loads plugins, the package's own and a project's alike, or says what is wrong with one. */
import { resolve } from 'node:path';
import { map, uniqBy } from 'lodash-es';
import { suggest } from '../../schema/load/problem.ts';
import { SetupError } from '../errors.ts';
import type { LoadedPlugin } from '../plugin.ts';
import { assertPathsAreFree } from './path-conflicts.ts';
import { importPlugin } from './import-plugin.ts';
import { validatePlugin } from './validate-plugin.ts';

/** Puts the plugin's file or name before the message of an error that is about it. */
function throwLoadError({ file, name }: Partial<LoadedPlugin>, error: unknown): never {
  const source = file ? `--plugin ${file}` : `The plugin ${name}`;
  throw error instanceof SetupError ? new SetupError(`${source}: ${error.message}`) : error;
}

/** Imports each file once, even if several manifests name it. */
export async function importPlugins(files: string[]): Promise<LoadedPlugin[]> {
  const plugins = [];
  for (const file of uniqBy(files, (each) => resolve(each)))
    plugins.push(await importPlugin(file).catch((error: unknown) => throwLoadError({ file }, error)));
  return plugins;
}

function checkPlugin(plugin: LoadedPlugin, earlier: LoadedPlugin[], all: LoadedPlugin[]): void {
  const { name, file, requires = [] } = plugin;
  // A plugin from a file has been validated on import.
  if (!file) validatePlugin(plugin);
  // It may share its name with one of the package's, since a later release may add any name.
  if (file && earlier.some((other) => other.file && other.name === name))
    throw new SetupError(`Another plugin is called "${name}" too. Give each once, or rename one.`);
  const names = map(all, 'name');
  const missing = requires.find((required) => !names.includes(required));
  if (missing)
    throw new SetupError(
      `It requires the plugin "${missing}", which is not loaded. Add it, or the module that has it, to qiping.json. ${suggest(missing, names)}`,
    );
  assertPathsAreFree(plugin, earlier);
}

/** The plugins as listed, but each after all that it requires. Hooks run in this order. */
function sortByRequires(plugins: LoadedPlugin[]): LoadedPlugin[] {
  const sorted = new Set<LoadedPlugin>();
  const visit = (plugin: LoadedPlugin, requiredBy: LoadedPlugin[]): void => {
    const chain = [...requiredBy, plugin];
    if (requiredBy.includes(plugin))
      throw new SetupError(`Plugins require each other: ${map(chain, 'name').join(' > ')}.`);
    if (sorted.has(plugin)) return;
    for (const other of plugins)
      if (other !== plugin && plugin.requires?.includes(other.name)) visit(other, chain);
    sorted.add(plugin);
  };
  for (const plugin of plugins) visit(plugin, []);
  return [...sorted];
}

/** Checks that the plugins fit together, and returns them in their order. */
export function resolvePlugins(plugins: LoadedPlugin[]): LoadedPlugin[] {
  for (const [index, plugin] of plugins.entries()) {
    try {
      checkPlugin(plugin, plugins.slice(0, index), plugins);
    } catch (error) {
      throwLoadError(plugin, error);
    }
  }
  return sortByRequires(plugins);
}
