/** Finds a dropdown's options for a picker: a page of them, or those that have given values or codes. */
import { compact, map, omit, uniq } from 'lodash-es';
import { canSee, dropdownContext } from '../../schema/access.ts';
import { allOf } from '../../schema/conditions.ts';
import { isSearchable } from '../../schema/dropdowns.ts';
import { InvalidValueError } from '../../schema/field-types/field-type.ts';
import { parseOperand, typeOf } from '../../schema/field-types/index.ts';
import { isSingleValued } from '../../schema/fields.ts';
import type { Row, Scalar } from '../../schema/json.ts';
import { CodeIndex } from '../../schema/letter-case.ts';
import { msg } from '../../schema/messages.ts';
import { ALWAYS, type Condition, type Dropdown, type Field } from '../../schema/model.ts';
import type { CodeMatches, PickerPage } from '../../schema/picker-protocol.ts';
import { RequestError } from '../errors.ts';
import type { Context } from '../runtime.ts';
import { orTranslations } from './list-query.ts';
import { logPersonalSearch } from './personal-search.ts';
import type { Query } from './query.ts';
import { type Paging, readRows } from './read.ts';
import { searchPatterns } from './search-patterns.ts';

/** A dropdown, and the query of all the options that it offers in this request. */
export interface Picker {
  dropdown: Dropdown;
  query: Query;
}

const MAX_CODE_MATCHES = 2000;

function readOptions(
  context: Context,
  { dropdown, query }: Picker,
  where: Condition,
  window: { limit?: number; offset?: number },
): Promise<Row[]> {
  return readRows(dropdownContext(dropdown, context), { ...query, where: allOf(query.where, where) }, window);
}

/** The text as a value of the field. There is none if the field cannot hold it. */
function parseAs(text: string, field: Field): Scalar[] {
  try {
    return [parseOperand(text, field)];
  } catch (error) {
    if (error instanceof InvalidValueError) return [];
    throw error;
  }
}

function equalsAny(context: Context, field: Field, texts: string[]): Condition {
  const test: Condition = {
    kind: 'in',
    path: [field],
    values: texts.flatMap((text) => parseAs(text, field)),
  };
  return field.translated ? orTranslations(test, context) : test;
}

function containsTests(context: Context, field: Field, text: string, patterns: string[]): Condition[] {
  const path = [field];
  return [
    ...parseAs(text, field).map((value): Condition => {
      const test: Condition = { kind: 'compare', path, op: 'contains', value };
      return field.translated ? orTranslations(test, context) : test;
    }),
    ...patterns.map((value): Condition => ({
      kind: 'compare',
      path,
      op: 'matches',
      value,
    })),
  ];
}

/** A picker searches at every pause in typing. A text that cannot be a whole number is neither compared nor logged. */
function mayBeWholeValue(text: string, { personal }: Field): boolean {
  if (personal === 'phone' || personal === 'identity') return text.length >= 5 && /\p{Nd}/u.test(text);
  return personal !== 'secret';
}

/** The options that equal the text, and then the others that contain it. */
async function searchTiers(
  context: Context,
  { entity, label, search }: Dropdown,
  text: string,
): Promise<Condition[]> {
  const isUsable = (field: Field): boolean =>
    canSee(field, context.caller) && isSingleValued(field) && typeOf(field).operators.includes('eq');
  const wholeFields = search.byWhole.filter((field) => isUsable(field) && mayBeWholeValue(text, field));
  await logPersonalSearch(
    context,
    entity,
    entity.title,
    wholeFields.map((field) => ({ field, text })),
  );
  const patterns = compact(await Promise.all(searchPatterns.list(context).map(async (build) => build(text))));
  // A pattern costs more than all the other tests together, so it is not run on what is joined to each row.
  const takesPatterns = (field: Field): boolean =>
    field.type === 'text' && (field === label || field.origin.kind === 'column');
  const equals: Condition = {
    kind: 'any',
    of: wholeFields.map((field) => equalsAny(context, field, [text])),
  };
  const contains: Condition = {
    kind: 'any',
    of: search.byPart
      .filter(isUsable)
      .flatMap((field) => containsTests(context, field, text, takesPatterns(field) ? patterns : [])),
  };
  return [equals, allOf(contains, { kind: 'not', of: equals })];
}

/** One page of the options. They are never counted, so the first page costs the same however many there are. */
export async function readPickerPage(
  context: Context,
  picker: Picker,
  text: string | undefined,
  { index, size }: Paging,
): Promise<PickerPage> {
  const [first = ALWAYS, second] = text ? await searchTiers(context, picker.dropdown, text) : [];
  const offset = (index - 1) * size;
  // The row after the page tells whether there are more.
  const limit = size + 1;
  const toPage = (rows: Row[]): PickerPage => ({ list: rows.slice(0, size), hasMore: rows.length > size });
  if (!second) return toPage(await readOptions(context, picker, first, { limit, offset }));
  // The first tier is read from its start, because its length says where the page begins in the second.
  const equal = await readOptions(context, picker, first, { limit: offset + limit });
  const rows = equal.slice(offset);
  if (rows.length === limit) return toPage(rows);
  const window = { limit: limit - rows.length, offset: Math.max(0, offset - equal.length) };
  return toPage([...rows, ...(await readOptions(context, picker, second, window))]);
}

/** The options that have these values, so that a picker can show the labels of what was chosen earlier. */
export function findOptionsByValue(context: Context, picker: Picker, values: string[]): Promise<Row[]> {
  const { value, entity } = picker.dropdown;
  const field = value ?? entity.id;
  const where: Condition =
    canSee(field, context.caller) && !field.personal
      ? equalsAny(context, field, values)
      : { kind: 'any', of: [] };
  return readOptions(context, picker, where, { limit: MAX_CODE_MATCHES });
}

/**
 * The options that have exactly these labels or codes, as a scanner or a spreadsheet gives them. Personal fields are
 * left out, since they may be tried only one value at a time.
 */
export async function findOptionsByCode(
  context: Context,
  picker: Picker,
  codes: string[],
): Promise<CodeMatches> {
  const { dropdown, query } = picker;
  const fields = dropdown.search.byWhole.filter(
    (field) =>
      isSearchable(field) &&
      !field.personal &&
      canSee(field, context.caller) &&
      (field === dropdown.label || field.type === 'code'),
  );
  const keyOf = ({ name }: Field): string => `@${fields.findIndex((field) => field.name === name)}`;
  const select = { ...query.select, ...Object.fromEntries(fields.map((field) => [keyOf(field), field])) };
  const where: Condition = { kind: 'any', of: fields.map((field) => equalsAny(context, field, codes)) };
  const rows = await readOptions(context, { dropdown, query: { ...query, select } }, where, {
    limit: MAX_CODE_MATCHES + 1,
  });
  if (rows.length > MAX_CODE_MATCHES)
    throw new RequestError(
      'tooManyRows',
      msg('匹配的记录超过 {limit} 条，请改用不重复的编号', { limit: MAX_CODE_MATCHES }),
    );
  const indexes = fields.map((field) => ({ field, index: new CodeIndex(rows, (row) => row[keyOf(field)]) }));
  const rowsWith = (code: string): Row[] =>
    indexes.flatMap(({ field, index }) =>
      parseAs(code, field).flatMap((value) =>
        index.matches(value).filter((row) => field.ignoreCase || row[keyOf(field)] === value),
      ),
    );
  return {
    list: rows.map((row) => omit(row, fields.map(keyOf)) as Row),
    matches: codes.map((code) => ({ code, ids: uniq(map(rowsWith(code), 'id')) })),
  };
}
