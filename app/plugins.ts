/** Imports the plugins that a project names, and makes its registry of them. */
import { partition, uniq } from 'lodash-es';
import { SetupError } from '../engine/server/errors.ts';
import { isPath } from '../engine/server/modules.ts';
import { importPlugins, resolvePlugins } from '../engine/server/plugin-loader/load-plugins.ts';
import { createRegistry } from '../engine/server/plugin-registry.ts';
import type { PluginRegistry } from '../engine/server/plugin.ts';
import { importBuiltInPlugins, validatePluginName } from './built-in-plugins.ts';
import { applyLocale } from './locale.ts';
import { GAS_PLATFORM, modulesOf, type Project, type ProjectSources } from './project.ts';

/** The plugins that the project and its modules name: the package's by name, and the others by path. */
export function listPlugins(sources: ProjectSources): { names: string[]; paths: string[] } {
  const named = [...modulesOf(sources), sources.project].flatMap((source) => source?.plugins ?? []);
  const [paths, names] = partition(uniq(named), isPath);
  const problem = names.map(validatePluginName).find(Boolean);
  if (problem) throw new SetupError(problem);
  return { names, paths };
}

/** The registry of the project's plugins, and of those in these further files. */
export async function loadRegistry(
  files: string[],
  sources: ProjectSources & { project?: Project } = {},
): Promise<PluginRegistry> {
  const { names, paths } = listPlugins(sources);
  applyLocale((sources.project ?? GAS_PLATFORM).timeZone, modulesOf(sources));
  const builtIn = await importBuiltInPlugins(names);
  return createRegistry(resolvePlugins([...builtIn, ...(await importPlugins([...paths, ...files]))]));
}
