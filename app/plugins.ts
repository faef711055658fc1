/** Finds the plugins that a project names, and makes its registry of them. */
import { map, partition, uniq } from 'lodash-es';
import { suggest } from '../engine/schema/load/problem.ts';
import { SetupError } from '../engine/server/errors.ts';
import { isPath } from '../engine/server/modules.ts';
import { importPlugins, resolvePlugins } from '../engine/server/plugin-loader/load-plugins.ts';
import { type Plugin, type PluginRegistry } from '../engine/server/plugin.ts';
import admin from '../plugins/admin/server/index.ts';
import archive from '../plugins/archive/server/index.ts';
import certificate from '../plugins/certificate/server/index.ts';
import cockpit from '../plugins/cockpit/server/index.ts';
import complaints from '../plugins/complaints/server/index.ts';
import designer from '../plugins/designer/server/index.ts';
import filling from '../plugins/filling/server/index.ts';
import inspection from '../plugins/inspection/server/index.ts';
import insurance from '../plugins/insurance/server/index.ts';
import jobs from '../plugins/jobs/server/index.ts';
import login from '../plugins/login/server/index.ts';
import maps from '../plugins/maps/server/index.ts';
import partners from '../plugins/partners/server/index.ts';
import registration from '../plugins/registration/server/index.ts';
import risk from '../plugins/risk/server/index.ts';
import scan from '../plugins/scan/server/index.ts';
import sunshine from '../plugins/sunshine/server/index.ts';
import supervision from '../plugins/supervision/server/index.ts';
import china from '../plugins/china/server/index.ts';
import vessel from '../plugins/vessel/server/index.ts';
import warnings from '../plugins/warnings/server/index.ts';
import wechat from '../plugins/wechat/server/index.ts';
import { modulesOf } from './project.ts';
import { createRegistry } from '../engine/server/plugin-registry.ts';

type PluginSources = Parameters<typeof modulesOf>[0];

export const BUILT_IN_PLUGINS: Plugin[] = [
  login,
  partners,
  wechat,
  admin,
  designer,
  china,
  archive,
  filling,
  registration,
  inspection,
  certificate,
  insurance,
  vessel,
  scan,
  complaints,
  supervision,
  warnings,
  sunshine,
  maps,
  risk,
  cockpit,
  jobs,
];

/** The package's plugins, and the paths of the others, that the project and its modules name. */
function pluginsNamedBy(sources: PluginSources): { builtIn: Plugin[]; paths: string[] } {
  const named = [...modulesOf(sources), sources.project].flatMap((source) => source?.plugins ?? []);
  const [paths, names] = partition(uniq(named), isPath);
  const known = map(BUILT_IN_PLUGINS, 'name');
  const unknown = names.find((name) => !known.includes(name));
  if (unknown)
    throw new SetupError(
      `Unknown plugin "${unknown}". ${suggest(unknown, known)} Name a plugin of your own by its path, such as ./${unknown}.mjs.`,
    );
  return { builtIn: BUILT_IN_PLUGINS.filter(({ name }) => names.includes(name)), paths };
}

/** The registry of the project's plugins, and of those in these further files. */
export async function loadRegistry(files: string[], sources: PluginSources = {}): Promise<PluginRegistry> {
  const { builtIn, paths } = pluginsNamedBy(sources);
  return createRegistry(resolvePlugins([...builtIn, ...(await importPlugins([...paths, ...files]))]));
}

/** The registry of the project's built-in plugins alone, for code that cannot wait for an import. */
export function builtInRegistry(sources: PluginSources = {}): PluginRegistry {
  return createRegistry(resolvePlugins(pluginsNamedBy(sources).builtIn));
}
