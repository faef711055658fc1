import type { Plugin } from 'qiping/plugin';
import { correctLoadings, loadingRule, vesselCheckRule } from './loadings.ts';
import { applyVesselInspections, vesselInspectionRule, vesselRule } from './vessels.ts';

export default {
  name: 'vessel',
  requires: ['archive', 'inspection', 'filling'],
  saveRules: {
    vessel: vesselRule,
    vesselInspection: vesselInspectionRule,
    vesselFilling: loadingRule,
    vesselCheck: vesselCheckRule,
  },
  effects: { applyVesselInspections, correctLoadings },
} satisfies Plugin;
