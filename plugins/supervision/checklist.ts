/** A checklist's items, and the answers to them. */
import { compact, filter, map, some, xor } from 'lodash-es';
import { lineageOf, type Message, msg, type Values } from 'qiping/plugin';

export type Item = { name: string; value?: string };

/** These match the answers that the field `items` offers. */
export const [CONFORMS, FAILS, NOT_APPLICABLE] = ['符合', '不符合', '不适用'] as const;
const ANSWERS: unknown[] = [CONFORMS, FAILS, NOT_APPLICABLE];

/** The limits of a field of type `tree`. */
const LIMITS = { items: 50, letters: 200 };

export function parseItems(lines: string): Item[] {
  return compact(lines.split(/[\r\n]/).map((line) => line.trim())).map((name) => ({ name }));
}

export function validateItems(items: Item[]): Message | undefined {
  if (items.length > LIMITS.items) return msg('最多 {limit} 项', { limit: LIMITS.items });
  const long = items.findIndex(({ name }) => [...name].length > LIMITS.letters);
  if (long >= 0) return msg('第 {place} 项超过了 {limit} 个字', { place: long + 1, limit: LIMITS.letters });
  const repeated = items.find(({ name }, index) => some(items.slice(0, index), { name }));
  return repeated && msg('“{name}”重复了', { name: repeated.name });
}

/** Whoever answers may not add an item, drop one or reword one. */
export function validateAnswers(questions: Item[], answered: Item[]): Message | undefined {
  const [mismatch] = xor(map(questions, 'name'), map(answered, 'name'));
  if (mismatch !== undefined) return msg('“{name}”与开始检查时的检查表不一致', { name: mismatch });
  const unknown = answered.find(({ value }) => value && !ANSWERS.includes(value));
  return (
    validateItems(answered) ??
    (unknown && msg('“{name}”的结果应是符合、不符合或不适用', { name: unknown.name }))
  );
}

/** Returns the items with their answers in the checklist's order, and counts the open and the failed ones. */
export function summarizeAnswers(
  questions: Item[],
  answered: Item[],
): { items: Item[]; openCount: number; failedCount: number; failedItems: string | null } {
  const answers = new Map(answered.map(({ name, value }) => [name, value]));
  const items = questions.map(({ name }): Item =>
    answers.get(name) ? { name, value: answers.get(name) } : { name },
  );
  const failed = map(filter(items, { value: FAILS }), 'name');
  return {
    items,
    openCount: items.filter(({ value }) => !value).length,
    failedCount: failed.length,
    failedItems: failed.join('; ') || null,
  };
}

export function appliesTo(checklist: Values, station: Values): boolean {
  return (
    lineageOf(String(station.divisionCode)).includes(String(checklist.divisionCode)) &&
    (checklist.stationType ?? station.stationType) === station.stationType
  );
}
