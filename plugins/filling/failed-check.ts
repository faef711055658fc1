/** Decides whether a failed check still blocks a cylinder or a vessel. Times are in milliseconds. */
import { filter, map, max, maxBy, sortBy } from 'lodash-es';
import type { EntityRow } from 'qiping/plugin';

export interface Check extends Pick<EntityRow<'fillingCheck'>, 'stationId' | 'stage' | 'passed'> {
  time: number;
  /** When the server received it. It is set when `time` may come from a device's clock. */
  received?: number;
  /** The order among checks made at the desk, which the server times itself. */
  deskOrder?: number | null;
}

export interface PassedInspection {
  /**
   * The latest moment at which it can have been made: the end of its day, or the time it was entered if that is
   * earlier.
   */
  madeBy: number;
  /** When it took effect. It does not clear a filling that began earlier. */
  since: number;
}

export const isPassedBeforeCheck = ({ stage, passed }: Check): boolean => stage === 'before' && passed;

/**
 * Only checks from the desk have a known order within a second. Otherwise a check after filling counts as the later,
 * and then a failed one.
 */
function findLastInSameSecond(checks: Check[]): Check | undefined {
  return checks.every(({ deskOrder }) => deskOrder)
    ? maxBy(checks, 'deskOrder')
    : sortBy(
        checks,
        ({ stage }) => stage === 'after',
        ({ passed }) => !passed,
      ).pop();
}

/** A device whose clock runs fast can date a pass after a failure that really came later. Such a pass is ignored. */
function isOverruled({ passed, time, received = time }: Check, checks: Check[]): boolean {
  return (
    passed &&
    time > received &&
    checks.some(
      (other) =>
        !other.passed && other.time < time && Math.min(other.time, other.received ?? other.time) > received,
    )
  );
}

/** The latest check before a filling that begins at `begin`, if it failed and no inspection has passed since. */
export function findFailedCheck(
  begin: number,
  checks: Check[],
  inspections: PassedInspection[],
): Check | undefined {
  if (checks.every(({ passed }) => passed)) return undefined;
  // A check after filling with the same second as the filling belongs to that filling, so it is not an earlier one.
  const earlier = checks.filter(({ time, stage }) => time < begin || (time === begin && stage === 'before'));
  const counted = earlier.filter((check) => !isOverruled(check, earlier));
  const latest = findLastInSameSecond(filter(counted, { time: max(map(counted, 'time')) }));
  if (!latest || latest.passed) return undefined;
  return inspections.some(({ madeBy, since }) => madeBy > latest.time && since <= begin) ? undefined : latest;
}
