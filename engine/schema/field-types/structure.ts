import { isString, mapValues, uniq } from 'lodash-es';
import { isObject, type Json, type JsonObject } from '../json.ts';
import { MAX_FILES } from '../protocol.ts';
import { InvalidValueError, type FieldType } from './field-type.ts';
import { text } from './text.ts';

const opaque: FieldType = {
  sqlType: () => 'text',
  operators: [],
  width: 200,
  jsonSchema: () => ({}),
  parse() {
    throw new InvalidValueError('不能直接填写');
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
  display: () => '✓',
};

/** The keys of several files. */
export const files: FieldType = {
  ...file,
  sqlType: () => 'text[]',
  jsonSchema: (kind) => ({ type: 'array', maxItems: MAX_FILES, items: file.jsonSchema(kind) }),
  parse: (input, kind) => opaque.parse(input, kind),
  parseStructure: (input) => uniq(input as string[]),
  toDatabase: (value) => `{${(value as string[]).join(',')}}`,
  display: (value) => [value].flat().length,
};

function nodesSchema(depth: number): JsonObject {
  const shortText = { type: 'string', maxLength: 200 };
  const properties = {
    name: shortText,
    value: shortText,
    ...(depth > 1 && { children: nodesSchema(depth - 1) }),
  };
  return {
    type: 'array',
    maxItems: 50,
    items: { type: 'object', required: ['name'], additionalProperties: false, properties },
  };
}

function parseNodes(nodes: Json): Json {
  return (nodes as JsonObject[]).map((node) =>
    mapValues(node, (value) => (isString(value) ? text.parse(value, { type: 'text' }) : parseNodes(value))),
  );
}

function formatNodes(nodes: Json | undefined): string {
  if (!Array.isArray(nodes)) return '';
  const show = nodes.filter(isObject).map(({ name, value, children }) => {
    const inner = formatNodes(children);
    return [name, value, inner && `(${inner})`].filter(Boolean).map(String).join(' ');
  });
  return show.join('; ');
}

/** A list of { name, value, children }, three levels deep at most. */
export const tree: FieldType = {
  ...opaque,
  sqlType: () => 'json',
  jsonSchema: () => nodesSchema(3),
  parseStructure: parseNodes,
  display: formatNodes,
};

/** Any JSON, shown as it is. */
export const json: FieldType = {
  ...opaque,
  sqlType: () => 'json',
  display: (value) => JSON.stringify(value),
};

/** Maps a page's id to the names of its grants. Forms show it as a tree of checkboxes. */
export const grants: FieldType = {
  ...json,
  jsonSchema: () => ({ type: 'object' }),
  display: (value) =>
    Object.entries(value as Record<string, string[]>)
      .map(([page, names]) => `${page} (${names.join(', ')})`)
      .join('; '),
  parseStructure(input) {
    const isNames = (names: Json): boolean => Array.isArray(names) && names.every(isString);
    if (Object.values(input as JsonObject).every(isNames)) return input;
    throw new InvalidValueError('每个页面的权限应是名称的列表');
  },
};

/** A page's column configuration. Forms show it as a list that is sorted by dragging. */
export const columns: FieldType = {
  ...json,
  display: (value) =>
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
