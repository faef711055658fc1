import type { Plugin } from 'qiping/plugin';
import { followStationDivision } from '../../archive/server/index.ts';
import { DESK_SCREEN } from '../protocol.ts';
import { checkRule, settleChecks } from './checks.ts';
import { placedRule, unionMemberRule } from './control-rules.ts';
import { fillingRule, settleFillings } from './fillings.ts';
import { fitToDispatch } from './fit-to-dispatch.ts';
import { lastFillingRoute } from './last-filling.ts';
import { logLockChange } from './locks.ts';
import { deskRoutes, deviceRoutes } from './routes.ts';
import { issueStationToken, reviewRestoredTokens } from './station-tokens.ts';

export default {
  name: 'filling',
  requires: ['china', 'archive', 'registration', 'inspection', 'login'],
  routes: [...deviceRoutes, ...deskRoutes, lastFillingRoute],
  hooks: { station: followStationDivision('lock_rule', 'filling_limit') },
  saveRules: {
    filling: fillingRule,
    fillingCheck: checkRule,
    fitToDispatch,
    placedRule,
    unionMember: unionMemberRule,
  },
  effects: { settleFillings, settleChecks, logLockChange, issueStationToken },
  restoreHooks: [reviewRestoredTokens],
  screens: [DESK_SCREEN],
} satisfies Plugin;

// For the plugins that require this one.
export { recordTimeOf } from './affected-ranges.ts';
export type { PastState } from './facts-sql.ts';
export { Facts } from './facts.ts';
export { rejectVoidedRecords, validateRecordTimes, validateWeights, warnOfVerdicts } from './records.ts';
