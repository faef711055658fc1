/** A regulator's check of a station. */
import { compact } from 'lodash-es';
import { dayOf } from '../../../engine/schema/calendar.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { SaveRule } from '../../../engine/server/plugin.ts';
import { type Draft, faultInDay, touches, type Writing } from '../../../engine/server/write/draft.ts';
import { storedWith } from '../../../engine/server/write/revise.ts';
import { drawSerials } from '../../units/server/serials.ts';
import { appliesTo } from '../checklist.ts';
import { takeAnswers } from './checklists.ts';
import { asksForDeadline, checkNewDeadline } from './deadlines.ts';

export const CHECK = { checking: 0, checked: 1, rectifying: 2, rectified: 3 };

/** The check gets its own copy of the checklist, so that no later edit changes what was asked. */
async function begin(writing: Writing, { values, problems }: Draft): Promise<void> {
  const [checklist] = await storedWith(writing, 'checklist', 'id', [values.checklistId]);
  const [station] = await storedWith(writing, 'station', 'id', [values.stationId]);
  if (!checklist || !station) return;
  if (checklist.purpose !== 'supervision' || checklist.state !== 'enabled')
    problems.push({ field: 'checklistId', message: phrase('不是启用中的监督检查表') });
  else if (!appliesTo(checklist, station))
    problems.push({ field: 'checklistId', message: phrase('不适用于该单位的地区或站点类型') });
  problems.push(...compact([faultInDay(writing, values, 'checkDate')]));
  const series = `JC${dayOf(writing.now).slice(0, 4)}`;
  values.checkDate ??= dayOf(writing.now);
  values.inspectors ??= writing.caller.name;
  Object.assign(values, {
    checkNo: series + String((await drawSerials(writing.db, series, 1))[0]).padStart(6, '0'),
    divisionCode: station.divisionCode,
    checklistName: checklist.name,
    items: checklist.items,
    openCount: checklist.itemCount,
  });
}

export const checkRule: SaveRule = async (drafts, writing) => {
  for (const draft of drafts) {
    const { values, before } = draft;
    if (!before) await begin(writing, draft);
    else if (touches(draft, 'items')) values.openCount = takeAnswers(draft);
    if (asksForDeadline(writing)) checkNewDeadline(writing, draft);
    // Lateness is stored, so that the new deadline of a returned report does not make a late one look timely.
    if (values.remedyTime && touches(draft, 'remedyTime') && dayOf(writing.now) > String(values.deadline))
      values.wasLate = true;
  }
};
