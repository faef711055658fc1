import type { Plugin } from 'qiping/plugin';
import { creditCode, partyCode, phone, plate, vin, zipCode } from '../identifiers.ts';
import { addRelatedDivisions, dissolveDivisions, divisionRule, keepUsedDivisions } from './divisions.ts';

export default {
  name: 'china',
  saveRules: { division: divisionRule },
  checks: { creditCode, partyCode, phone, plate, vin, zipCode },
  effects: { addRelatedDivisions, dissolveDivisions, keepUsedDivisions },
} satisfies Plugin;
