import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { isObject } from '../../../../engine/schema/json.ts';
import { parseJson } from '../../../../engine/schema/load/parse-json.ts';
import { readSchemaFiles } from '../../../../engine/server/read-schemas.ts';
import { scratchFolder } from '../../../support/city.ts';

const folder = scratchFolder();

function parseSaved(bytes) {
  writeFileSync(join(folder, 'menu.json'), bytes);
  return parseJson(readSchemaFiles([{ folder }])[0].text);
}

test.each([
  ['a comma too many', '{\n  "a": 1,\n}', 'line 3, column 1', 'remove the comma'],
  ['a comma too few', '{\r\n  "a": 1\r\n  "b": 2\r\n}', 'line 3, column 3', 'Put a comma'],
  ['a Chinese comma', '{ "a": 1， "b": 2 }', 'line 1, column 9', '"，" only looks like'],
  ['Chinese quotes', '{ "a": “一” }', 'line 1, column 8', '"“" only looks like'],
  ['single quotes', "{ 'a': 1 }", 'line 1, column 3', 'double quotes'],
  ['a comment', '{\n  // why\n}', 'line 2, column 3', 'no comments'],
  ['an open text', '{ "a": "b }', 'line 1, column 8', 'Close the text'],
  ['an open object', '{ "a": {}', 'line 1, column 10', 'Close the object'],
  ['an empty file', '', 'line 1, column 1', 'Put a value'],
  ['a repeated key', '{ "a": [{ "b": 1,\n "b": 2 }] }', 'line 2, column 2', 'stands twice'],
  ['a null character in a key', '{ "a\\u0000": 1 }', 'line 1, column 3', 'cannot hold'],
  ['a null character', '{ "a": "\\u0000" }', 'line 1, column 8', 'cannot hold'],
  ['endless nesting', `{"a":${'['.repeat(100_000)}`, 'line 1, column 37', 'more than 32 deep'],
])('%s is reported with its line, column and fix', (_, text, place, fix) => {
  const { message } = parseJson(text);
  expect(message).toContain(place);
  expect(message).toContain(fix);
});

test('a huge file is refused unread', () => {
  expect(parseJson(' '.repeat(1_000_001)).message).toContain('at most 1000000 characters');
});

test("Notepad's byte-order mark and line ends change nothing", () => {
  expect(parseSaved('\uFEFF{\r\n  "title": "气瓶"\r\n}\r\n')).toEqual({ json: { title: '气瓶' } });
});

test.each(['gbk', 'utf-16le', 'utf-16'])('a file in %s is refused, not garbled', (encoding) => {
  expect(parseSaved(iconv.encode('{ "title": "气瓶" }', encoding)).message).toContain(
    'Save the file as UTF-8',
  );
});

test('a damaged text is read as JSON.parse reads it, or refused with a place', () => {
  const damaged = fc
    .tuple(
      fc.object({ maxDepth: 2 }),
      fc.nat(),
      fc.nat(2),
      fc.constantFrom(...'",:{}[]\\/-.e0\t\n\u2028 ', ''),
    )
    .map(([value, at, cut, put]) => {
      const text = JSON.stringify(value, null, 1);
      return text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut);
    });
  fc.assert(
    fc.property(damaged, (text) => {
      const { json, message } = parseJson(text);
      if (json) expect(json).toEqual(JSON.parse(text));
      else if (/^Not JSON at line \d+, column \d+/.test(message)) expect(() => JSON.parse(text)).toThrow();
      else if (!/stands twice|Name it otherwise/.test(message))
        expect(isObject(JSON.parse(text))).toBe(false);
    }),
    { seed: 7, numRuns: 1000 },
  );
});
