/**
 * The sort order of human-readable text. It is the alphabetical order of the schemas' language, which for Chinese is by
 * pinyin.
 */
import type { Language } from './languages.ts';
import type { ValueKind } from './value-kind.ts';

const LANGUAGE: Language = 'zh';

/** The database's collation for that order. Core's migrations create it, and a language's module replaces it. */
export const TEXT_COLLATION = 'qiping.text_order';

const collator = new Intl.Collator(LANGUAGE);

export const compareText = (a: string, b: string): number => collator.compare(a, b);

/** Codes are sorted by their bytes instead, because their indexes are. */
export const sortsAsText = ({ type }: Pick<ValueKind, 'type'>): boolean => type === 'text';

export function sortedByName<T extends { name: string }>(items: T[]): T[] {
  return [...items].sort((a, b) => compareText(a.name, b.name));
}
