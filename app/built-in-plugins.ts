import { suggest } from '../engine/schema/load/problem.ts';
import type { Plugin } from '../engine/server/plugin.ts';

/** The package's plugins, in the order in which they are registered. A project loads only those that it names. */
const LOADERS: Record<string, () => Promise<{ default: Plugin }>> = {
  login: () => import('../plugins/login/server/index.ts'),
  portal: () => import('../plugins/portal/server/index.ts'),
  partners: () => import('../plugins/partners/server/index.ts'),
  wechat: () => import('../plugins/wechat/server/index.ts'),
  admin: () => import('../plugins/admin/server/index.ts'),
  designer: () => import('../plugins/designer/server/index.ts'),
  china: () => import('../plugins/china/server/index.ts'),
  archive: () => import('../plugins/archive/server/index.ts'),
  filling: () => import('../plugins/filling/server/index.ts'),
  registration: () => import('../plugins/registration/server/index.ts'),
  inspection: () => import('../plugins/inspection/server/index.ts'),
  certificate: () => import('../plugins/certificate/server/index.ts'),
  insurance: () => import('../plugins/insurance/server/index.ts'),
  vessel: () => import('../plugins/vessel/server/index.ts'),
  scan: () => import('../plugins/scan/server/index.ts'),
  complaints: () => import('../plugins/complaints/server/index.ts'),
  supervision: () => import('../plugins/supervision/server/index.ts'),
  warnings: () => import('../plugins/warnings/server/index.ts'),
  sunshine: () => import('../plugins/sunshine/server/index.ts'),
  maps: () => import('../plugins/maps/server/index.ts'),
  risk: () => import('../plugins/risk/server/index.ts'),
  cockpit: () => import('../plugins/cockpit/server/index.ts'),
  jobs: () => import('../plugins/jobs/server/index.ts'),
};

const NAMES = Object.keys(LOADERS);

/** Returns the error and its likely fix if the package has no plugin of this name. */
export function validatePluginName(name: string): string | undefined {
  if (NAMES.includes(name)) return undefined;
  return `Unknown plugin "${name}". ${suggest(name, NAMES)} Name a plugin of your own by its path, such as ./${name}.mjs.`;
}

export function importBuiltInPlugins(names = NAMES): Promise<Plugin[]> {
  const loaders = Object.entries(LOADERS).filter(([name]) => names.includes(name));
  return Promise.all(loaders.map(async ([, load]) => (await load()).default));
}
