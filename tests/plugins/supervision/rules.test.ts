import fc from 'fast-check';
import { map, sum } from 'lodash-es';
import { expect, test } from 'vitest';
import { shiftDay } from '../../../engine/schema/calendar.ts';
import {
  appliesTo,
  CONFORMS,
  FAILS,
  validateAnswers,
  validateItems,
  parseItems,
  NOT_APPLICABLE,
  summarizeAnswers,
} from '../../../plugins/supervision/checklist.ts';
import { applyRefund } from '../../../plugins/supervision/deposit.ts';
import { FREQUENCIES, periodOf } from '../../../plugins/supervision/period.ts';

const SEEDED = { seed: 20_261_226, numRuns: 200 };
const spelt = (fen) => `${Math.floor(fen / 100)}.${String(fen % 100).padStart(2, '0')}`;

test('any refunds that add up to a deposit leave exactly nothing, and one fen more is too much', () => {
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 49_999_999 }), { minLength: 1, maxLength: 20 }),
      (fens) => {
        const amount = Number(spelt(sum(fens)));
        let refunded = 0;
        for (const [index, fen] of fens.entries()) {
          const account = applyRefund(amount, refunded, Number(spelt(fen)));
          expect(account.balance).toBe(Number(spelt(sum(fens.slice(index + 1)))));
          refunded = account.refunded;
        }
        expect([refunded, applyRefund(amount, refunded, 0.01).balance]).toEqual([amount, -0.01]);
      },
    ),
    SEEDED,
  );
});

test('periods hold their day, and follow each other without a gap', () => {
  fc.assert(
    fc.property(fc.constantFrom(...FREQUENCIES), fc.nat(5000), (frequency, days) => {
      const day = shiftDay('2020-01-01', { days });
      const { periodStart, periodEnd } = periodOf(frequency, day);
      const next = shiftDay(periodEnd, { days: 1 });
      expect(periodStart <= day && day <= periodEnd).toBe(true);
      expect(periodOf(frequency, periodEnd).periodStart).toBe(periodStart);
      expect(periodOf(frequency, next).periodStart).toBe(next);
    }),
    SEEDED,
  );
});

test('a week runs from Monday to Sunday, and a month to its last day', () => {
  expect(periodOf('weekly', '2027-01-03')).toEqual({ periodStart: '2026-12-28', periodEnd: '2027-01-03' });
  expect(periodOf('monthly', '2028-02-10')).toEqual({ periodStart: '2028-02-01', periodEnd: '2028-02-29' });
});

test('answers count the same in any order', () => {
  const answer = fc.constantFrom(CONFORMS, FAILS, NOT_APPLICABLE, undefined);
  fc.assert(
    fc.property(fc.array(answer, { minLength: 1, maxLength: 50 }), (answers) => {
      const asked = parseItems(answers.map((_, index) => ` item ${index} `).join('\r\n\n'));
      const given = asked.map(({ name }, index) => ({ name, value: answers[index] })).reverse();
      const { items, openCount, failedCount } = summarizeAnswers(asked, given);
      expect(validateAnswers(asked, given)).toBeUndefined();
      expect(map(items, 'value')).toEqual(answers);
      expect([openCount, failedCount]).toEqual(
        [undefined, FAILS].map((value) => answers.filter((each) => each === value).length),
      );
      expect(validateAnswers(asked, given.slice(1))).toBeDefined();
      expect(validateAnswers(asked, [...given, given[0]])).toBeDefined();
    }),
    SEEDED,
  );
});

test.each([
  ['a\nb\n a', { name: 'a' }],
  [`a\n${'长'.repeat(201)}`, { place: 2, limit: 200 }],
  [Array.from({ length: 51 }, (_, index) => index).join('\n'), { limit: 50 }],
])('a faulty checklist is told where (%#)', (lines, values) =>
  expect(validateItems(parseItems(lines)).values).toEqual(values),
);

test('a checklist applies in its division and below, to its type of station', () => {
  const station = { divisionCode: '110105', stationType: 1 };
  const lists = [
    ['110000', null],
    ['110100', 1],
    ['110105', 2],
    ['110108', null],
  ];
  expect(
    lists.map(([divisionCode, stationType]) => appliesTo({ divisionCode, stationType }, station)),
  ).toEqual([true, true, false, false]);
});
