/** Save rules for what regulators set: lock rules, frequency limits and unions. */
import { compact, reject } from 'lodash-es';
import {
  canManageRegion,
  type EntityRow,
  lineageOf,
  msg,
  queryRows,
  type SaveRule,
  selectRecords,
  sql,
} from 'qiping/plugin';

/** A rule for one station is stored under that station's division. `subject` is the key that keeps rules unique. */
export const placedRule: SaveRule = async (drafts, { db }) => {
  for (const { values, problems } of drafts) {
    const [station] = values.stationId
      ? await selectRecords<EntityRow<'station'>>(db, 'station', { id: values.stationId })
      : [];
    if (station && !lineageOf(station.divisionCode).includes(String(values.divisionCode)))
      problems.push({ field: 'stationId', message: msg('不在所选的地区内') });
    values.divisionCode = station?.divisionCode ?? values.divisionCode;
    values.subject = compact([station ? `station ${station.id}` : values.divisionCode, values.category]).join(
      ' ',
    );
  }
};

/** A new member may fill the other members' cylinders, so the regulator who adds it must have all of them in scope. */
export const unionMemberRule: SaveRule = async (drafts, { db, caller }) => {
  for (const { values, problems } of reject(drafts, 'before')) {
    const members = await queryRows<Pick<EntityRow<'station'>, 'divisionCode'>>(
      db,
      sql`
      select division_code as "divisionCode" from union_member join station on station.id = station_id
      where union_name = ${values.unionName} and state = 'active'`,
    );
    if (!members.every(({ divisionCode }) => canManageRegion(caller, divisionCode)))
      problems.push({
        field: 'unionName',
        message: msg('这个联盟有其他地区的成员，须由上级监管单位添加'),
      });
  }
};
