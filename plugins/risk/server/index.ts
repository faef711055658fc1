import { forReport, type Plugin } from 'qiping/plugin';
import { RISK_PAGE, RISK_SCREEN } from '../protocol.ts';
import { baseMapFrameRoute } from './base-map.ts';
import { handleRiskMap } from './stations.ts';

export default {
  name: 'risk',
  requires: ['archive', 'maps', 'china'],
  routes: [
    {
      method: 'GET',
      path: '/api/risk/stations',
      access: { page: RISK_PAGE },
      handle: (context) => handleRiskMap(forReport(context)),
    },
    baseMapFrameRoute,
  ],
  screens: [RISK_SCREEN],
} satisfies Plugin;
