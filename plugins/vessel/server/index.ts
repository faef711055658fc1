import type { Plugin } from 'qiping/plugin';
import { correctLoadings, loadingRule, vesselCheckRule, vesselLicenceRule } from './loadings.ts';
import {
  applyVesselInspections,
  followUserUnitDivision,
  vesselInspectionRule,
  vesselRule,
} from './vessels.ts';

export default {
  name: 'vessel',
  requires: ['archive', 'registration', 'inspection', 'filling'],
  hooks: { department: followUserUnitDivision },
  saveRules: {
    vessel: vesselRule,
    vesselInspection: vesselInspectionRule,
    vesselFilling: loadingRule,
    vesselCheck: vesselCheckRule,
    vesselLicence: vesselLicenceRule,
  },
  effects: { applyVesselInspections, correctLoadings },
} satisfies Plugin;
