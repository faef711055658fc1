/** Prints a JSON Schema as a TypeScript type. */
import { compact, map } from 'lodash-es';
import type { Schema } from '../../schema/openapi.ts';

/** A title is user text, so it is escaped to keep it from closing the comment. */
export function printComment({ title, description }: Schema): string | undefined {
  const text = compact([title, description]).join(': ').replace(/\s+/g, ' ').replaceAll('*/', '* /');
  return text && `/** ${text} */`;
}

export function printMembers({ properties, required = [] }: Schema, indent: string): string {
  const inner = `${indent}  `;
  const lines = map(properties, (schema: Schema, name: string) => {
    const key = /^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name);
    return compact([
      printComment(schema),
      `${key}${required.includes(name) ? '' : '?'}: ${printType(schema, inner)};`,
    ]);
  }).flat();
  if (lines.length === 0) return `Record<string, ${properties ? 'never' : 'unknown'}>`;
  return `{\n${lines.map((line) => `${inner}${line}\n`).join('')}${indent}}`;
}

export function printType(schema: Schema, indent: string): string {
  const { type = 'unknown', enum: values, items = {} } = schema;
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  const typeNames = [type].flat().map((name) => {
    if (name === 'array') return `Array<${printType(items, indent)}>`;
    if (name === 'object') return printMembers(schema, indent);
    return name === 'integer' ? 'number' : name;
  });
  return typeNames.join(' | ');
}
