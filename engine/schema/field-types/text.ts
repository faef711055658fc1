import { EXACT_DIGITS } from '../decimal-text.ts';
import { compact, uniq } from 'lodash-es';
import type { Scalar } from '../json.ts';
import { codeInAddress, MAX_ADDRESS_LENGTH } from '../label-address.ts';
import { InvalidValueError, cellText, type FieldType } from './field-type.ts';

function parseText(input: Scalar): string {
  const text = String(input).normalize('NFC').trim();
  if (/\0|\p{Surrogate}/u.test(text)) throw new InvalidValueError('含有无法保存的控制字符');
  return text;
}

export const text: FieldType = {
  sqlType: () => 'text',
  operators: ['eq', 'in', 'contains'],
  width: 140,
  jsonSchema: ({ maxLength = 200 }) => ({ type: 'string', minLength: 1, maxLength }),
  parse: parseText,
  fromCell: (cell) => parseText(cellText(cell).replaceAll('\u00a0', ' ')),
};

const CODE_LENGTH = 64;

/**
 * Normalizes the text, so that full-width input or an invisible character cannot create a second spelling of a code.
 */
function parseCode(input: Scalar): string {
  return parseText(
    String(input)
      .normalize('NFKC')
      .replace(/\p{Cf}/gu, ''),
  );
}

export const code: FieldType = {
  ...text,
  operators: [...text.operators, 'under'],
  width: 120,
  // A label's URL is longer than its code, so the length of a scanned code is checked after the code is extracted.
  jsonSchema: ({ maxLength = CODE_LENGTH, labelPatterns }) => ({
    type: 'string',
    minLength: 1,
    maxLength: labelPatterns ? MAX_ADDRESS_LENGTH : maxLength,
  }),
  parse(input, { maxLength = CODE_LENGTH, labelPatterns }) {
    const typed = parseCode(input);
    if (!labelPatterns) return typed;
    const value = parseCode(stripUnstorable(codeInAddress(typed, labelPatterns) ?? '')) || typed;
    if ([...value].length > maxLength)
      throw new InvalidValueError('不能超过 {limit} 个字符', { limit: maxLength });
    return value;
  },
  fromCell(cell, kind) {
    // '0071 and ="0071" are how text files keep a spreadsheet from reading a number.
    const value = String(code.parse(cellText(cell).replace(/^'([\w-]+)$|^="(.*)"$/, '$1$2'), kind));
    if (typeof cell === 'object') {
      throw new InvalidValueError('被表格软件改成了日期“{value}”，请把该列设为文本后重新填写', { value });
    }
    if ((typeof cell === 'number' && cell >= 10 ** EXACT_DIGITS) || /^\d([.,]\d+)?e\+\d+$/i.test(value)) {
      throw new InvalidValueError(
        '“{value}”被表格软件当作数字，末尾几位已经丢失，请把该列设为文本后重新填写',
        {
          value,
        },
      );
    }
    if (/^\d{5,}\.0+$|^\d{1,3}([,. ])\d{3}(\1\d{3})+$/.test(value)) {
      throw new InvalidValueError('“{value}”被写成了数字格式，请把该列设为文本后重新填写', { value });
    }
    return value;
  },
};

const LIST_SEPARATOR = '、';

export const splitList = (value: string): string[] =>
  compact(value.split(LIST_SEPARATOR).map((name) => name.trim()));

export const joinList = (names: string[]): string => uniq(compact(names)).join(LIST_SEPARATOR);

/** Several names in one text, as in "甲、乙". A form may also send them as an array. */
export const list: FieldType = {
  ...text,
  width: 200,
  jsonSchema: (kind) => ({
    ...text.jsonSchema(kind),
    type: ['string', 'array'],
    maxItems: 50,
    items: text.jsonSchema(kind),
  }),
  parseStructure: (input) => joinList((input as string[]).map(parseText)) || null,
};

/** Removes the characters that PostgreSQL cannot store. This is for names that are only logged or looked up. */
export function stripUnstorable(name: string): string {
  return name.replace(/\0|\p{Surrogate}/gu, '');
}
