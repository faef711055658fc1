/** A self-inspection's row is created on the first day of its period, so that a missed one is visible. */
import { compact, filter, map, sortBy } from 'lodash-es';
import {
  acquireAdvisoryLock,
  type Context,
  dayOf,
  eachDraft,
  type EntityRow,
  findStoredRows,
  insertUnchecked,
  msg,
  runInTransaction,
  type SaveRule,
  type Values,
  withoutScope,
} from 'qiping/plugin';
import { appliesTo } from '../checklist.ts';
import { FREQUENCIES, type Frequency, periodOf } from '../period.ts';
import { applyAnswers } from './checklists.ts';

/**
 * Among the checklists that apply, prefers the most specific division, then a matching station type, then the newest.
 */
function selectChecklist(station: EntityRow, checklists: EntityRow[]): EntityRow | undefined {
  return sortBy(
    checklists.filter((checklist) => appliesTo(checklist, station)),
    ['divisionCode', ({ stationType }) => stationType !== null, 'id'],
  ).at(-1);
}

async function buildMissingInspections(
  context: Context,
  frequency: Frequency,
  stations: EntityRow[],
): Promise<Values[]> {
  const period = periodOf(frequency, dayOf(context.now));
  const checklists = filter(
    await findStoredRows(
      withoutScope(context, 'a checklist may belong to a higher bureau'),
      'checklist',
      'purpose',
      [frequency],
    ),
    {
      state: 'enabled',
    },
  );
  const existing = await findStoredRows(
    withoutScope(context, 'the job covers every station'),
    'selfInspection',
    'periodStart',
    [period.periodStart],
  );
  const openedStationIds = new Set(map(filter(existing, { frequency }), 'stationId'));
  return compact(
    stations.map((station) => {
      const checklist = !openedStationIds.has(station.id) && selectChecklist(station, checklists);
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
  return runInTransaction(outer, async (context) => {
    await acquireAdvisoryLock(context.db, 'self_inspection');
    const stations = await findStoredRows(
      withoutScope(context, 'the job covers every station'),
      'station',
      'isValid',
      [true],
    );
    const rows = [];
    for (const frequency of FREQUENCIES)
      rows.push(...(await buildMissingInspections(context, frequency, stations)));
    return (await insertUnchecked(context, 'selfInspection', rows)).length;
  });
}

export const selfInspectionRule: SaveRule = eachDraft((draft) => {
  if (draft.values.state !== 'done') return;
  const { values, problems } = draft;
  const count = applyAnswers(draft);
  if (count > 0) problems.push({ field: 'items', message: msg('还有 {count} 项没有结果', { count }) });
  if (values.failedItems && !values.remedy)
    problems.push({ field: 'remedy', message: msg('有不符合项时必须填写') });
});
