import type { ServerPlugin } from '../../../engine/server/plugin.ts';
import { creditCode, partyCode, phone, plate, vin, zipCode } from '../identifiers.ts';
import { addRelatedDivisions, dissolveDivisions, divisionRule, keepUsedDivisions } from './divisions.ts';

export const china: ServerPlugin = {
  saveRules: { division: divisionRule },
  checks: { creditCode, partyCode, phone, plate, vin, zipCode },
  effects: { addRelatedDivisions, dissolveDivisions, keepUsedDivisions },
};
