import { dayOf } from '../../../engine/schema/calendar.ts';
import { lineageOf } from '../../../engine/schema/division.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { catalogIn } from '../../../engine/server/platform.ts';
import type { SaveRule } from '../../../engine/server/plugin.ts';
import { type Draft, touches, type Writing } from '../../../engine/server/write/draft.ts';
import { storedWith } from '../../../engine/server/write/revise.ts';
import { COMPLAINTS_PAGE } from '../protocol.ts';

/** An assigned complaint needs a handler, and a due day that has not passed. */
function checkAssignment({ now }: Writing, { values, problems }: Draft): void {
  values.handlerId ??= values.stationId;
  if (!values.handlerId)
    problems.push({ field: 'handlerId', message: phrase('这只气瓶没有档案，请选择承办单位') });
  if (String(values.dueDay) < dayOf(now)) problems.push({ field: 'dueDay', message: phrase('不能早于今天') });
}

/** A complaint can be forwarded only to a division where a regulator will read it: its own, or one above it. */
async function checkReceiver(writing: Writing, { values, problems }: Draft): Promise<void> {
  const bureaus = await storedWith(
    writing,
    'regulator',
    'divisionCode',
    lineageOf(String(values.divisionCode)),
  );
  const isRead = bureaus.some(
    ({ divisionCode }) => !catalogIn(writing.platform, String(divisionCode)).disabled.has(COMPLAINTS_PAGE),
  );
  if (!isRead) problems.push({ field: 'divisionCode', message: phrase('该地区没有办理投诉的监管单位') });
}

export const complaintRule: SaveRule = async (drafts, writing) => {
  for (const draft of drafts) {
    if (draft.values.state === 'assigned') checkAssignment(writing, draft);
    if (draft.before && touches(draft, 'divisionCode')) await checkReceiver(writing, draft);
  }
};
