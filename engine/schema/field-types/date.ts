import { isNaN } from 'lodash-es';
import { formatInstant, isDay, isMonth, parseLocalTime, shortenInstant } from '../calendar.ts';
import type { Json, Scalar } from '../json.ts';
import { InvalidValueError, type FieldType, type ValueKind } from './field-type.ts';
import { parseTypedDate, parseTimeOnly } from './typed-date.ts';

const INSTANT = /^(\d{4}-\d\d-\d\d)[T ]((?:[01]\d|2[0-3]):[0-5]\d)(:[0-5]\d)?(?:\.\d+)?(Z|[+-]\d\d:\d\d)?$/;

function formatDate(value: Json, { format }: ValueKind): string {
  const text = String(value);
  return (format ? text.slice(0, { month: 7, day: 10 }[format]) : shortenInstant(text)).replace('T', ' ');
}

function parseMonth(input: Scalar): string {
  const value = String(input);
  if (isMonth(value) || isDay(value)) return value.slice(0, 7);
  throw new InvalidValueError('“{value}”不是有效的年月，应写作 2024-03', { value });
}

function parseDay(input: Scalar): string {
  const value = String(input);
  if (isDay(value)) return value;
  throw new InvalidValueError('“{value}”不是有效的日期，应写作 2024-03-15', { value });
}

function parseInstant(input: Scalar): string {
  const value = String(input);
  const [, day = '', minute, second = ':00', offset] = INSTANT.exec(value) ?? [];
  const local = `${day}T${minute}${second}`;
  const time = isDay(day) && (offset ? new Date(local + offset) : parseLocalTime(local));
  if (time && !isNaN(time.getTime())) return formatInstant(time);
  throw new InvalidValueError('“{value}”不是有效的时间，应写作 2024-03-15 08:30:00', { value });
}

export const month: FieldType = {
  sqlType: () => 'date',
  operators: ['eq', 'in', 'range'],
  width: 96,
  jsonSchema: () => ({ type: 'string', pattern: '^\\d{4}-\\d\\d$' }),
  parse: parseMonth,
  fromCell: (cell) => parseTypedDate(cell).slice(0, 7),
  toDatabase: (value) => `${String(value)}-01`,
  fromDatabase: (value) => String(value).slice(0, 7),
};

export const day: FieldType = {
  sqlType: () => 'date',
  operators: ['eq', 'in', 'range'],
  width: 108,
  jsonSchema: () => ({ type: 'string', pattern: '^\\d{4}-\\d\\d-\\d\\d$' }),
  parse: parseDay,
  fromCell: (cell) => parseDay(parseTypedDate(cell).slice(0, 10)),
  display: formatDate,
};

export const instant: FieldType = {
  sqlType: () => 'timestamp with time zone',
  operators: ['eq', 'range'],
  width: 176,
  jsonSchema: () => ({ type: 'string' }),
  parse: parseInstant,
  fromCell(cell) {
    if (parseTimeOnly(cell))
      throw new InvalidValueError('“{value}”只有时刻，请加上日期，或另加一列日期', {
        value: parseTimeOnly(cell) ?? '',
      });
    return parseInstant(parseTypedDate(cell));
  },
  fromDatabase: (value) => formatInstant(new Date(value as Date | string)),
  display: formatDate,
};
