import { expect, test } from 'vitest';
import { InvalidValueError } from '../../../../engine/schema/field-types/field-type.ts';
import { typeOf } from '../../../../engine/schema/field-types/index.ts';
import { inTimeZone } from '../../../support/time-zone.ts';

const read = (type, cell) => typeOf({ type }).fromCell(cell, { type });

test.each([
  ['2024-01-15 08:30', '2024-01-15T08:30:00+01:00'],
  ['15.07.2024 08:30', '2024-07-15T08:30:00+02:00'],
  ['Jul 15, 2024 8:30 PM', '2024-07-15T20:30:00+02:00'],
  ['2024-07-15T22:30:00Z', '2024-07-16T00:30:00+02:00'],
  ['2024-07-15 08:30:00 -0430', '2024-07-15T15:00:00+02:00'],
  ['Mon Jul 15 2024 08:30:00 GMT+0200 (Central European Summer Time)', '2024-07-15T08:30:00+02:00'],
  ['2024-03-31 02:30', '2024-03-31T03:30:00+02:00'],
  ['2024-10-27 02:30', '2024-10-27T02:30:00+01:00'],
  ['2024-10-27T00:30:00Z', '2024-10-27T02:30:00+02:00'],
  ['2024-10-27T01:30:00Z', '2024-10-27T02:30:00+01:00'],
  [{ date: '2024-07-15T08:30:00' }, '2024-07-15T08:30:00+02:00'],
])('in Berlin, the cell %j is the instant %s', (cell, instant) => {
  inTimeZone('Europe/Berlin');
  expect(read('instant', cell)).toBe(instant);
});

test("a time with an offset has the day and the month of the project's zone", () => {
  const cell = '2024-03-31T22:30:00Z';
  inTimeZone('Europe/Berlin');
  expect([read('day', cell), read('month', cell)]).toEqual(['2024-04-01', '2024-04']);
});

test.each([
  ['Asia/Shanghai', 'Mon Jan 15 08:30:00 CST 2024', '2024-01-15T08:30:00+08:00'],
  ['America/Chicago', 'Mon Jan 15 08:30:00 CST 2024', '2024-01-15T08:30:00-06:00'],
  // The first 01:30 of that night was CDT.
  ['America/Chicago', 'Sun Nov 03 01:30:00 CST 2024', '2024-11-03T01:30:00-06:00'],
])('in %s, %s is %s', (timeZone, cell, instant) => {
  inTimeZone(timeZone);
  expect(read('instant', cell)).toBe(instant);
});

test.each([
  ['Europe/Berlin', 'Mon Jan 15 08:30:00 CST 2024'],
  ['Europe/Berlin', 'Mon Jan 15 08:30:00 EST 2024'],
  ['Europe/Berlin', '05.03.2024 08:30'],
  // Chicago is in CDT then, so the text comes from elsewhere.
  ['America/Chicago', 'Mon Jul 15 08:30:00 CST 2024'],
])('in %s, %s is refused and not guessed', (timeZone, cell) => {
  inTimeZone(timeZone);
  expect(() => read('instant', cell)).toThrow(InvalidValueError);
});
