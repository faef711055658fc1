import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { parseBarcode } from '../label.ts';
import { lineUpValves, markBlacklisted, ofCylinder, valveRule } from './blacklist-and-valves.ts';
import { auditAutomatically } from './automatic-audit.ts';
import { recordChanges } from './changes.ts';
import { cylinderRule } from './cylinder-rule.ts';
import { issueBarcodes } from './issue-barcodes.ts';
import { cylinderLookupRoutes } from './lookup-routes.ts';
import { queryModesRoute } from './query-modes.ts';
import { repeatRule, validateRepeatRule } from './repeat-rule.ts';
import { redateCylinders, rerateCylinders, validateServiceRule, specRule } from './rule-book-changes.ts';

export const archive: ServerPlugin = {
  routes: [...cylinderLookupRoutes, queryModesRoute],
  saveRules: {
    cylinder: cylinderRule,
    serviceRule: validateServiceRule,
    spec: specRule,
    ofCylinder,
    valve: valveRule,
    repeatRule: validateRepeatRule,
  },
  effects: {
    redateCylinders,
    rerateCylinders,
    recordChanges,
    markBlacklisted,
    lineUpValves,
    auditAutomatically,
  },
  checks: { barcode: (text, catalog) => ({ value: parseBarcode(text, catalog) }) },
  identityRules: { repeatRule },
  issuers: { barcode: issueBarcodes },
};
