import { eachDraft, type EntityRow, type Plugin, type SaveRule } from 'qiping/plugin';
import { totalsOnlyKinds } from '../../cockpit/server/index.ts';
import { scanSections } from '../../scan/server/index.ts';
import { rateKeyOf } from '../premium.ts';
import { listCovered, policyRule } from './policies.ts';
import { coverSection } from './scan-section.ts';

const rateRule: SaveRule<EntityRow<'insuranceRate'>> = eachDraft(({ values }) => {
  values.specKey = rateKeyOf(values.spec);
});

export default {
  name: 'insurance',
  requires: ['archive', 'registration', 'scan', 'cockpit'],
  saveRules: { insuranceRate: rateRule, policy: policyRule },
  effects: { listCovered },
  extensions: [scanSections.extend(coverSection), totalsOnlyKinds.extend('insurer')],
} satisfies Plugin;
