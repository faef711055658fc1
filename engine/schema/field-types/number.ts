import { isFinite, round } from 'lodash-es';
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
const MAX_VALUE = 999_999_999;
export const MAX_DIGITS = 18;
export const MAX_SCALE = 6;
const NUMBER = /^[+-]?(\d+(?:\.\d*)?|\.\d+)(e[+-]?\d+)?/i;

/** Whether a double could lose digits of such a value, which is therefore kept as a string. */
export function isLongNumber({ digits = 9, scale = 0 }: Pick<ValueKind, 'digits' | 'scale'>): boolean {
  return digits + scale > 15;
}

function parseNumber(input: Scalar, { scale }: Pick<ValueKind, 'scale'>): number {
  const text = String(input).trim();
  const value = Number(text);
  if (NUMBER.exec(text)?.[0] !== text || !isFinite(value))
    throw new InvalidValueError('“{value}”不是数字', { value: text });
  if (scale === undefined || Number(value.toFixed(scale)) === value) return value;
  if (scale === 0) throw new InvalidValueError('“{value}”不是整数', { value: text });
  throw new InvalidValueError('“{value}”最多只能有 {scale} 位小数', { value: text, scale });
}

/** The number in a cell as text, without the field's own unit if that follows it. */
function extractNumber(cell: Parameters<typeof cellText>[0], unit: string | undefined): string {
  // Formulas leave binary noise in the last digits, as in 16.499999999999996.
  if (typeof cell === 'number')
    return cell
      .toPrecision(14)
      .replace(/(\.\d*?)0+$/, '$1')
      .replace(/\.$/, '');
  const text = normalizeTypedText(cellText(cell));
  if (/^-?[1-9]\d{0,2},\d{3}(?![\d.,])/.test(text)) {
    throw new InvalidValueError('“{value}”中的逗号可能是小数点，也可能是千位分隔符，请改写', { value: text });
  }
  const dotted = text.replace(/^(-?\d+),(\d+)/, '$1.$2');
  const digits = NUMBER.exec(dotted)?.[0];
  return digits && unit && isUnit(normalizeName(dotted.slice(digits.length)), unit) ? digits : dotted;
}

export const decimal: FieldType = {
  sqlType: ({ scale = 2 }) => `numeric(${9 + scale},${scale})`,
  operators: ['eq', 'in', 'range'],
  width: 100,
  jsonSchema: ({ min = -MAX_VALUE, max = MAX_VALUE }) => ({ type: 'number', minimum: min, maximum: max }),
  parse: parseNumber,
  fromCell: (cell, kind) => parseNumber(extractNumber(cell, kind.unit), kind),
  display(value, { blankZero, figure, scale }) {
    if (blankZero && value === 0) return '';
    if (figure === 'fixed') return round(Number(value), scale).toFixed(scale);
    return figure === 'percent' ? `${Number(value)}%` : Number(value);
  },
};

export const integer: FieldType = {
  ...decimal,
  sqlType: () => 'integer',
  jsonSchema: (kind) => ({ ...decimal.jsonSchema(kind), type: 'integer' }),
  parse: (input) => parseNumber(input, { scale: 0 }),
  fromCell: (cell, kind) => parseNumber(extractNumber(cell, kind.unit), { scale: 0 }),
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
