import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { columnConfigs } from './column-configs.ts';
import { features, featuresRoute } from './features.ts';
import { hostRoutes, hostRule } from './hosts.ts';
import { menu, menuRule } from './menu.ts';
import { parameterRule, parameters } from './parameters.ts';
import { rolePermissionRoute, roleRule, roles } from './roles.ts';

export const admin: ServerPlugin = {
  stores: { features, menu, columnConfigs, parameters, roles },
  saveRules: { menu: menuRule, parameter: parameterRule, role: roleRule, host: hostRule },
  routes: [featuresRoute, rolePermissionRoute, ...hostRoutes],
  configurationTables: ['division'],
};
