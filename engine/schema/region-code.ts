/** A division's code is two digits for its province, two for its city and two for its district. */
import { type Message, msg } from './messages.ts';

/** The name of the field that holds a row's division. */
export const REGION_FIELD = 'divisionCode';

export function isDivision(code: string): boolean {
  return /^[1-9]\d{5}$/.test(code) && !/^\d\d00(?!00)/.test(code);
}

/** A division's province, its city and itself. */
export function lineageOf(code: string | undefined): string[] {
  return code ? [...new Set([code.slice(0, 2).padEnd(6, '0'), code.slice(0, 4).padEnd(6, '0'), code])] : [];
}

/** 1 for a province, 2 for a city, 3 for a district. */
export function levelOf(code: string): number {
  return lineageOf(code).length;
}

/** The rows that apply in a division, weakest first. */
export function inForce<T extends { divisionCode: string }>(rows: T[], division: string | undefined): T[] {
  return lineageOf(division).flatMap((code) => rows.filter(({ divisionCode }) => divisionCode === code));
}

export const notADivision = (code: string): Message => msg('“{code}”不是六位的行政区划代码', { code });

/** What the codes of a division, and of all below it, start with. */
export function prefixOf(code: string): string {
  return code.slice(0, levelOf(code) * 2);
}

export function isBelow(code: string, above: string): boolean {
  return code !== above && lineageOf(code).includes(above);
}
