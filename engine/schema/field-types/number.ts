import { isFinite } from 'lodash-es';
import { EXACT_DIGITS, isDecimalText, toFixedText, toUnits, withoutTrailingZeros } from '../decimal-text.ts';
import type { Scalar } from '../json.ts';
import {
  InvalidValueError,
  cellText,
  type FieldType,
  normalizeName,
  normalizeTypedText,
  type ValueKind,
} from './field-type.ts';
import { isUnit } from './units.ts';

/** Nine digits and six decimals stay exact in a double, and so in JSON. */
export const USUAL_DIGITS = 9;
export const MAX_DIGITS = 18;
const NUMBER = /^[+-]?(\d+(?:\.\d*)?|\.\d+)(e[+-]?\d+)?/i;

/** Whether a double could lose digits of such a value, which is therefore kept as a string. */
export function isLongNumber({
  digits = USUAL_DIGITS,
  scale = 0,
}: Pick<ValueKind, 'digits' | 'scale'>): boolean {
  return digits + scale > EXACT_DIGITS;
}

/** Whether a double, or a spreadsheet's number, of this size still has all the decimals of this scale. */
export function isSmallEnough(value: number, { scale = 0 }: Pick<ValueKind, 'scale'>): boolean {
  return Math.abs(value) < 10 ** (EXACT_DIGITS - scale);
}

/** The least and the greatest value. A `min` or a `max` cannot allow more digits than the column has. */
function limitsOf({
  digits = USUAL_DIGITS,
  min = -Infinity,
  max = Infinity,
}: ValueKind): Record<'minimum' | 'maximum', number> {
  const greatest = 10 ** digits - 1;
  return { minimum: min > -greatest - 1 ? min : -greatest, maximum: max < greatest + 1 ? max : greatest };
}

const notANumber = (value: string): InvalidValueError =>
  new InvalidValueError('“{value}”不是数字', { value });

function tooManyDecimals(value: string, scale: number): InvalidValueError {
  return scale === 0
    ? new InvalidValueError('“{value}”不是整数', { value })
    : new InvalidValueError('“{value}”最多只能有 {scale} 位小数', { value, scale });
}

function parseNumber(input: Scalar, { scale }: Pick<ValueKind, 'scale'>): number {
  const text = String(input).trim();
  const value = Number(text);
  if (NUMBER.exec(text)?.[0] !== text || !isFinite(value)) throw notANumber(text);
  if (scale === undefined || Number(value.toFixed(scale)) === value) return value;
  throw tooManyDecimals(text, scale);
}

/** Without a `scale`, as in a filter, any decimals are taken. A JSON Schema cannot limit a text's value, so this does. */
function parseLongNumber(input: Scalar, kind: ValueKind): string {
  const text = String(input).trim();
  if (!isDecimalText(text)) throw notANumber(text);
  const mayBeCut = typeof input === 'number' || /e/i.test(text);
  if (mayBeCut && !isSmallEnough(Number(text), kind))
    throw new InvalidValueError('“{value}”作为数字可能已丢失末尾几位，请以文本形式写出全部位数', {
      value: text,
    });
  const { scale, digits = USUAL_DIGITS, min, max } = kind;
  if (scale === undefined) return text;
  const { units, isRounded } = toUnits(text, scale);
  if (isRounded) throw tooManyDecimals(text, scale);
  if (String(units).replace('-', '').length > digits + scale)
    throw new InvalidValueError('“{value}”的整数部分最多只能有 {digits} 位', { value: text, digits });
  if (min !== undefined && units < toUnits(min, scale).units)
    throw new InvalidValueError('不能小于 {limit}', { limit: min });
  if (max !== undefined && units > toUnits(max, scale).units)
    throw new InvalidValueError('不能大于 {limit}', { limit: max });
  return toFixedText(text, scale);
}

/** A comma or a point can only separate thousands where another follows it, as in 1,234.50, 1.234,50 or 1,234,567. */
function withoutThousands(text: string): string {
  const grouped = /^-?[1-9]\d{0,2}(?:(?:,\d{3})+(?=\.\d)|(?:,\d{3}){2,}(?![\d,])|(?:[. ]\d{3})+(?=,\d))/;
  return text.replace(grouped, (whole) => whole.replace(/[,. ]/g, ''));
}

/** A spreadsheet copies an amount as it shows it. A field with a unit takes no other currency. */
function withoutCurrency(text: string, { unit, figure }: ValueKind): string {
  const sign = /^-?(\p{Sc} ?)/u.exec(text)?.[1];
  return sign && (unit ? isUnit(sign, unit) : figure === 'fixed') ? text.replace(sign, '') : text;
}

/** The number in a cell as text, without the field's own unit if that follows it. */
function extractNumber(cell: Parameters<typeof cellText>[0], kind: ValueKind): string {
  const { unit, digits } = kind;
  // Formulas leave binary noise in the last digits, as in 16.499999999999996.
  if (typeof cell === 'number')
    return cell
      .toPrecision(digits ? EXACT_DIGITS : EXACT_DIGITS - 1)
      .replace(/(\.\d*?)0+$/, '$1')
      .replace(/\.$/, '');
  const text = withoutCurrency(normalizeTypedText(cellText(cell)), kind);
  if (/^-?[1-9]\d{0,2},\d{3}(?![\d.,])/.test(text)) {
    throw new InvalidValueError('“{value}”中的逗号可能是小数点，也可能是千位分隔符，请改写', { value: text });
  }
  const dotted = withoutThousands(text).replace(/^(-?\d+),(\d+)/, '$1.$2');
  const number = NUMBER.exec(dotted)?.[0];
  return number && unit && isUnit(normalizeName(dotted.slice(number.length)), unit) ? number : dotted;
}

export const decimal: FieldType = {
  sqlType: ({ digits = USUAL_DIGITS, scale = 2 }) => `numeric(${digits + scale},${scale})`,
  operators: ['eq', 'in', 'range'],
  width: 100,
  jsonSchema: (kind) => ({ type: 'number', ...limitsOf(kind) }),
  parse: parseNumber,
  fromCell: (cell, kind) => parseNumber(extractNumber(cell, kind), kind),
  display(value, { blankZero, figure, scale }) {
    const text = String(value);
    if (blankZero && Number(value) === 0) return '';
    // A masked value is a text that is no number.
    if (!isDecimalText(text)) return text;
    if (figure === 'fixed') return toFixedText(text, scale ?? 0);
    if (figure === 'percent') return `${Number(value)}%`;
    return isSmallEnough(Number(value), { scale }) ? Number(value) : withoutTrailingZeros(text);
  },
};

/** A decimal for which `isLongNumber` holds. Its value is a text with all the decimals of its scale. */
export const longDecimal: FieldType = {
  ...decimal,
  width: 204,
  jsonSchema: () => ({ type: ['string', 'number'] }),
  parse: parseLongNumber,
  fromCell(cell, kind) {
    const text = extractNumber(cell, kind);
    return parseLongNumber(typeof cell === 'number' ? Number(text) : text, kind);
  },
  fromDatabase: (value, { scale = 0 }) => toFixedText(value as string | number, scale),
};

export const integer: FieldType = {
  ...decimal,
  sqlType: () => 'integer',
  jsonSchema: (kind) => ({ ...decimal.jsonSchema(kind), type: 'integer' }),
  parse: (input) => parseNumber(input, { scale: 0 }),
  fromCell: (cell, kind) => parseNumber(extractNumber(cell, kind), { scale: 0 }),
};

export const ref: FieldType = {
  sqlType: () => 'bigint',
  operators: ['eq', 'in', 'under'],
  width: 80,
  jsonSchema: () => ({ type: 'integer' }),
  parse(input) {
    if (!/^\d{1,15}$/.test(String(input)))
      throw new InvalidValueError('“{value}”不是有效的编号', { value: String(input) });
    return Number(input);
  },
};

/** The id of a row of any entity. */
export const id: FieldType = { ...ref, operators: ['eq', 'in'] };
