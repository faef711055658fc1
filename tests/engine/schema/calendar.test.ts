import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  dayOf,
  formatInstant,
  formatLocalTime,
  isStartOfDay,
  parseLocalTime,
  shiftDay,
  timeRangeOf,
} from '../../../engine/schema/calendar.ts';
import { typeOf } from '../../../engine/schema/field-types/index.ts';
import { inTimeZone } from '../../support/time-zone.ts';

const HOUR = 3_600_000;
const INSTANT = { type: 'instant' };

/** Zones, each with days on which its clocks changed. */
const CHANGES = [
  ['Europe/Berlin', ['2024-03-31', '2024-10-27']],
  ['America/New_York', ['2024-03-10', '2024-11-03']],
  // Midnight is skipped, and the hour before it is repeated.
  ['America/Santiago', ['2024-09-08', '2024-04-07']],
  // Midnight is repeated.
  ['America/Havana', ['2024-03-10', '2024-11-03']],
  // Summer time is half an hour.
  ['Australia/Lord_Howe', ['2024-10-06', '2024-04-07']],
  ['Pacific/Chatham', ['2024-09-29', '2024-04-07']],
  // A whole day is skipped.
  ['Pacific/Apia', ['2011-12-30']],
  ['Asia/Kathmandu', ['1986-01-01']],
];

/** Whole seconds, most of them near a change of clocks. */
const timesAround = (days) =>
  fc
    .oneof(
      ...days.map((day) =>
        fc
          .tuple(fc.integer({ min: -96, max: 192 }), fc.constantFrom(-1, 0, 1))
          .map(([quarters, seconds]) => Date.parse(day) / 1000 + quarters * 900 + seconds),
      ),
      fc.integer({ min: Date.UTC(1980, 0) / 1000, max: Date.UTC(2037, 0) / 1000 }),
    )
    .map((seconds) => new Date(seconds * 1000));

describe.each(CHANGES)('in %s', (timeZone, days) => {
  function forAnyTime(check) {
    inTimeZone(timeZone);
    fc.assert(fc.property(timesAround(days), check), { seed: 1, numRuns: 200 });
  }

  test('an instant is written as the clocks showed it, with the offset of that time', () => {
    const clock = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
    forAnyTime((time) => {
      expect(formatInstant(time).slice(0, 19)).toBe(clock.format(time).replace(' ', 'T'));
      expect(new Date(formatInstant(time))).toEqual(time);
    });
  });

  test('an instant is in the range of its day and its month, and the next day starts where that day ends', () => {
    forAnyTime((time) => {
      const day = dayOf(time);
      for (const period of [day, day.slice(0, 7)]) {
        const { from, until } = timeRangeOf(period);
        expect(Date.parse(from)).toBeLessThanOrEqual(time.getTime());
        expect(Date.parse(until)).toBeGreaterThan(time.getTime());
        expect(dayOf(new Date(Date.parse(from) - 1000)) < period).toBe(true);
        expect(isStartOfDay(from)).toBe(true);
      }
      expect(timeRangeOf(day).until).toBe(timeRangeOf(shiftDay(day, { days: 1 })).from);
    });
  });

  test('an instant is read back from the text that a screen or an export shows', () => {
    const { display, fromCell, parse } = typeOf(INSTANT);
    forAnyTime((time) => {
      const shown = display(formatInstant(time), INSTANT);
      expect(parse(shown, INSTANT)).toBe(formatInstant(time));
      expect(fromCell(shown, INSTANT)).toBe(formatInstant(time));
    });
  });
});

test.each([
  ['Europe/Berlin', '2024-03-31', '2024-03-31T00:00:00+01:00', 23],
  ['Europe/Berlin', '2024-10-27', '2024-10-27T00:00:00+02:00', 25],
  ['Europe/Berlin', '2024-10', '2024-10-01T00:00:00+02:00', 31 * 24 + 1],
  ['America/Santiago', '2024-09-08', '2024-09-08T01:00:00-03:00', 23],
  ['America/Havana', '2024-11-03', '2024-11-03T00:00:00-04:00', 25],
  ['Australia/Lord_Howe', '2024-10-06', '2024-10-06T00:00:00+10:30', 23.5],
  ['Pacific/Apia', '2011-12-30', '2011-12-31T00:00:00+14:00', 0],
  ['UTC', '2024-03-31', '2024-03-31T00:00:00+00:00', 24],
])('in %s, %s starts at %s and lasts %d hours', (timeZone, period, start, hours) => {
  inTimeZone(timeZone);
  const { from, until } = timeRangeOf(period);
  expect(from).toBe(start);
  expect((Date.parse(until) - Date.parse(from)) / HOUR).toBe(hours);
});

test('a skipped time is read as an hour later, and a repeated time as the second', () => {
  inTimeZone('Europe/Berlin');
  expect(formatInstant(parseLocalTime('2024-03-31T02:30:00'))).toBe('2024-03-31T03:30:00+02:00');
  expect(formatInstant(parseLocalTime('2024-10-27T02:30:00'))).toBe('2024-10-27T02:30:00+01:00');
});

test('only the first of two equal local times is shown with its offset', () => {
  inTimeZone('Europe/Berlin');
  const times = ['2024-10-26T23:30Z', '2024-10-27T00:30Z', '2024-10-27T01:30Z'];
  expect(times.map((time) => formatLocalTime(new Date(time)))).toEqual([
    '2024-10-27T01:30:00',
    '2024-10-27T02:30:00+02:00',
    '2024-10-27T02:30:00',
  ]);
});

test("the platform's fixed offset also holds in the years when China had summer time", () => {
  expect(formatInstant(new Date('1988-07-01T00:00Z'))).toBe('1988-07-01T08:00:00+08:00');
  inTimeZone('Asia/Shanghai');
  expect(formatInstant(new Date('1988-07-01T00:00Z'))).toBe('1988-07-01T09:00:00+09:00');
});
