import type { Plugin } from 'qiping/plugin';
import { parseBarcode } from '../label.ts';
import { auditAutomatically } from './automatic-audit.ts';
import { bindingRule } from './bindings.ts';
import { markBlacklisted, ofCylinder } from './blacklist.ts';
import { recordChanges } from './changes.ts';
import { cylinderRule } from './cylinder-rule.ts';
import { issueBarcodes } from './issue-barcodes.ts';
import { licensedMediaRule } from './licensed-media-rule.ts';
import { cylinderLookupRoutes } from './lookup-routes.ts';
import { moveWithStation } from './move-station.ts';
import { queryModesRoute } from './query-modes.ts';
import { linkRegulators, regulatorRule, renameRegulatorsDivision } from './regulators.ts';
import { repeatRule, validateRepeatRule } from './repeat-rule.ts';
import { redateCylinders, rerateCylinders, specRule } from './rule-book-changes.ts';
import { secondClientIdleLimit, secondClientLogin } from './second-client.ts';
import { unitSignIn, userRegulatorRoute } from './sign-in.ts';
import { recordEveryStep, keepStep } from './steps.ts';
import { savePartyCodes, moveWithUserUnit } from './user-units.ts';

export default {
  name: 'archive',
  requires: ['china', 'login'],
  extensions: [unitSignIn, secondClientIdleLimit],
  routes: [...cylinderLookupRoutes, queryModesRoute, userRegulatorRoute, secondClientLogin],
  saveRules: {
    cylinder: cylinderRule,
    spec: specRule,
    ofCylinder,
    regulator: regulatorRule,
    binding: bindingRule,
    licensedMedia: licensedMediaRule,
    repeatRule: validateRepeatRule,
  },
  effects: {
    redateCylinders,
    rerateCylinders,
    recordChanges,
    markBlacklisted,
    savePartyCodes,
    keepStep,
    recordEveryStep,
    linkRegulators,
    renameRegulatorsDivision,
    moveWithStation,
    moveWithUserUnit,
    auditAutomatically,
  },
  checks: { barcode: (text, catalog) => ({ value: parseBarcode(text, catalog) }) },
  identityRules: { repeatRule },
  issuers: { barcode: issueBarcodes },
} satisfies Plugin;

// For the plugins that require this one.
export { ofCylinder } from './blacklist.ts';
export { createChangeDescriber, updateDerivedCylinderFields } from './changes.ts';
export {
  licensedMediaRule,
  listMediumNames,
  loadMediumNames,
  MEDIA_SQL,
  type Medium,
} from './licensed-media-rule.ts';
export {
  AUTOMATIC_AUDITOR,
  cylinderConflict,
  findCylindersInScope,
  getDivisionParameter,
  notInArchiveMessage,
  resolveDraftCylinders,
  validateCylinderStatus,
} from './lookup.ts';
export { followStationDivision } from './move-station.ts';
export { type CylinderKind, findCylinderKind, loadRuleBook, SPECS_SQL } from './rule-book.ts';
export { allocateSerials } from './serials.ts';
export { identifyUserUnits, resolveUserUnit } from './user-units.ts';
