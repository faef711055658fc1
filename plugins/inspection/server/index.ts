import type { Plugin } from 'qiping/plugin';
import { cylinderValidRoute } from './cylinder-valid.ts';
import { applyInspections, applyRecorded, redoInspections } from './effects.ts';
import { inspectionRule } from './inspection-rule.ts';
import { fileUnderReports } from './signatures-and-reports.ts';
import { lineUpValves } from './valves.ts';

export default {
  name: 'inspection',
  requires: ['archive'],
  saveRules: { inspection: inspectionRule },
  effects: { applyInspections, applyRecorded, redoInspections, fileUnderReports, lineUpValves },
  routes: [cylinderValidRoute],
} satisfies Plugin;

// For the plugins that require this one.
export { loadApprovalValidator } from './approval.ts';
