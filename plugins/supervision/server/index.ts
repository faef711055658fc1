import { msg, type Plugin } from 'qiping/plugin';
import { annualAuditRule } from './annual-audits.ts';
import { checklistRule } from './checklists.ts';
import { checkRule } from './checks.ts';
import { depositRule, keepRefund, recordReversal } from './deposits.ts';
import { feedbackRoutes, feedbackRule } from './feedback.ts';
import { assignToStations, countTasks, projectRule, taskRule } from './projects.ts';
import { openSelfInspections, selfInspectionRule } from './self-inspections.ts';

export default {
  name: 'supervision',
  requires: ['login', 'archive', 'filling'],
  routes: feedbackRoutes,
  saveRules: {
    checklist: checklistRule,
    supervisionCheck: checkRule,
    selfInspection: selfInspectionRule,
    annualAudit: annualAuditRule,
    superviseProject: projectRule,
    superviseTask: taskRule,
    deposit: depositRule,
    feedback: feedbackRule,
  },
  effects: {
    countTasks,
    keepRefund,
    recordReversal,
    assignToStations,
    openSelfInspections: async (_, context) => void (await openSelfInspections(context)),
  },
  jobs: {
    // Not only at midnight: the server may have been down then, and stations are added at any time.
    selfInspections: {
      title: '开启本期自查',
      schedule: '*/10 * * * *',
      run: async (context) => msg('新开了 {count} 项自查', { count: await openSelfInspections(context) }),
    },
  },
} satisfies Plugin;

// For the plugins that require this one.
export { checkNewDeadline, hasDeadlineInput } from './deadlines.ts';
