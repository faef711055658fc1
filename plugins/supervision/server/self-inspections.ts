/** A self-inspection's row is created on the first day of its period, so that a missed one is visible. */
import { compact, filter, map, sortBy } from 'lodash-es';
import { dayOf } from '../../../engine/schema/calendar.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { atomically } from '../../../engine/server/audit-log.ts';
import { takeTurn } from '../../../engine/server/database/database.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { eachDraft, type SaveRule } from '../../../engine/server/plugin.ts';
import { addRows, storedWith } from '../../../engine/server/write/revise.ts';
import { appliesTo } from '../checklist.ts';
import { FREQUENCIES, type Frequency, periodOf } from '../period.ts';
import { takeAnswers } from './checklists.ts';

/**
 * Among the checklists that apply, prefers the most specific division, then a matching station type, then the newest.
 */
function checklistFor(station: Row, checklists: Row[]): Row | undefined {
  return sortBy(
    checklists.filter((checklist) => appliesTo(checklist, station)),
    ['divisionCode', ({ stationType }) => stationType !== null, 'id'],
  ).at(-1);
}

async function lacking(context: Context, frequency: Frequency, stations: Row[]): Promise<Values[]> {
  const period = periodOf(frequency, dayOf(context.now));
  const checklists = filter(await storedWith(context, 'checklist', 'purpose', [frequency]), {
    state: 'enabled',
  });
  const begun = await storedWith(context, 'selfInspection', 'periodStart', [period.periodStart]);
  const served = new Set(map(filter(begun, { frequency }), 'stationId'));
  return compact(
    stations.map((station) => {
      const checklist = !served.has(station.id) && checklistFor(station, checklists);
      return (
        checklist && {
          ...period,
          frequency,
          stationId: station.id,
          checklistId: checklist.id,
          checklistName: checklist.name,
          items: checklist.items,
        }
      );
    }),
  );
}

/**
 * Creates the current periods' missing self-inspections, and returns how many. A period that passed while the server
 * was down is never opened, because nobody could have reported in it.
 */
export function openSelfInspections(outer: Context): Promise<number> {
  return atomically(outer, async (context) => {
    await takeTurn(context.db, 'self_inspection');
    const stations = await storedWith(context, 'station', 'isValid', [true]);
    const rows = [];
    for (const frequency of FREQUENCIES) rows.push(...(await lacking(context, frequency, stations)));
    return (await addRows(context, 'selfInspection', rows)).length;
  });
}

export const selfInspectionRule: SaveRule = eachDraft((draft) => {
  if (draft.values.state !== 'done') return;
  const { values, problems } = draft;
  const count = takeAnswers(draft);
  if (count > 0) problems.push({ field: 'items', message: phrase('还有 {count} 项没有结果', { count }) });
  if (values.failedItems && !values.remedy)
    problems.push({ field: 'remedy', message: phrase('有不符合项时必须填写') });
});
