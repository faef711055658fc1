import { forReport } from '../../../engine/server/platform.ts';
import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { RISK_SCREEN } from '../protocol.ts';
import { baseMapFrame } from './base-map.ts';
import { answerRiskMap } from './stations.ts';

export const risk: ServerPlugin = {
  routes: [
    {
      method: 'GET',
      path: '/api/risk/stations',
      access: 'signedIn',
      handle: (call) => answerRiskMap(forReport(call)),
    },
    baseMapFrame,
  ],
  screens: [RISK_SCREEN],
};
