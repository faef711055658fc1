import { isDay, isMonth } from '../calendar.ts';
import { isEmpty, type Json, type Scalar } from '../json.ts';
import type { FieldTypeSpec } from '../spec.generated.ts';
import { boolean, enumeration, flags, tags } from './choice.ts';
import { day, instant, month } from './date.ts';
import type { FieldType, ValueKind } from './field-type.ts';
import { decimal, id, integer, isLongNumber, longDecimal, ref } from './number.ts';
import { columns, file, files, grants, json, many, tree } from './structure.ts';
import { code, list, text } from './text.ts';

const fieldTypes: Record<FieldTypeSpec, FieldType> = {
  text,
  code,
  integer,
  decimal,
  boolean,
  month,
  day,
  instant,
  enum: enumeration,
  flags,
  list,
  ref,
  many,
  tree,
  file,
  id,
  json,
  grants,
  columns,
  tags,
  files,
};

export function typeOf(kind: ValueKind): FieldType {
  return kind.digits && isLongNumber(kind) ? longDecimal : fieldTypes[kind.type];
}

/** Whether a user can type such a value into a form or a spreadsheet. */
export function isTypeable({ type }: ValueKind): boolean {
  return !['many', 'tree', 'file', 'files', 'json', 'tags'].includes(type);
}

export function isFile({ type }: ValueKind): boolean {
  return type === 'file' || type === 'files';
}

export function isDate({ type }: ValueKind): boolean {
  return type === 'month' || type === 'day' || type === 'instant';
}

export function isNumber({ type }: ValueKind): boolean {
  return type === 'integer' || type === 'decimal';
}

/**
 * Parses a value that a field is compared with. It need not be storable: for example, an instant can be compared with a
 * whole day.
 */
export function parseOperand(input: Scalar, kind: ValueKind): Scalar {
  const text = String(input);
  const { type, options, labelPatterns } = kind;
  if (isDate(kind) && type !== 'month' && (isMonth(text) || isDay(text))) return text;
  return typeOf(kind).parse(input, { type, options, labelPatterns, maxLength: Infinity });
}

/** Formats a value for the screen and for both kinds of export. */
export function displayValue(value: Json | undefined, kind: ValueKind): string | number {
  if (isEmpty(value)) return '';
  return typeOf(kind).display?.(value, kind) ?? String(value);
}
