import { type Plugin, settings } from 'qiping/plugin';
import { hostRule } from './hosts.ts';
import { featuresRoute, rolePermissionRoute } from './routes.ts';

export default {
  name: 'admin',
  requires: ['login'],
  stores: settings.stores,
  saveRules: { ...settings.saveRules, host: hostRule },
  routes: [featuresRoute, rolePermissionRoute],
} satisfies Plugin;
