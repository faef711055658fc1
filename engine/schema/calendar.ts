import dayjs from 'dayjs';
import utc from 'dayjs/plugin/utc.js';
import { memoize } from 'lodash-es';
import { offsetAt, timeOfClock } from './time-zone.ts';

dayjs.extend(utc);

export interface DateOffset {
  years?: number;
  months?: number;
  days?: number;
}

const DAY = 86_400_000;

const formatOffset = memoize(
  (offset: number): string =>
    (offset < 0 ? '-' : '+') + new Date(Math.abs(offset)).toISOString().slice(11, 16),
);

/** Formats a time in the project's time zone, with the offset that the zone had then. */
export function formatInstant(time: Date): string {
  const offset = offsetAt(time.getTime());
  return new Date(time.getTime() + offset).toISOString().slice(0, 19) + formatOffset(offset);
}

/** The time at which the project's clocks show `text`, which is written as 2024-03-15T08:30:00. */
export function parseLocalTime(text: string): Date {
  return new Date(timeOfClock(Date.parse(`${text}Z`)));
}

/** Leaves out an instant's offset, unless it is in the hour that the clocks repeat and would be read as the later time. */
export function shortenInstant(instant: string): string {
  const local = instant.slice(0, 19);
  // Only a time before a change of clocks can be ambiguous, and this test is quick enough for every cell of an export.
  const time = Date.parse(instant);
  if (local === instant || isNaN(time) || offsetAt(time) === offsetAt(time + DAY)) return local;
  return parseLocalTime(local).getTime() === time ? local : instant;
}

export function formatLocalTime(time: Date): string {
  return shortenInstant(formatInstant(time));
}

/** The first instant of a day. It is not midnight where summer time skips that. */
export function startOfDay(day: string): string {
  return formatInstant(new Date(timeOfClock(Date.parse(day), 'earlier')));
}

export function isStartOfDay(instant: string): boolean {
  return instant === startOfDay(instant.slice(0, 10));
}

export function dayOf(time: Date): string {
  return formatInstant(time).slice(0, 10);
}

export function monthOf(time: Date): string {
  return formatInstant(time).slice(0, 7);
}

export function isDay(text: string): boolean {
  const time = Date.parse(text);
  return /^[12]\d{3}-\d\d-\d\d$/.test(text) && !isNaN(time) && new Date(time).toISOString().startsWith(text);
}

export function isMonth(text: string): boolean {
  return /^[12]\d{3}-(0[1-9]|1[0-2])$/.test(text);
}

export function shiftDay(day: string, { years = 0, months = 0, days = 0 }: DateOffset): string {
  return dayjs
    .utc(day)
    .add(years * 12 + months, 'month')
    .add(days, 'day')
    .format('YYYY-MM-DD');
}

export function shiftMonth(month: string, months: number): string {
  const count = Number(month.slice(0, 4)) * 12 + Number(month.slice(5, 7)) - 1 + months;
  return `${Math.floor(count / 12)}-${String((count % 12) + 1).padStart(2, '0')}`;
}

/** The time range of a month, a day or an instant. `from` is inclusive and `until` is exclusive. */
export function timeRangeOf(value: string): { from: string; until: string } {
  if (isMonth(value))
    return { from: startOfDay(`${value}-01`), until: startOfDay(`${shiftMonth(value, 1)}-01`) };
  if (isDay(value)) return { from: startOfDay(value), until: startOfDay(shiftDay(value, { days: 1 })) };
  return { from: value, until: formatInstant(new Date(Date.parse(value) + 1000)) };
}
