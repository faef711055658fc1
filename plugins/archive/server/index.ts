import type { Route } from '../../../engine/server/http/call.ts';
import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { lineUpValves, markBlacklisted, ofCylinder, valveRule } from './attachments.ts';
import { recordChanges } from './changes.ts';
import { cylinderRule } from './cylinder-rule.ts';
import { issueBarcodes } from './issue-barcodes.ts';
import { redateCylinders, rerateCylinders, serviceRuleRule, specRule } from './rule-book-changes.ts';

/** Where the publicity link leads until a region sets `publicitySite` to a site of its own. */
const publicity: Route = {
  method: 'GET',
  path: '/q/:city/:barcode',
  access: 'public',
  handle({ reply, segments: { barcode = '' } }) {
    return reply.redirect(
      `/PublicSearch?${new URLSearchParams({ Barcode: barcode, Open: 'view' }).toString()}`,
    );
  },
};

export const archive: ServerPlugin = {
  saveRules: {
    cylinder: cylinderRule,
    serviceRule: serviceRuleRule,
    spec: specRule,
    ofCylinder,
    valve: valveRule,
  },
  effects: { redateCylinders, rerateCylinders, recordChanges, markBlacklisted, lineUpValves },
  issuers: { barcode: issueBarcodes },
  routes: [publicity],
};
