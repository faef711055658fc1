/** Rules for rows with an expiry day: white list entries, agreements and licences. */
import { compact, find, map, without } from 'lodash-es';
import { dayOf, shiftDay } from '../../../engine/schema/calendar.ts';
import type { Json } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { eachDraft, type SaveRule } from '../../../engine/server/plugin.ts';
import { type Draft, entersState, faultInDay, type Writing } from '../../../engine/server/write/draft.ts';
import { storedWith } from '../../../engine/server/write/revise.ts';
import { APPROVAL, STATUS } from '../../archive/codes.ts';
import { cylindersOf, faultInStanding, parameterIn } from '../../archive/server/lookup.ts';

function checkExpiry(writing: Writing, { values, problems }: Draft, division: Json | undefined): void {
  const [today, days] = [dayOf(writing.now), Number(parameterIn(writing, division, 'whiteListDays'))];
  const latest = shiftDay(today, { days });
  if (String(values.expiry) < today) problems.push({ field: 'expiry', message: phrase('不能早于今天') });
  if (String(values.expiry) > latest)
    problems.push({
      field: 'expiry',
      message: phrase('最长 {days} 天，即不能晚于 {latest}', { days, latest }),
    });
}

const liveAmong = (drafts: Draft[]): Draft[] =>
  drafts.filter((draft) => entersState(draft, APPROVAL.pending, APPROVAL.approved));

export const exemptionRule: SaveRule = async (drafts, writing) => {
  for (const [draft, cylinder] of await cylindersOf(liveAmong(drafts), writing)) {
    checkExpiry(writing, draft, cylinder.divisionCode);
    // The rule `scrapped` can be lifted for a service life that has run out, never for a cylinder that was condemned.
    draft.problems.push(
      ...compact([faultInStanding(writing, cylinder, without(Object.values(STATUS), STATUS.scrapped))]),
    );
  }
};

export const vehiclePassRule: SaveRule = async (drafts, writing) => {
  const stations = await storedWith(writing, 'station', 'id', map(drafts, 'values.stationId'));
  for (const draft of liveAmong(drafts)) {
    const { values } = draft;
    values.divisionCode = find(stations, { id: Number(values.stationId) })?.divisionCode;
    checkExpiry(writing, draft, values.divisionCode);
  }
};

export const termRule: SaveRule = eachDraft(({ values, problems }, writing) => {
  problems.push(...compact([faultInDay(writing, values, 'signDate')]));
  if (String(values.expiry) < String(values.signDate))
    problems.push({ field: 'expiry', message: phrase('不能早于 {day}', { day: String(values.signDate) }) });
});
