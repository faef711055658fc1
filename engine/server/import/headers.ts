/** Which field a column's header means. A header under a group is written as `group(header)`. */
import { compact, findLast, memoize, partition, range, uniq } from 'lodash-es';
import { normalizeName } from '../../schema/field-types/field-type.ts';
import { isDate } from '../../schema/field-types/index.ts';
import { isKnownUnit, isUnit } from '../../schema/field-types/units.ts';
import { labelFieldOf } from '../../schema/fields.ts';
import type { Catalog, Entity, Field } from '../../schema/model.ts';
import { headerWordsOf, HINT } from './header-words.ts';
import { inEveryLanguage } from '../../schema/translations.ts';

export type DatePart = 'year' | 'month' | 'day';

export interface HeaderMatch {
  field?: Field;
  /** What the header gives as the unit, if that is not the field's. */
  otherUnit?: string;
  /** The header names only this part of the field's date. */
  datePart?: DatePart;
  /**
   * The header matched only a synonym or a page's title. A column with one of the field's own names takes precedence.
   */
  isInexact?: boolean;
}

export type ReadHeader = (header: string) => HeaderMatch;

export const MAX_HEADER_LENGTH = 120;
const BRACKETS = /[()[\]【】〔〕]/;
/** A header of several rows that has been flattened into one has these between its parts. */
const SEPARATORS = /[/\-—|>]/;

const DATE_PARTS: [DatePart, RegExp][] = [
  ['year', /(年份?|year)$/],
  ['month', /(月份?|month)$/],
  ['day', /(日|day)$/],
];

/** A header's parts, without asterisks, spaces and letter case. */
function splitHeader(header: string): string[] {
  return compact(
    normalizeName(header)
      .replace(/[*★※_]|[:.]$|:(?=\()/g, '')
      .split(BRACKETS),
  );
}

const withoutHints = (parts: string[]): string[] => parts.filter((part, index) => !index || !HINT.test(part));

/** Joins 下次保养 and 保养日期 into 下次保养日期. */
function joinOverlapping(first: string, second: string): string {
  const shared = findLast(range(second.length + 1), (length) => first.endsWith(second.slice(0, length)));
  return first + second.slice(shared);
}

/** Returns a function that matches a header to a field, by the fields' names in any language and by `pageTitles`. */
export function createHeaderReader(
  catalog: Catalog,
  entity: Entity,
  fields: Field[],
  pageTitles: [string, Field][] = [],
): ReadHeader {
  const { standardize, withoutNeutralWords } = headerWordsOf(entity);
  const spellings = (title: string, field: Field): [string, Field][] => {
    const name = withoutHints(splitHeader(title)).join('');
    return uniq([name, name + normalizeName(field.unit ?? '')]).map((spelling) => [spelling, field]);
  };
  const own = fields.flatMap((field) =>
    [field, labelFieldOf(entity, field)]
      .flatMap(({ name, title, aliases = [] }) => [name, ...inEveryLanguage(catalog, title), ...aliases])
      .flatMap((title) => spellings(title, field)),
  );
  // Where two fields share a name, the one declared first keeps it.
  const byName = new Map([...own].reverse());
  const byTitle = new Map(pageTitles.flatMap(([title, field]) => spellings(title, field)).reverse());
  const bySynonym = new Map<string, Field | undefined>();
  for (const [name, field] of byName) {
    const standard = standardize(name);
    bySynonym.set(
      standard,
      !bySynonym.has(standard) || bySynonym.get(standard) === field ? field : undefined,
    );
  }
  const ownUnits = new Set(fields.map(({ unit = '' }) => normalizeName(unit)));
  const standardNames = memoize((field: Field) =>
    own.filter(([, each]) => each === field).map(([name]) => standardize(name)),
  );

  const subject = standardize(normalizeName(entity.title)).slice(0, 2);
  /** The first word of the entity's title may precede any name. In 电梯档案, for example, 电梯型号 matches 型号. */
  const bySynonymOf = (name: string): Field | undefined =>
    bySynonym.get(name) ?? (name.startsWith(subject) ? bySynonym.get(name.slice(subject.length)) : undefined);

  function lookUp(names: string[]): HeaderMatch | undefined {
    const [field] = compact(names.map((name) => byName.get(name)));
    if (field) return { field };
    const [loose] = compact(names.map((name) => bySynonymOf(standardize(name)) ?? byTitle.get(name)));
    return loose && { field: loose, isInexact: true };
  }

  const repeatsName = (word: string, field: Field): boolean =>
    standardNames(field).some((name) => name.includes(standardize(word)));

  function isNeutral(group: string, field: Field): boolean {
    const rest = withoutNeutralWords(group);
    return repeatsName(rest, field) || standardize(normalizeName(entity.title)).includes(standardize(rest));
  }

  /** A group or a qualifier can change which field is meant, as "next" does for a date, so none is ignored. */
  function fieldOf(words: string[]): HeaderMatch | undefined {
    if (words.length === 1) return lookUp(words);
    const significant = withoutHints(words);
    const reduced = compact([...significant.slice(0, -1).map(withoutNeutralWords), significant.at(-1)]);
    const joined = [significant, reduced].flatMap((each) => [each, [...each].reverse()]);
    const whole = lookUp(joined.flatMap((each) => [each.join(''), each.reduce(joinOverlapping, '')]));
    if (whole) return whole;
    for (const index of range(words.length).reverse()) {
      const meaning = lookUp([words[index] ?? '']);
      const field = meaning?.field;
      if (
        field &&
        words.slice(0, index).every((group) => isNeutral(group, field)) &&
        words.slice(index + 1).every((word) => HINT.test(word) || repeatsName(word, field))
      )
        return meaning;
    }
    return undefined;
  }

  function datePartOf(words: string[]): HeaderMatch | undefined {
    const last = words.at(-1) ?? '';
    const [datePart, ending] = DATE_PARTS.find(([, pattern]) => pattern.test(last)) ?? [];
    const stem = last.replace(ending ?? '', '');
    if (!datePart || /[年月][-/.]?$/.test(stem)) return undefined;
    const named = compact([...words.slice(0, -1), stem]);
    if (named.length === 0) return undefined;
    const meaning = fieldOf(named) ?? fieldOf([...named, '日期']) ?? fieldOf([...named, 'date']);
    return meaning?.field && isDate(meaning.field) ? { ...meaning, datePart } : undefined;
  }

  function matchHeader(parts: string[]): HeaderMatch | undefined {
    const exact = byName.get(parts.join(''));
    if (exact) return { field: exact };
    const [units, words] = partition(parts, (part) => isKnownUnit(part) || ownUnits.has(part));
    const meaning = words.length > 0 ? (datePartOf(words) ?? fieldOf(words)) : undefined;
    const unit = meaning?.field?.unit;
    if (!unit) return units.every((each) => HINT.test(each)) ? meaning : undefined;
    const otherUnit = units.find((each) => !isUnit(each, unit));
    // A synonym with another unit is a different quantity: 容量(kg) is not a volume.
    return otherUnit && meaning?.isInexact ? undefined : { ...meaning, otherUnit };
  }

  return memoize((header: string) => {
    if (header.length > MAX_HEADER_LENGTH) return {};
    const parts = splitHeader(header);
    const finer = compact(parts.flatMap((part) => part.split(SEPARATORS)));
    return matchHeader(parts) ?? (finer.length > parts.length ? matchHeader(finer) : undefined) ?? {};
  });
}
