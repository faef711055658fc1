import {
  changesAny,
  type Effect,
  type EntityRow,
  levelOf,
  type SaveRule,
  selectRecords,
  sql,
} from 'qiping/plugin';
import { linkParents } from '../../china/server/index.ts';

/** A regulator's level and its place in the tree follow from its division. */
export const regulatorRule: SaveRule = async (drafts, { db }) => {
  for (const draft of drafts.filter((each) => changesAny(each, 'divisionCode'))) {
    const { values } = draft;
    const divisionCode = String(values.divisionCode);
    const [division] = await selectRecords<EntityRow<'division'>>(db, 'division', { divisionCode });
    values.level = levelOf(divisionCode);
    values.divisionName = division?.divisionName ?? values.divisionName ?? divisionCode;
  }
};

export const renameRegulatorsDivision: Effect = async (rows, { db }) => {
  for (const { divisionCode, divisionName } of rows)
    await sql`update regulator set division_name = ${divisionName} where division_code = ${divisionCode}`.execute(
      db,
    );
};

export const linkRegulators: Effect = (_, { db }) => linkParents(db, 'regulator');
