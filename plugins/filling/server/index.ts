import type { Plugin } from 'qiping/plugin';
import { followStationDivision } from '../../archive/server/move-station.ts';
import { DESK_SCREEN } from '../protocol.ts';
import { checkRule, settleChecks } from './checks.ts';
import { placedRule, unionMemberRule } from './control-rules.ts';
import { fillingRule, settleFillings } from './fillings.ts';
import { lastFillingRoute } from './last-filling.ts';
import { logLockChange } from './locks.ts';
import { deskRoutes, deviceRoutes } from './routes.ts';
import { issueStationToken, reviewRestoredTokens } from './station-tokens.ts';

export default {
  name: 'filling',
  requires: ['archive', 'registration', 'inspection'],
  routes: [...deviceRoutes, ...deskRoutes, lastFillingRoute],
  hooks: { station: followStationDivision('lock_rule', 'filling_limit') },
  saveRules: {
    filling: fillingRule,
    fillingCheck: checkRule,
    placedRule,
    unionMember: unionMemberRule,
  },
  effects: { settleFillings, settleChecks, logLockChange, issueStationToken },
  restoreHooks: [reviewRestoredTokens],
  screens: [DESK_SCREEN],
} satisfies Plugin;
