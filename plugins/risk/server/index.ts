import { forReport } from '../../../engine/server/runtime.ts';
import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { RISK_SCREEN } from '../protocol.ts';
import { baseMapFrameRoute } from './base-map.ts';
import { handleRiskMap } from './stations.ts';

export const risk: ServerPlugin = {
  routes: [
    {
      method: 'GET',
      path: '/api/risk/stations',
      access: 'signedIn',
      handle: (context) => handleRiskMap(forReport(context)),
    },
    baseMapFrameRoute,
  ],
  screens: [RISK_SCREEN],
};
