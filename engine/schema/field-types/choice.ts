import type { Scalar } from '../json.ts';
import { msg } from '../messages.ts';
import {
  InvalidValueError,
  cellText,
  type FieldType,
  normalizeName,
  type Option,
  type ValueKind,
} from './field-type.ts';

export const BOOLEAN_OPTIONS: Option[] = [
  { value: 'true', title: '是', aliases: ['1', 'yes', 'y', '有'] },
  { value: 'false', title: '否', aliases: ['0', 'no', 'n', '无'] },
];

export function findOption(value: unknown, { options = [] }: ValueKind): Option | undefined {
  return options.find((option) => String(option.value) === String(value));
}

function throwUnknownOption(value: string, names: string[]): never {
  throw new InvalidValueError('“{value}”不是可选的值，可选：{options}', {
    value,
    options: names.map((name) => msg(name)),
  });
}

function parseByValue(input: Scalar, kind: ValueKind): string | number {
  const values = kind.options?.map(({ value }) => String(value)) ?? [];
  return findOption(input, kind)?.value ?? throwUnknownOption(String(input), values);
}

/** Finds an option by its label, one of its aliases, or its value. */
function parseByName(name: string, { options = [] }: ValueKind): string | number {
  const found = options.find(({ title, aliases = [], value }) =>
    [title, ...aliases, String(value)].map(normalizeName).includes(normalizeName(name)),
  );
  return (
    found?.value ??
    throwUnknownOption(
      name,
      options.map(({ title }) => title),
    )
  );
}

export const enumeration: FieldType = {
  sqlType: ({ options }) => (typeof options?.[0]?.value === 'number' ? 'integer' : 'text'),
  operators: ['eq', 'in'],
  width: 96,
  jsonSchema: ({ options = [] }) => ({ enum: options.map(({ value }) => value) }),
  parse: parseByValue,
  fromCell: (cell, kind) => parseByName(cellText(cell), kind),
  display: (value, kind) => findOption(value, kind)?.title ?? String(value),
};

export const boolean: FieldType = {
  ...enumeration,
  sqlType: () => 'boolean',
  operators: ['eq'],
  width: 80,
  jsonSchema: () => ({ type: 'boolean' }),
  parse: (input, kind) => parseByName(String(input), kind) === 'true',
  fromCell: (cell, kind) => parseByName(cellText(cell), kind) === 'true',
};

const joinFlags = (flags: (string | number)[]): string => [...new Set(flags)].sort().join('');

/** A set of options whose values are single characters, written one after another as in "128". */
export const flags: FieldType = {
  sqlType: () => 'text',
  operators: ['contains'],
  width: 200,
  jsonSchema: () => ({ type: 'string', minLength: 1 }),
  parse: (input, kind) => joinFlags([...String(input)].map((flag) => parseByValue(flag, kind))),
  fromCell(cell, kind) {
    const text = cellText(cell);
    const names = /^\d+$/.test(text) ? [...text] : text.split(/[,;，；、]/);
    return joinFlags(names.map((name) => parseByName(name, kind)));
  },
  display: (value, kind) =>
    [...String(value)].map((flag) => findOption(flag, kind)?.title ?? flag).join(', '),
};

/** A list of options. A condition with one option matches if the list contains it. */
export const tags: FieldType = {
  ...enumeration,
  sqlType: () => 'text[]',
  width: 200,
  toDatabase: (value) => `{${(value as string[]).map((each) => JSON.stringify(each)).join(',')}}`,
  display: (value, kind) =>
    [value]
      .flat()
      .map((each) => findOption(each, kind)?.title ?? String(each))
      .join(', '),
};
