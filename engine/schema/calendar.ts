import dayjs from 'dayjs';
import utc from 'dayjs/plugin/utc.js';

dayjs.extend(utc);

/** The HTTP contract's zone, whatever the server's or the browser's. It has no daylight saving. */
export const ZONE = '+08:00';
const ZONE_MS = 8 * 3_600_000;

export interface DateOffset {
  years?: number;
  months?: number;
  days?: number;
}

export function formatInstant(time: Date): string {
  return new Date(time.getTime() + ZONE_MS).toISOString().slice(0, 19) + ZONE;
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
  const midnight = (day: string): string => `${day}T00:00:00${ZONE}`;
  if (isMonth(value)) return { from: midnight(`${value}-01`), until: midnight(`${shiftMonth(value, 1)}-01`) };
  if (isDay(value)) return { from: midnight(value), until: midnight(shiftDay(value, { days: 1 })) };
  return { from: value, until: formatInstant(new Date(Date.parse(value) + 1000)) };
}
