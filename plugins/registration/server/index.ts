import { getOrThrow, type Plugin, type Route } from 'qiping/plugin';
import { followStationDivision } from '../../archive/server/index.ts';
import { amendmentRule, applyAmendments, applyUnaudited } from './amendments.ts';
import { recordImport } from './import-batches.ts';
import { drawSample } from './spot-checks.ts';
import { exemptionRule, vehiclePassRule } from './terms.ts';
import { handOver, transferRule } from './transfers.ts';

/** Whether a station's stop or resume waits for a regulator. */
const stopNeedsAudit: Route = {
  method: 'GET',
  path: '/api/samr/Parameter/GetStopNeedAuditParam',
  access: 'signedIn',
  handle: ({ catalog }) => ({ stopNeedAudit: getOrThrow(catalog.parameters, 'auditStop').value }),
};

export default {
  name: 'registration',
  requires: ['archive'],
  hooks: { station: followStationDivision('vehicle_pass') },
  saveRules: {
    amendment: amendmentRule,
    transfer: transferRule,
    exemption: exemptionRule,
    vehiclePass: vehiclePassRule,
  },
  effects: { applyAmendments, applyUnaudited, handOver, drawSample },
  afterImport: recordImport,
  routes: [stopNeedsAudit],
} satisfies Plugin;
