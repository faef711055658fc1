import type { Plugin } from 'qiping/plugin';
import { correctLoadings, loadingRule, vesselCheckRule, vesselLicenceRule } from './loadings.ts';
import { applyVesselInspections, vesselInspectionRule, vesselRule } from './vessels.ts';

export default {
  name: 'vessel',
  requires: ['archive', 'registration', 'inspection', 'filling'],
  saveRules: {
    vessel: vesselRule,
    vesselInspection: vesselInspectionRule,
    vesselFilling: loadingRule,
    vesselCheck: vesselCheckRule,
    vesselLicence: vesselLicenceRule,
  },
  effects: { applyVesselInspections, correctLoadings },
} satisfies Plugin;
