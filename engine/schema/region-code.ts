/**
 * Regions form a hierarchy, which their codes spell: some digits for each level, and zeros for the levels below. A
 * module declares the digits and the names under "codes" in region.json. Without that, a project has no regions.
 */
import { sum, uniq } from 'lodash-es';
import { type Message, msg } from './messages.ts';
import type { RegionCodesSpec } from './spec.generated.ts';

/** A filter on a region lists every code below it, so codes must be short. */
export const MAX_REGION_DIGITS = 8;

/** One process serves one project, so the digits of each level are set once for the process. */
let regionDigits: number[] = [];

export function setRegionDigits(digits: number[]): void {
  regionDigits = digits;
}

/** The position in a code at which each level ends. */
export function levelEnds(digits = regionDigits): number[] {
  return digits.map((_, level) => sum(digits.slice(0, level + 1)));
}

/** The name of the field that holds a row's region. */
export const REGION_FIELD = 'divisionCode';

/** A project without regions stores its administrators' edits under this code. */
export const NO_REGION = '';

/** A code starts with a digit other than zero, and skips no level. */
export function isRegionCode(codes: Pick<RegionCodesSpec, 'digits'> | undefined, code: string): boolean {
  if (!codes) return code === NO_REGION;
  if (code.length !== sum(codes.digits) || !/^[1-9]\d*$/.test(code)) return false;
  const ends = levelEnds(codes.digits);
  return ends.every((end, level) => {
    const start = ends[level - 1] ?? 0;
    return Number(code.slice(start, end)) > 0 || Number(code.slice(end)) === 0;
  });
}

export function invalidRegionCode(codes: RegionCodesSpec | undefined, code: string): Message {
  return msg(codes?.message ?? '没有地区“{code}”', { code });
}

/** The codes of the regions above this one, widest first, and then its own. */
export function lineageOf(code: string | undefined): string[] {
  if (!code) return [];
  return uniq([...levelEnds().map((end) => code.slice(0, end).padEnd(code.length, '0')), code]);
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
  return code.slice(0, levelEnds()[levelOf(code) - 1]);
}

/** Whether a region lies under another, and is not that region itself. */
export function isBelow(code: string, above: string): boolean {
  return code !== above && lineageOf(code).includes(above);
}
