import { dayOf, type Draft, msg, type WriteContext } from 'qiping/plugin';

export function checkDeadlineNotPast({ now }: WriteContext, { values, problems }: Draft): void {
  if (String(values.deadline) < dayOf(now))
    problems.push({ field: 'deadline', message: msg('不能早于今天') });
}

/** Whether the action's form sets a deadline. Other actions must still work after the deadline has passed. */
export function hasDeadlineInput({ action }: WriteContext): boolean {
  return action?.inputs.some(({ field }) => field.name === 'deadline') ?? false;
}

/** No deadline is set in the past, and an extension only moves it later. */
export function checkNewDeadline(context: WriteContext, draft: Draft): void {
  const [deadline, earlier] = [String(draft.values.deadline), String(draft.before?.deadline)];
  if (context.action?.transition?.name !== 'extend' || deadline > earlier)
    return checkDeadlineNotPast(context, draft);
  draft.problems.push({
    field: 'deadline',
    message: msg(deadline < earlier ? '不能早于原来的期限' : '与原来的期限相同'),
  });
}
