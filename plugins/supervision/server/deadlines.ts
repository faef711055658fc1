import { dayOf } from '../../../engine/schema/calendar.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { Draft, Writing } from '../../../engine/server/write/draft.ts';

export function expectDeadlineAhead({ now }: Writing, { values, problems }: Draft): void {
  if (String(values.deadline) < dayOf(now))
    problems.push({ field: 'deadline', message: phrase('不能早于今天') });
}

/** Whether the action's form sets a deadline. Other actions must still work after the deadline has passed. */
export function asksForDeadline({ action }: Writing): boolean {
  return action?.inputs.some(({ field }) => field.name === 'deadline') ?? false;
}

/** No deadline is set in the past, and an extension only moves it later. */
export function checkNewDeadline(writing: Writing, draft: Draft): void {
  const [deadline, earlier] = [String(draft.values.deadline), String(draft.before?.deadline)];
  if (writing.action?.transition?.name !== 'extend' || deadline > earlier)
    return expectDeadlineAhead(writing, draft);
  draft.problems.push({
    field: 'deadline',
    message: phrase(deadline < earlier ? '不能早于原来的期限' : '与原来的期限相同'),
  });
}
