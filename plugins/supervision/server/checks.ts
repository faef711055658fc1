/** A regulator's check of a station. */
import {
  changesAny,
  dayOf,
  type Draft,
  findStoredRows,
  msg,
  type SaveRule,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { appliesTo } from '../checklist.ts';
import { applyAnswers } from './checklists.ts';
import { hasDeadlineInput, checkNewDeadline } from './deadlines.ts';

export const CHECK_STATE = { checking: 0, checked: 1, rectifying: 2, rectified: 3 };

/** The check gets its own copy of the checklist, so that no later edit changes what was asked. */
async function initializeCheck(context: WriteContext, { values, problems }: Draft): Promise<void> {
  const [checklist] = await findStoredRows(
    withoutScope(context, 'a checklist may belong to a higher bureau'),
    'checklist',
    'id',
    [values.checklistId],
  );
  const [station] = await findStoredRows(
    withoutScope(context, "the check takes its station's details"),
    'station',
    'id',
    [values.stationId],
  );
  if (!checklist || !station) return;
  if (checklist.purpose !== 'supervision' || checklist.state !== 'enabled')
    problems.push({ field: 'checklistId', message: msg('不是启用中的监督检查表') });
  else if (!appliesTo(checklist, station))
    problems.push({ field: 'checklistId', message: msg('不适用于该单位的地区或站点类型') });
  values.checkDate ??= dayOf(context.now);
  values.inspectors ??= context.caller.name;
  Object.assign(values, {
    divisionCode: station.divisionCode,
    checklistName: checklist.name,
    items: checklist.items,
    openCount: checklist.itemCount,
  });
}

export const checkRule: SaveRule = async (drafts, context) => {
  for (const draft of drafts) {
    const { values, before } = draft;
    if (!before) await initializeCheck(context, draft);
    else if (changesAny(draft, 'items')) values.openCount = applyAnswers(draft);
    if (hasDeadlineInput(context)) checkNewDeadline(context, draft);
    // Lateness is stored, so that the new deadline of a returned report does not make a late one look timely.
    if (values.remedyTime && changesAny(draft, 'remedyTime') && dayOf(context.now) > String(values.deadline))
      values.wasLate = true;
  }
};
