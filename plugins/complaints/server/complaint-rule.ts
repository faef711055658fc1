import {
  catalogFor,
  changesAny,
  dayOf,
  type Draft,
  findStoredRows,
  lineageOf,
  msg,
  type SaveRule,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { COMPLAINTS_PAGE } from '../protocol.ts';

/** An assigned complaint needs a handler, and a due day that has not passed. */
function checkAssignment({ now }: WriteContext, { values, problems }: Draft): void {
  values.handlerId ??= values.stationId;
  if (!values.handlerId)
    problems.push({ field: 'handlerId', message: msg('这只气瓶没有档案，请选择承办单位') });
  if (String(values.dueDay) < dayOf(now)) problems.push({ field: 'dueDay', message: msg('不能早于今天') });
}

/** A complaint can be forwarded only to a division where a regulator will read it: its own, or one above it. */
async function checkReceiver(context: WriteContext, { values, problems }: Draft): Promise<void> {
  const bureaus = await findStoredRows(
    withoutScope(context, 'a complaint is routed to any bureau'),
    'regulator',
    'divisionCode',
    lineageOf(String(values.divisionCode)),
  );
  const hasReader = bureaus.some(
    ({ divisionCode }) => !catalogFor(context.runtime, String(divisionCode)).disabled.has(COMPLAINTS_PAGE),
  );
  if (!hasReader) problems.push({ field: 'divisionCode', message: msg('该地区没有办理投诉的监管单位') });
}

export const complaintRule: SaveRule = async (drafts, context) => {
  for (const draft of drafts) {
    if (draft.values.state === 'assigned') checkAssignment(context, draft);
    if (draft.before && changesAny(draft, 'divisionCode')) await checkReceiver(context, draft);
  }
};
