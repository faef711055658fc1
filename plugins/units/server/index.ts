import { levelOf } from '../../../engine/schema/region-code.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { selectRecords } from '../../../engine/server/database/records.ts';
import type { SaveRule, ServerPlugin } from '../../../engine/server/plugin.ts';
import { changesAny } from '../../../engine/server/write/draft.ts';
import { creditCode, partyCode, phone, plate, vin, zipCode } from '../identifiers.ts';
import {
  addRelatedDivisions,
  dissolveDivisions,
  divisionRule,
  keepUsedDivisions,
  linkParents,
  renameRegulatorsDivision,
} from './divisions.ts';
import { moveWithStation } from './move-station.ts';
import { keepPartyCodes, moveWithUserUnit } from './user-units.ts';

/** A regulator's level and its place in the tree follow from its division. */
const regulatorRule: SaveRule = async (drafts, { db }) => {
  for (const draft of drafts.filter((each) => changesAny(each, 'divisionCode'))) {
    const { values } = draft;
    const divisionCode = String(values.divisionCode);
    const [division] = await selectRecords<Values>(db, 'division', { divisionCode });
    values.level = levelOf(divisionCode);
    values.divisionName = division?.divisionName ?? values.divisionName ?? divisionCode;
  }
};

export const units: ServerPlugin = {
  saveRules: { division: divisionRule, regulator: regulatorRule },
  checks: { creditCode, partyCode, phone, plate, vin, zipCode },
  effects: {
    addRelatedDivisions,
    dissolveDivisions,
    renameRegulatorsDivision,
    keepUsedDivisions,
    keepPartyCodes,
    moveWithStation,
    moveWithUserUnit,
    linkRegulators: (_, { db }) => linkParents(db, 'regulator'),
  },
};
