import { isObject, type Json } from '../json.ts';
import { BadValue, type FieldType } from './field-type.ts';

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
export const file: FieldType = opaque;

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
