import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lastDayOfCover, findPremium, rateKeyOf, sumPremiums } from '../../../plugins/insurance/premium.ts';

test('a total is exact to the fen', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 9_999_900 }), fc.integer({ min: 1, max: 2000 }), (fen, count) => {
      const digits = String(BigInt(fen) * BigInt(count)).padStart(3, '0');
      expect(sumPremiums(Array(count).fill(fen / 100)).toFixed(2)).toBe(
        `${digits.slice(0, -2)}.${digits.slice(-2)}`,
      );
    }),
    { seed: 20_261_225, numRuns: 200 },
  );
});

test("a spec's own rate, however it is spelt, comes before the general one", () => {
  const rates = [
    { specKey: rateKeyOf(null), premium: 6 },
    { specKey: rateKeyOf('YSP35.5'), premium: 3.35 },
  ];
  expect([
    findPremium('ysp-35.5', rates),
    findPremium('YSP118', rates),
    findPremium(null, rates),
    findPremium('YSP118', rates.slice(1)),
  ]).toEqual([3.35, 6, 6, undefined]);
});

test.each([
  ['2026-01-01', 12, '2026-12-31'],
  ['2026-03-15', 6, '2026-09-14'],
  ['2026-01-31', 1, '2026-02-28'],
  ['2028-02-29', 12, '2029-02-28'],
])('cover from %s for %i months ends on %s', (start, months, end) =>
  expect(lastDayOfCover(start, months)).toBe(end),
);
