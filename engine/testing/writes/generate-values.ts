/** Generates test values from a field's declaration, those most likely to be accepted first. */
import { map, round } from 'lodash-es';
import { dayOf, formatInstant, shiftDay } from '../../schema/calendar.ts';
import { toFixedText } from '../../schema/decimal-text.ts';
import { isLongNumber } from '../../schema/field-types/number.ts';
import type { Json, JsonObject } from '../../schema/json.ts';
import type { Field } from '../../schema/model.ts';
import type { InputView } from '../../schema/view/views.ts';
import { sampleOf } from './pattern-sample.ts';

/** `like` is what the field holds in the row being changed, or in another. */
type ValueGenerator = (field: Field, input: Omit<InputView, 'dropdown'>, like: Json | undefined) => Json[];

/** Rules mostly refuse either the past or the future, and today is in neither. */
const days = (): string[] => [0, 30, -30].map((count) => shiftDay(dayOf(new Date()), { days: count }));

/** Each text includes its field's name, so that a value stored in the wrong field is noticed. */
const texts: ValueGenerator = ({ name, type, maxLength, pattern }, { suggests = [], options = [] }, like) => [
  ...[...suggests, ...map(options, 'value')].slice(0, 2),
  ...(type === 'text' && /^\d+$/.test(String(like)) ? [String(Number(like) + 1)] : []),
  ...[1, 2, 3].map((count) =>
    pattern
      ? sampleOf(pattern, count)
      : (type === 'code' ? `s${count}-${name}` : `${count}'"${name}"`).slice(0, maxLength),
  ),
];

const numbers: ValueGenerator = ({ min = -Infinity, max = Infinity, scale = 0 }, _, like) => {
  const step = scale > 0 ? 0.5 : 1;
  const near = typeof like === 'number' ? [like + step, like - step] : [];
  return [...near, 1 + step, min, max]
    .map((value) => round(value, scale))
    .filter((value) => Number.isFinite(value) && value >= min && value <= max);
};

/** The first has every digit that the field can hold, so that losing one on the way fails the test. */
const longNumbers: ValueGenerator = (field, ...rest) => {
  const { digits = 0, scale = 0, max } = field;
  const longest = max === undefined ? [`${'7'.repeat(digits + scale)}e-${scale}`] : [];
  return [...longest, ...numbers(field, ...rest)].map((value) => toFixedText(String(value), scale));
};

const options: ValueGenerator = (_, input) =>
  map(input.options?.filter(({ offered }) => offered !== false) ?? [], 'value');

const tree: ValueGenerator = (_, { outline = {}, answers, suggests: [value = '1'] = [] }, like) => {
  if (answers)
    return answers.map((answer) =>
      ((like ?? []) as JsonObject[]).map(({ name = '' }) => ({ name, value: answer })),
    );
  return [
    Object.entries(outline).map(([name, items]) => ({
      name,
      children: items.map((item) => ({ name: item, value })),
    })),
  ];
};

const grants: ValueGenerator = (_, { grantable = [] }) => {
  const pagesIn = (nodes: typeof grantable): string[] =>
    nodes.flatMap(({ name, children }) => (name.includes('/') ? name : pagesIn(children)));
  return pagesIn(grantable)
    .slice(0, 2)
    .map((page) => ({ [page]: [] }));
};

const GENERATORS: Partial<Record<Field['type'], ValueGenerator>> = {
  text: texts,
  code: texts,
  list: texts,
  integer: numbers,
  decimal: (field, ...rest) => (isLongNumber(field) ? longNumbers : numbers)(field, ...rest),
  id: numbers,
  boolean: () => [true, false],
  enum: options,
  flags: (...given) => options(...given).map(String),
  day: days,
  month: () => days().map((day) => day.slice(0, 7)),
  instant: () => [formatInstant(new Date())],
  tree,
  grants,
  columns: (_field, _input, like) =>
    Array.isArray(like)
      ? [like.map((column, position) => ({ ...(column as JsonObject), columnName: `${position}` }))]
      : [],
};

export const generateValues: ValueGenerator = (field, input, like) =>
  GENERATORS[field.type]?.(field, input, like) ?? [];
