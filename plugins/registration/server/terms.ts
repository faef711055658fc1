/** Rules for the entries of white lists, which last only for a term. */
import { compact, find, map, without } from 'lodash-es';
import {
  dayOf,
  type Draft,
  entersState,
  findStoredRows,
  type Json,
  msg,
  type SaveRule,
  shiftDay,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL, STATUS } from '../../archive/index.ts';
import {
  getDivisionParameter,
  resolveDraftCylinders,
  validateCylinderStatus,
} from '../../archive/server/index.ts';

function checkExpiry(context: WriteContext, { values, problems }: Draft, division: Json | undefined): void {
  const [today, days] = [
    dayOf(context.now),
    Number(getDivisionParameter(context, division, 'whiteListDays')),
  ];
  const latest = shiftDay(today, { days });
  if (String(values.expiry) < today) problems.push({ field: 'expiry', message: msg('不能早于今天') });
  if (String(values.expiry) > latest)
    problems.push({
      field: 'expiry',
      message: msg('最长 {days} 天，即不能晚于 {latest}', { days, latest }),
    });
}

const filterActive = (drafts: Draft[]): Draft[] =>
  drafts.filter((draft) => entersState(draft, APPROVAL.pending, APPROVAL.approved));

export const exemptionRule: SaveRule = async (drafts, context) => {
  for (const [draft, cylinder] of await resolveDraftCylinders(filterActive(drafts), context)) {
    checkExpiry(context, draft, cylinder.divisionCode);
    // The rule `scrapped` can be lifted for a service life that has run out, never for a cylinder that was condemned.
    draft.problems.push(
      ...compact([
        validateCylinderStatus(context, cylinder, without(Object.values(STATUS), STATUS.scrapped)),
      ]),
    );
  }
};

export const vehiclePassRule: SaveRule = async (drafts, context) => {
  const stations = await findStoredRows(
    withoutScope(context, "the station's division sets the term"),
    'station',
    'id',
    map(drafts, 'values.stationId'),
  );
  for (const draft of filterActive(drafts)) {
    const { values } = draft;
    values.divisionCode = find(stations, { id: Number(values.stationId) })?.divisionCode;
    checkExpiry(context, draft, values.divisionCode);
  }
};
