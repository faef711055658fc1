import { eachDraft, type SaveRule, type ServerPlugin } from '../../../engine/server/plugin.ts';
import { totalsOnlyKinds } from '../../cockpit/server/access.ts';
import { scanSections } from '../../scan/server/extension-points.ts';
import { rateKeyOf } from '../premium.ts';
import { listCovered, policyRule } from './policies.ts';
import { coverSection } from './scan-section.ts';

const rateRule: SaveRule = eachDraft(({ values }) => {
  values.specKey = rateKeyOf(values.spec as string | null);
});

export const insurance: ServerPlugin = {
  saveRules: { insuranceRate: rateRule, policy: policyRule },
  effects: { listCovered },
  extensions: [scanSections.extend(coverSection), totalsOnlyKinds.extend('insurer')],
};
