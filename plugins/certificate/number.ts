import { fillPlaceholders } from '../../engine/schema/protocol.ts';
import provinces from './provinces.json' with { type: 'json' };

export const SERIAL = '{serial}';

export const provinceOf = (division: string): string =>
  (provinces as Record<string, string>)[division.slice(0, 2)] ?? '';

/** Fills in every placeholder of the template except the serial. Each resulting series is numbered from 1. */
export function seriesOf(template: string, division: string, day: string): string {
  const values: Record<string, string> = { province: provinceOf(division), division, year: day.slice(2, 4) };
  return fillPlaceholders(template, (name) => (Object.hasOwn(values, name) ? values[name] : undefined));
}

export const numberIn = (series: string, serial: number): string =>
  series.replace(SERIAL, String(serial).padStart(5, '0'));
