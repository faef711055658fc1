import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shiftMonth } from '../../../engine/schema/calendar.ts';
import {
  endOfLife,
  validateCylinderDates,
  latestNextInspection,
} from '../../../plugins/archive/service-life.ts';

const LPG = { inspectionYears: 4, serviceYears: 8, assessedYears: 12 };
const dates = (makeDate, lastInspectionDate = null, nextInspectionDate = null, isAssessed = false) => ({
  makeDate,
  lastInspectionDate,
  nextInspectionDate,
  isAssessed,
});

test.each([
  ['from the make date when never inspected', dates('2025-06'), '2029-06'],
  ['from the last inspection', dates('2021-10', '2025-09'), '2029-09'],
  ['no later than the end of service life', dates('2020-02', '2024-03'), '2028-02'],
  ['into the life that an assessment adds', dates('2018-05', '2026-04', null, true), '2030-04'],
])('the next inspection counts %s', (_, given, next) => {
  expect(latestNextInspection(given, LPG)).toBe(next);
});

test('an assessment extends only a kind that allows one', () => {
  const assessed = dates('2018-05', null, null, true);
  expect([
    endOfLife(dates('2018-05'), LPG),
    endOfLife(assessed, LPG),
    endOfLife(assessed, { ...LPG, assessedYears: null }),
  ]).toEqual(['2026-05', '2030-05', '2026-05']);
});

test.each([
  ['made next month', dates('2026-07'), 'makeDate'],
  ['inspected next month', dates('2024-01', '2026-07'), 'lastInspectionDate'],
  ['inspected before it was made', dates('2024-01', '2023-12'), 'lastInspectionDate'],
  ['due before it was made', dates('2024-03', null, '2020-01'), 'nextInspectionDate'],
  ['due before its last inspection', dates('2022-03', '2025-03', '2024-03'), 'nextInspectionDate'],
  ['due a month late', dates('2024-03', null, '2028-04'), 'nextInspectionDate'],
  ['due early', dates('2024-03', null, '2027-01'), undefined],
  ['made this month', dates('2026-06'), undefined],
])('a cylinder %s', (_, given, field) => {
  expect(validateCylinderDates(given, LPG, '2026-06')?.field).toBe(field);
});

test('the derived date is always allowed, within the service life, and the last that is allowed', () => {
  const rules = fc.record({
    inspectionYears: fc.integer({ min: 1, max: 5 }),
    serviceYears: fc.integer({ min: 5, max: 20 }),
    assessedYears: fc.constant(null),
  });
  fc.assert(
    fc.property(rules, fc.nat(300), fc.option(fc.nat(300)), (rule, age, inspectedAt) => {
      const made = shiftMonth('2026-06', -age);
      const given = dates(made, inspectedAt === null ? null : shiftMonth(made, Math.min(inspectedAt, age)));
      const next = latestNextInspection(given, rule);
      expect(next <= endOfLife(given, rule)).toBe(true);
      expect(validateCylinderDates({ ...given, nextInspectionDate: next }, rule, '2026-06')).toBeUndefined();
      expect(
        validateCylinderDates({ ...given, nextInspectionDate: shiftMonth(next, 1) }, rule, '2026-06'),
      ).toBeDefined();
    }),
    { seed: 1, numRuns: 500 },
  );
});
