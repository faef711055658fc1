import fc from 'fast-check';
import { intersection, map } from 'lodash-es';
import { expect, test } from 'vitest';
import { arrange, arrangementOf, diffArrangement, reorder } from '../../../engine/schema/arrangement.ts';

const NAMES = [...'abcdefgh'];
const some = fc.shuffledSubarray(NAMES);
const named = (names) => names.map((name) => ({ name, display: true }));
const check = (property) => fc.assert(property, { seed: 3, numRuns: 300 });

test('any order keeps every column once, and those that it names in that order', () => {
  check(
    fc.property(some, fc.array(fc.constantFrom(...NAMES)), (names, order) => {
      const ordered = map(reorder(named(names), order), 'name');
      expect(ordered.toSorted()).toEqual(names.toSorted());
      expect(intersection(ordered, order)).toEqual(intersection(order, names));
    }),
  );
});

test('a new column comes right after the one that it follows in the schema', () => {
  expect(map(reorder(named([...'naxbc']), [...'cba']), 'name').join('')).toBe('ncbax');
});

test('the difference from the defaults gives back what the user arranged', () => {
  check(
    fc.property(
      fc.shuffledSubarray(NAMES, { minLength: 8 }),
      fc.subarray(NAMES, { minLength: 1 }),
      (order, shown) => {
        const wanted = order.map((name) => ({ name, display: shown.includes(name) }));
        expect(
          arrange(named(NAMES), diffArrangement(arrangementOf(named(NAMES)), arrangementOf(wanted))),
        ).toEqual(wanted);
      },
    ),
  );
});

test('an arrangement that hides every column that is left hides none', () => {
  expect(arrange(named(['a']), { display: { a: false, gone: true } })).toEqual(named(['a']));
});
