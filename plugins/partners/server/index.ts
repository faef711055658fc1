import type { Plugin } from 'qiping/plugin';
import { entryRoutes } from './entries.ts';
import { partnerKey, partnerRows, partnerRule, PARTNERS } from './partners.ts';
import { redirectRoutes } from './redirects.ts';
import { endRestoredTickets } from './restore.ts';

export default {
  name: 'partners',
  requires: ['login', 'portal'],
  stores: { partners: partnerRows },
  saveRules: { partner: partnerRule },
  effects: { partnerKey },
  routes: [...entryRoutes, ...redirectRoutes],
  configurationTables: [PARTNERS],
  restoreHooks: [endRestoredTickets],
  secretColumns: [{ table: PARTNERS, column: 'key', namedBy: ['division_code', 'code'] }],
} satisfies Plugin;
