import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { entryRoutes } from './entries.ts';
import { partnerKey, partnerRows, partnerRule, PARTNERS } from './partners.ts';
import { redirectRoutes } from './redirects.ts';

export const partners: ServerPlugin = {
  stores: { partners: partnerRows },
  saveRules: { partner: partnerRule },
  effects: { partnerKey },
  routes: [...entryRoutes, ...redirectRoutes],
  configurationTables: [PARTNERS],
};
