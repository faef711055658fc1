import { columnConfigs } from './column-configs.ts';
import { features } from './features.ts';
import { menu, menuRule } from './menu.ts';
import { modules } from './modules.ts';
import { parameterRule, parameters } from './parameters.ts';
import { roleRule, roles } from './roles.ts';

/** The row stores and save rules through which administrators edit switches, menus, columns, parameters and roles. */
export const settings = {
  stores: { features, modules, menu, columnConfigs, parameters, roles },
  saveRules: { menu: menuRule, parameter: parameterRule, role: roleRule },
};
