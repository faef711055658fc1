import fc from 'fast-check';
import { map, pick, sortBy } from 'lodash-es';
import { expect, test } from 'vitest';
import { shiftMonth } from '../../../engine/schema/calendar.ts';
import { applyPass, validatePass, revertPass } from '../../../plugins/inspection/outcome.ts';

const seeded = { seed: 20_261_225, numRuns: 300 };
const LPG = { inspectionYears: 4, serviceYears: 8, assessedYears: 12 };
const NEW = {
  makeDate: '2018-05',
  lastInspectionDate: null,
  nextInspectionDate: '2022-05',
  isAssessed: false,
};
const pass = (month, more = {}) => ({ month, next: null, isAssessment: false, ...more });
const after = (passes) => passes.reduce((dates, each) => applyPass(dates, each, LPG), NEW);
const passes = fc
  .uniqueArray(fc.integer({ min: 1, max: 95 }), { minLength: 1, maxLength: 5 })
  .map((ages) => ages.map((age) => pass(shiftMonth(NEW.makeDate, age))));

test.each([
  [pass('2021-03'), '2025-03'],
  [pass('2021-03', { next: '2023-01' }), '2023-01'],
  [pass('2024-03'), '2026-05'],
  [pass('2026-04', { isAssessment: true }), '2030-04'],
  [pass('2027-01', { isAssessment: true }), '2030-05'],
])('after %j the next inspection is in %s', (each, next) =>
  expect(after([each]).nextInspectionDate).toBe(next),
);

test.each([
  [pass('2026-05'), undefined],
  [pass('2026-06'), 'result'],
  [pass('2030-06', { isAssessment: true }), 'result'],
  [pass('2018-04'), 'inspectionDay'],
  [pass('2021-03', { next: '2025-04' }), 'nextInspectionDate'],
])('%j is at fault in %s', (each, field) => expect(validatePass(NEW, each, LPG)?.field).toBe(field));

test('of two passes in one month the stricter holds, whichever comes first', () => {
  const both = [pass('2021-03', { next: '2021-06' }), pass('2021-03')];
  expect(map([after(both), after(both.toReversed())], 'nextInspectionDate')).toEqual(['2021-06', '2021-06']);
});

test('the order in which passes arrive does not matter', () => {
  fc.assert(
    fc.property(passes, (all) => void expect(after(all)).toEqual(after(sortBy(all, 'month')))),
    seeded,
  );
});

test('voiding passes, in any order, leaves the dates that the others alone give', () => {
  fc.assert(
    fc.property(passes, fc.array(fc.nat(), { maxLength: 5 }), (all, picks) => {
      const effective = all.map((each, index) => ({
        ...each,
        prior: pick(after(all.slice(0, index)), 'lastInspectionDate', 'nextInspectionDate'),
      }));
      const voided = [];
      let dates = after(all);
      for (const picked of picks.slice(0, all.length)) {
        voided.push(...effective.splice(picked % effective.length, 1));
        dates = revertPass(dates, voided.at(-1), { effective, voided }, LPG);
        expect(dates).toEqual(after(effective));
      }
    }),
    seeded,
  );
});
