import { createScanner } from 'jsonc-parser';
import { isObject, type Json } from '../json.ts';

const WIDTH = 110;

export function inlineJson(json: Json): string {
  if (Array.isArray(json)) return `[${json.map(inlineJson).join(', ')}]`;
  if (!isObject(json)) return JSON.stringify(json);
  const entries = Object.entries(json).map(([key, value]) => `${JSON.stringify(key)}: ${inlineJson(value)}`);
  return entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}';
}

const widthOf = (text: string): number => text.replace(/[\u2e80-\uffef]/g, '  ').length;

function printJson(json: Json, indent: string, prefix: string): string {
  const line = indent + prefix + inlineJson(json);
  if (json === null || typeof json !== 'object') return line;
  const values = Object.values(json);
  // Each entry gets its own line, so that a diff shows which has changed.
  const isSpread = indent === '' || (values.length > 1 && values.every(isObject));
  if (values.length === 0 || (!isSpread && widthOf(line) < WIDTH)) return line;
  const isList = Array.isArray(json);
  const lines = Object.entries(json).map(([key, value]) =>
    printJson(value, `${indent}  `, isList ? '' : `${JSON.stringify(key)}: `),
  );
  return `${indent}${prefix}${isList ? '[' : '{'}\n${lines.join(',\n')}\n${indent}${isList ? ']' : '}'}`;
}

/** JSON laid out as the schema files are. */
export function jsonText(json: Json | undefined): string {
  return json === undefined ? '' : `${printJson(json, '', '')}\n`;
}

/** Counts the nesting depth without recursion, so that it is safe to run before any recursive parser. */
export function depthOf(text: string): number {
  const scanner = createScanner(text, true);
  let [depth, deepest] = [0, 0];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const first = text.charAt(scanner.getTokenOffset());
    if (first === '{' || first === '[') deepest = Math.max(deepest, ++depth);
    if (first === '}' || first === ']') depth = Math.max(0, depth - 1);
  }
  return deepest;
}
