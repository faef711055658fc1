import fc from 'fast-check';
import { sum } from 'lodash-es';
import { expect, test } from 'vitest';
import { PARTS, calculateRating } from '../../../plugins/risk/formula.ts';

const NONE = {
  fillings: 0,
  abnormal: 0,
  cylinders: 0,
  overdue: 0,
  stations: 1,
  licence: 0,
  warnings: 0,
  problems: 0,
};
const anyCounts = fc.record(Object.fromEntries(Object.keys(NONE).map((name) => [name, fc.nat(500)])));

test("the manual's example scores 37.5", () => {
  const counts = {
    ...NONE,
    fillings: 180,
    abnormal: 20,
    cylinders: 80,
    overdue: 12,
    warnings: 1,
    problems: 1,
  };
  expect(calculateRating(counts)).toMatchObject({
    points: { abnormal: 15, overdue: 10, licence: 0, warnings: 7.5, problems: 5 },
    score: 37.5,
    level: 'medium',
  });
});

test('a large station is not worse for being large', () => {
  const large = calculateRating({ ...NONE, fillings: 50_000, abnormal: 500 });
  expect(large.score).toBeLessThan(calculateRating({ ...NONE, fillings: 500, abnormal: 50 }).score);
});

test('one bad filling of two is no high risk, and two good ones are no low risk', () => {
  expect(calculateRating({ ...NONE, fillings: 2, abnormal: 1, cylinders: 100 })).toMatchObject({
    score: 6.8,
    level: 'unrated',
  });
  expect(calculateRating({ ...NONE, fillings: 2, cylinders: 100 })).toMatchObject({
    score: 0,
    level: 'unrated',
  });
  expect(calculateRating({ ...NONE, fillings: 20, cylinders: 20 }).level).toBe('low');
  expect(calculateRating({ ...NONE, fillings: 5, abnormal: 5, licence: 1 })).toMatchObject({
    score: 45,
    level: 'high',
  });
});

test('a score is the sum of its parts, from 0 to 100, and one more bad case never lowers it', () => {
  fc.assert(
    fc.property(anyCounts, fc.constantFrom(...Object.keys(PARTS)), (counts, part) => {
      const { score, points } = calculateRating(counts);
      expect(score).toBeCloseTo(sum(Object.values(points)));
      expect(score >= 0 && score <= 100).toBe(true);
      expect(calculateRating({ ...counts, [part]: counts[part] + 1 }).score).toBeGreaterThanOrEqual(score);
    }),
    { seed: 1 },
  );
});
