/**
 * Regions form a hierarchy, which their codes spell: two digits for each level, padded with zeros. A module declares
 * the number of levels and the names under "codes" in region.json. Without that, a project has no regions.
 */
import { range, uniq } from 'lodash-es';
import { type Message, msg } from './messages.ts';
import type { RegionCodesSpec } from './spec.generated.ts';

const DIGITS_PER_LEVEL = 2;

/** The name of the field that holds a row's region. */
export const REGION_FIELD = 'divisionCode';

/** A project without regions stores its administrators' edits under this code. */
export const NO_REGION = '';

/** A code starts with a digit other than zero, and skips no level. */
export function isRegionCode(codes: Pick<RegionCodesSpec, 'levels'> | undefined, code: string): boolean {
  if (!codes) return code === NO_REGION;
  return code.length === codes.levels * DIGITS_PER_LEVEL && /^[1-9]\d((?!00)\d\d)*(00)*$/.test(code);
}

export function invalidRegionCode(codes: RegionCodesSpec | undefined, code: string): Message {
  return msg(codes?.message ?? '没有地区“{code}”', { code });
}

/** The codes of the regions above this one, widest first, and then its own. */
export function lineageOf(code: string | undefined): string[] {
  if (!code) return [];
  const ends = range(0, code.length, DIGITS_PER_LEVEL).map((start) => start + DIGITS_PER_LEVEL);
  return uniq(ends.map((end) => code.slice(0, end).padEnd(code.length, '0')));
}

/** The widest regions have level 1. */
export function levelOf(code: string): number {
  return lineageOf(code).length;
}

/** The rows that apply in a region, lowest priority first. */
export function inForce<T extends { divisionCode: string }>(rows: T[], region: string | undefined): T[] {
  return [NO_REGION, ...lineageOf(region)].flatMap((code) =>
    rows.filter(({ divisionCode }) => divisionCode === code),
  );
}

/** What the codes of a region, and of all below it, start with. */
export function prefixOf(code: string): string {
  return code.slice(0, levelOf(code) * DIGITS_PER_LEVEL);
}

/** Whether a region lies under another, and is not that region itself. */
export function isBelow(code: string, above: string): boolean {
  return code !== above && lineageOf(code).includes(above);
}
