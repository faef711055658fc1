import { type Plugin, searchPatterns } from 'qiping/plugin';
import { creditCode, partyCode, phone, plate, vin, zipCode } from '../identifiers.ts';
import { addRelatedDivisions, dissolveDivisions, divisionRule, keepUsedDivisions } from './divisions.ts';
import { hostHooks, hostRoutes } from './hosts.ts';
import { initialsPattern } from './pinyin-initials.ts';

export default {
  name: 'china',
  routes: hostRoutes,
  hooks: { host: hostHooks },
  saveRules: { division: divisionRule },
  checks: { creditCode, partyCode, phone, plate, vin, zipCode },
  effects: { addRelatedDivisions, dissolveDivisions, keepUsedDivisions },
  extensions: [searchPatterns.extend(initialsPattern)],
} satisfies Plugin;

// For the plugins that require this one.
export { linkParents } from './divisions.ts';
