import { eachDraft, type SaveRule } from '../../../engine/server/plugin.ts';
import { type Draft, touches } from '../../../engine/server/write/draft.ts';
import { faultInAnswers, faultInItems, type Item, itemsIn, tally } from '../checklist.ts';

export const checklistRule: SaveRule = eachDraft((draft) => {
  if (!touches(draft, 'lines')) return;
  const items = itemsIn(String(draft.values.lines));
  const message = faultInItems(items);
  if (message) draft.problems.push({ field: 'lines', message });
  Object.assign(draft.values, { items, itemCount: items.length });
});

/**
 * Validates the answers against the row's own copy of its checklist, and stores their summary. Returns the number of
 * unanswered items.
 */
export function takeAnswers({ values, before, problems }: Draft): number {
  const [asked, given] = [before?.items, values.items] as [Item[], Item[]];
  const message = faultInAnswers(asked, given);
  if (message) problems.push({ field: 'items', message });
  const { openCount, ...results } = tally(asked, given);
  Object.assign(values, results);
  return openCount;
}
