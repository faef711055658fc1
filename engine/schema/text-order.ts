/** The sort order of human-readable text: Unicode's, unless a module brings the alphabet of its language. */
import type { Language } from './languages.ts';
import type { ValueKind } from './value-kind.ts';

/** English has no order of its own, so its collator gives Unicode's. */
export const DEFAULT_TEXT_ORDER: Language = 'en';

/** The database's collation for that order. Core's migrations create it, and a language's module replaces it. */
export const TEXT_COLLATION = 'qiping.text_order';

let textOrder = DEFAULT_TEXT_ORDER;
let collator = new Intl.Collator(textOrder);

/** One process serves one project, so the order is set once for the process. */
export function setTextOrder(language: Language): void {
  [textOrder, collator] = [language, new Intl.Collator(language)];
}

export function getTextOrder(): Language {
  return textOrder;
}

export const compareText = (a: string, b: string): number => collator.compare(a, b);

/** Codes are sorted by their bytes instead, because their indexes are. */
export const sortsAsText = ({ type }: Pick<ValueKind, 'type'>): boolean => type === 'text';

export function sortedByName<T extends { name: string }>(items: T[]): T[] {
  return [...items].sort((a, b) => compareText(a.name, b.name));
}
