/** The detectors' inputs and results. Times are in milliseconds. */
import { dayOf, type EntityRow, shiftDay, timeRangeOf } from 'qiping/plugin';
import { DAY } from '../filling/index.ts';

export const WEEK = 7 * DAY;
export const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

export type WarningKind = EntityRow<'warning'>['kind'];

export interface Filling extends Pick<
  EntityRow<'filling'>,
  'id' | 'stationId' | 'category' | 'balance' | 'endWeight'
> {
  barcode: string;
  isFromDevice: boolean;
  spec: string | null;
  begin: number;
  seconds: number | null;
  /** The gas that went in, in kg. */
  weight: number;
}

export interface Check extends Pick<
  EntityRow<'fillingCheck'>,
  'id' | 'stationId' | 'stage' | 'operatorName'
> {
  barcode: string;
  time: number;
}

/** A figure that supports a warning. Only its name is translated, so its value must contain no words. */
export interface SupportingFigure {
  name: string;
  value: string;
}

/**
 * One kind of anomaly at one station in one week. Findings with the same kind, station, week and subject become one
 * warning.
 */
export interface Finding {
  kind: WarningKind;
  stationId: number;
  /** The week's Monday. */
  week: string;
  /** The barcode, scale, person or figure that it is about. */
  subject: string;
  reason: string;
  grounds: SupportingFigure[];
  fillingIds?: number[];
  checkIds?: number[];
}

export const createSupportingFigure = (name: string, value: string | number | null): SupportingFigure => ({
  name,
  value: String(value || (value ?? '-')),
});

export const startOf = (day: string): number => Date.parse(timeRangeOf(day).from);

/** Returns the Monday of the week, in the project's time zone. */
export function weekOf(time: number): string {
  const day = dayOf(new Date(time));
  const daysSinceMonday = (new Date(day).getUTCDay() + 6) % 7;
  return shiftDay(day, { days: -daysSinceMonday });
}

export const shiftWeek = (week: string, weeks: number): string => shiftDay(week, { days: 7 * weeks });

/** A ledger that gives only the day puts every record at midnight. */
export const hasTimeOfDay = (time: number): boolean => time !== startOf(dayOf(new Date(time)));

/** Some clocks give no seconds. */
export const isWholeMinute = (time: number): boolean => time % MINUTE === 0;
