import type { Plugin } from 'qiping/plugin';
import { DESK_SCREEN } from '../protocol.ts';
import { checkRule, settleChecks } from './checks.ts';
import { placedRule, unionMemberRule } from './control-rules.ts';
import { fillingRule, settleFillings } from './fillings.ts';
import { lastFillingRoute } from './last-filling.ts';
import { licensedMediaRule } from './licensed-media-rule.ts';
import { logLockChange } from './locks.ts';
import { deskRoutes, deviceRoutes } from './routes.ts';
import { issueStationToken, reviewRestoredTokens } from './station-tokens.ts';

export default {
  name: 'filling',
  routes: [...deviceRoutes, ...deskRoutes, lastFillingRoute],
  saveRules: {
    filling: fillingRule,
    fillingCheck: checkRule,
    licensedMedia: licensedMediaRule,
    placedRule,
    unionMember: unionMemberRule,
  },
  effects: { settleFillings, settleChecks, logLockChange, issueStationToken },
  restoreHooks: [reviewRestoredTokens],
  screens: [DESK_SCREEN],
} satisfies Plugin;
