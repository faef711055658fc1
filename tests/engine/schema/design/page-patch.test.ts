import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonText } from '../../../../engine/schema/design/json-text.ts';
import { inDisplayOrder, patchBetween, applyPatch } from '../../../../engine/schema/design/page-patch.ts';

const columnsOf = (names) => ({ columns: Object.fromEntries([...names].map((name) => [name, {}])) });
const SEEDED = { seed: 1, numRuns: 500 };

test('a patch has only what differs, and a null for what is gone', () => {
  const beneath = { title: 'A', columns: { a: { width: 80, title: 'x' }, b: {} }, export: {} };
  expect(patchBetween(beneath, { title: 'A', columns: { a: { width: 90, title: 'x' }, c: {} } })).toEqual({
    columns: { a: { width: 90 }, b: null, c: {} },
    export: null,
  });
});

test.each([
  ['abcd', {}],
  ['adbc', { d: { after: 'a' } }],
  ['bcda', { a: { after: 'd' } }],
  ['abxcd', { x: { after: 'b' } }],
  ['abcxd', { x: { after: 'c' } }],
  ['abcdx', { x: {} }],
])('of abcd, the order %s anchors only what has moved', (order, columns) => {
  expect(patchBetween(columnsOf('abcd'), columnsOf(order)).columns ?? {}).toEqual(columns);
});

test('any columns in any order come back from their patch, whatever anchors the files have', () => {
  const names = fc.shuffledSubarray([...'abcdefg']);
  fc.assert(
    fc.property(names, names, names, (written, anchored, wanted) => {
      const beneath = applyPatch(undefined, columnsOf(written));
      const files = { columns: { ...beneath.columns } };
      anchored
        .filter((name) => written.includes(name))
        .forEach((name, index, all) => index % 2 && (files.columns[name] = { after: all[index - 1] }));
      expect(patchBetween(files, inDisplayOrder(files))).toEqual({});
      expect(JSON.stringify(applyPatch(files, patchBetween(files, columnsOf(wanted))))).toBe(
        JSON.stringify(columnsOf(wanted)),
      );
    }),
    SEEDED,
  );
});

test('JSON that is laid out reads back the same', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (json) => {
      expect(JSON.stringify(JSON.parse(jsonText(json)))).toBe(JSON.stringify(json));
    }),
    SEEDED,
  );
});
