import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shiftDay, timeRangeOf } from '../../../engine/schema/calendar.ts';
import { conjunctsOf } from '../../../engine/schema/conditions.ts';
import { shiftFiltersBackOneYear } from '../../../engine/schema/year-before.ts';

const date = { name: 'time', type: 'instant' };
const near = (day) => fc.integer({ min: -3, max: 3 }).map((days) => shiftDay(day, { days }));

test('a day is in the earlier period exactly if a year later it is in the period, around leap days too', () => {
  const cases = fc
    .tuple(fc.integer({ min: 2019, max: 2025 }), fc.constantFrom('02-28', '12-31'))
    .chain(([year, day]) => fc.tuple(near(`${year}-${day}`), near(`${year + 1}-${day}`)));
  fc.assert(
    fc.property(cases, fc.constantFrom('gte', 'lte'), ([day, value], op) => {
      const [moved] = conjunctsOf(
        shiftFiltersBackOneYear({ kind: 'compare', path: [date], op, value }, date),
      );
      const later = shiftDay(day, { years: 1 });
      const isIn = timeRangeOf(day).from >= moved.value === (moved.op === 'gte');
      expect(isIn).toBe(op === 'gte' ? later >= value : later <= value);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('conditions on other fields stay as they are', () => {
  const other = { kind: 'compare', path: [{ ...date }], op: 'gte', value: '2024-01' };
  expect(conjunctsOf(shiftFiltersBackOneYear(other, date))).toEqual([other]);
});
