/** Helpers for fields with `ignoreCase`. Their values are stored as typed, and compared by `caseKey`. */

/** Converts only a to z, to agree with PostgreSQL's `upper` in the collation "C". */
export function caseKey(text: string): string {
  return text.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
}

export function equalsIgnoringCase(one: unknown, other: unknown): boolean {
  return caseKey(String(one)) === caseKey(String(other));
}

/** A map whose keys are the same in any letter case. */
export class CaseInsensitiveMap<T> extends Map<string, T> {
  override get(key: string): T | undefined {
    return super.get(caseKey(key));
  }

  override has(key: string): boolean {
    return super.has(caseKey(key));
  }

  override set(key: string, value: T): this {
    return super.set(caseKey(key), value);
  }

  override delete(key: string): boolean {
    return super.delete(caseKey(key));
  }
}

export function groupIgnoringCase<T>(items: T[], codeOf: (item: T) => unknown): CaseInsensitiveMap<T[]> {
  const groups = new CaseInsensitiveMap<T[]>();
  for (const item of items) {
    const code = String(codeOf(item));
    const group = groups.get(code) ?? [];
    group.push(item);
    groups.set(code, group);
  }
  return groups;
}

/**
 * Finds items by code, ignoring letter case. Rows that were stored before a field had `ignoreCase` may differ only in
 * case. Each of those is found only by its exact spelling.
 */
export class CodeIndex<T> {
  private readonly groups: CaseInsensitiveMap<T[]>;

  constructor(
    private readonly items: T[],
    private readonly codeOf: (item: T) => unknown,
  ) {
    this.groups = groupIgnoringCase(items, codeOf);
  }

  /** The items spelt exactly so or, if there is none, those spelt in another case. */
  matches(code: unknown): T[] {
    const group = this.groups.get(String(code)) ?? [];
    const exact = group.filter((item) => this.codeOf(item) === code);
    return exact.length > 0 ? exact : group;
  }

  /** Undefined if no item matches, or several do. */
  get(code: unknown): T | undefined {
    const [item, second] = this.matches(code);
    return second ? undefined : item;
  }

  values(): T[] {
    return this.items;
  }
}
