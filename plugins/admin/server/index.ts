import type { Plugin } from 'qiping/plugin';
import { columnConfigs } from './column-configs.ts';
import { features, featuresRoute } from './features.ts';
import { hostRule } from './hosts.ts';
import { menu, menuRule } from './menu.ts';
import { parameterRule, parameters } from './parameters.ts';
import { rolePermissionRoute, roleRule, roles } from './roles.ts';

export default {
  name: 'admin',
  stores: { features, menu, columnConfigs, parameters, roles },
  saveRules: { menu: menuRule, parameter: parameterRule, role: roleRule, host: hostRule },
  routes: [featuresRoute, rolePermissionRoute],
} satisfies Plugin;
