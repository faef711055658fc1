import { isString, mapValues } from 'lodash-es';
import { isObject, type Json, type JsonObject } from '../json.ts';
import { BadValue, type FieldType } from './field-type.ts';
import { text } from './text.ts';

const opaque: FieldType = {
  sqlType: () => 'text',
  operators: [],
  width: 200,
  jsonSchema: () => ({}),
  parse() {
    throw new BadValue('不能直接填写');
  },
};

/** The rows of another entity that refer to this one. */
export const many: FieldType = opaque;

/** The key of a file in the data folder. */
export const file: FieldType = {
  ...opaque,
  width: 80,
  jsonSchema: () => ({ type: 'string', pattern: '^[0-9a-f]{64}\\.[a-z]+$' }),
  parse: String,
  show: () => '✓',
};

function showNodes(nodes: Json | undefined): string {
  if (!Array.isArray(nodes)) return '';
  const show = nodes.filter(isObject).map(({ name, value, children }) => {
    const inner = showNodes(children);
    return [name, value, inner && `(${inner})`].filter(Boolean).map(String).join(' ');
  });
  return show.join('; ');
}

/** A list of { name, value, children }. */
export const tree: FieldType = { ...opaque, sqlType: () => 'json', show: showNodes };

/** Any JSON, shown as it is. */
export const json: FieldType = { ...opaque, sqlType: () => 'json', show: (value) => JSON.stringify(value) };

/** By page id, the names of what is granted on the page. Forms draw it as a tree to tick. */
export const grants: FieldType = {
  ...json,
  jsonSchema: () => ({ type: 'object' }),
  show: (value) =>
    Object.entries(value as Record<string, string[]>)
      .map(([page, names]) => `${page} (${names.join(', ')})`)
      .join('; '),
  parseStructure(input) {
    const isNames = (names: Json): boolean => Array.isArray(names) && names.every(isString);
    if (Object.values(input as JsonObject).every(isNames)) return input;
    throw new BadValue('每个页面的权限应是名称的列表');
  },
};

/** A page's column config. Forms draw it as a list to drag. */
export const columns: FieldType = {
  ...json,
  show: (value) =>
    (value as JsonObject[])
      .map(
        ({ displayOrder = '', columnCode, columnName, isDisplay, sortable }) =>
          `${String(displayOrder)}. ${String(columnName || columnCode)}${isDisplay === false ? ' ✕' : ''}${sortable ? ' ⇅' : ''}`,
      )
      .join('; '),
  jsonSchema: () => ({
    type: 'array',
    maxItems: 500,
    items: {
      type: 'object',
      required: ['columnCode'],
      properties: {
        columnCode: { type: 'string', maxLength: 64 },
        columnName: { type: 'string', maxLength: 64 },
        isDisplay: { type: 'boolean' },
        displayOrder: { type: 'number' },
        sortable: { type: 'boolean' },
      },
    },
  }),
  parseStructure: (input) =>
    (input as JsonObject[]).map((column) =>
      mapValues(column, (value) => (isString(value) ? text.parse(value, { type: 'text' }) : value)),
    ),
};
