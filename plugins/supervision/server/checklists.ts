import { changesAny, type Draft, eachDraft, type SaveRule } from 'qiping/plugin';
import { validateAnswers, validateItems, type Item, parseItems, summarizeAnswers } from '../checklist.ts';

export const checklistRule: SaveRule = eachDraft((draft) => {
  if (!changesAny(draft, 'lines')) return;
  const items = parseItems(String(draft.values.lines));
  const message = validateItems(items);
  if (message) draft.problems.push({ field: 'lines', message });
  Object.assign(draft.values, { items, itemCount: items.length });
});

/**
 * Validates the answers against the row's own copy of its checklist, and stores their summary. Returns the number of
 * unanswered items.
 */
export function applyAnswers({ values, before, problems }: Draft): number {
  const [questions, answered] = [before?.items, values.items] as [Item[], Item[]];
  const message = validateAnswers(questions, answered);
  if (message) problems.push({ field: 'items', message });
  const { openCount, ...results } = summarizeAnswers(questions, answered);
  Object.assign(values, results);
  return openCount;
}
