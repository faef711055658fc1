/** The periods that a report groups dates by, written as 2024-03-15, 2024-W11, 2024-03, 2024-Q1 and 2024. */
import dayjs, { type Dayjs } from 'dayjs';
import isoWeek from 'dayjs/plugin/isoWeek.js';
import { type DateOffset, shiftDay } from './calendar.ts';
import type { Bucket, Field } from './model.ts';

dayjs.extend(isoWeek);

/** An hour is left out, because it stands for that hour of any day. */
export type PeriodSize = Exclude<Bucket, 'hour'>;

interface PeriodKind {
  length: DateOffset;
  /** Writes the period that contains a day. */
  format(day: Dayjs): string;
  firstDay(period: string): Dayjs;
}

const [yearIn, numberIn] = [
  (period: string) => period.slice(0, 4),
  (period: string) => Number(period.slice(6)),
];

const PERIODS: Record<PeriodSize, PeriodKind> = {
  day: { length: { days: 1 }, format: (day) => day.format('YYYY-MM-DD'), firstDay: (day) => dayjs.utc(day) },
  week: {
    length: { days: 7 },
    format: (day) => `${day.isoWeekYear()}-W${String(day.isoWeek()).padStart(2, '0')}`,
    // The 4th of January is always in the first week.
    firstDay: (week) =>
      dayjs
        .utc(`${yearIn(week)}-01-04`)
        .isoWeekday(1)
        .add(numberIn(week) - 1, 'week'),
  },
  month: {
    length: { months: 1 },
    format: (day) => day.format('YYYY-MM'),
    firstDay: (month) => dayjs.utc(`${month}-01`),
  },
  quarter: {
    length: { months: 3 },
    format: (day) => `${day.year()}-Q${Math.floor(day.month() / 3) + 1}`,
    firstDay: (quarter) => dayjs.utc(`${yearIn(quarter)}-01-01`).add(3 * (numberIn(quarter) - 1), 'month'),
  },
  year: {
    length: { years: 1 },
    format: (day) => day.format('YYYY'),
    firstDay: (year) => dayjs.utc(`${year}-01-01`),
  },
};

/** The size of a group's periods. A day or a month that is grouped as it is counts as one too. */
export function bucketOf({ origin, type }: Field): Bucket | undefined {
  if (origin.kind === 'bucket') return origin.size;
  return type === 'day' || type === 'month' ? type : undefined;
}

/** Whether such periods are made of days, so that they cannot be put together from months. */
export function isFinerThanMonth(size: Bucket | undefined): boolean {
  return size === 'hour' || size === 'day' || size === 'week';
}

/** The first and the last day of a period. Throws if there is no such period, as with 2023-W53. */
export function daysOfPeriod(period: string, size: PeriodSize): [first: string, last: string] {
  const kind = PERIODS[size];
  const start = kind.firstDay(period);
  if (!start.isValid() || kind.format(start) !== period) throw new RangeError(`"${period}" is no ${size}.`);
  const first = PERIODS.day.format(start);
  return [first, shiftDay(shiftDay(first, kind.length), { days: -1 })];
}

/** The first day of the period that contains this day. */
export function startOfPeriod(day: string, size: PeriodSize): string {
  return daysOfPeriod(PERIODS[size].format(dayjs.utc(day)), size)[0];
}

export function nextPeriod(period: string, size: PeriodSize): string {
  const [, last] = daysOfPeriod(period, size);
  return PERIODS[size].format(dayjs.utc(last).add(1, 'day'));
}
