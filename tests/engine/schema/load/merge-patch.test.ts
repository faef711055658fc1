import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergePatch } from '../../../../engine/schema/load/merge-patch.ts';

test.each([
  ['replaces a value', { a: 1 }, { a: 2 }, { a: 2 }],
  ['adds a key', { a: 1 }, { b: 2 }, { a: 1, b: 2 }],
  ['removes a key with null', { a: 1, b: 2 }, { a: null }, { b: 2 }],
  ['merges objects deeply', { a: { b: 1, c: 2 } }, { a: { c: null, d: 3 } }, { a: { b: 1, d: 3 } }],
  ['replaces a list whole', { a: [1, 2] }, { a: [3] }, { a: [3] }],
  ['replaces a value by an object, without its nulls', { a: 1 }, { a: { b: null, c: 1 } }, { a: { c: 1 } }],
])('%s', (_, target, patch, merged) => {
  expect(mergePatch(target, patch)).toEqual(merged);
});

test('keeps the order in which keys first appeared', () => {
  expect(Object.keys(mergePatch({ a: 1, b: 1 }, { c: 1, a: 2 }))).toEqual(['a', 'b', 'c']);
});

test('treats __proto__ as any other key', () => {
  const merged = mergePatch({}, JSON.parse('{ "__proto__": { "polluted": true } }'));
  expect([merged.polluted, {}.polluted]).toEqual([undefined, undefined]);
});

test('changes neither argument, and applying a patch twice is applying it once', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.jsonValue(), (target, patch) => {
      const before = JSON.stringify([target, patch]);
      const once = mergePatch(target, patch);
      expect(JSON.stringify(mergePatch(once, patch))).toBe(JSON.stringify(once));
      expect(JSON.stringify([target, patch])).toBe(before);
    }),
    { seed: 1 },
  );
});
