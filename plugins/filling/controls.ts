/** The rules that regulators set for a station: how often it may fill a cylinder, and the response to each verdict. */
import { filter, maxBy } from 'lodash-es';
import { type EntityRow, levelOf } from 'qiping/plugin';
import type { Verdict } from './verdicts.ts';

export type VerdictResponse = EntityRow<'lockRule'>['response'];

/** A rule applies to one station or, without one, to all stations in a division and below it. */
type RuleScope = Pick<EntityRow<'lockRule'>, 'divisionCode' | 'stationId'>;

export type LockRule = RuleScope & Pick<EntityRow<'lockRule'>, 'verdict' | 'response'>;

export type FillingLimit = RuleScope & Pick<EntityRow<'fillingLimit'>, 'category' | 'timesADay'>;

export interface Lock extends Pick<EntityRow<'lock'>, 'reason'> {
  /** Null for the whole station. */
  deviceNumber: string | null;
  isLocked: boolean;
  /** When it was last locked or unlocked. */
  time: number | null;
  /** When the device was registered. Null for a kind of device that does not fill. */
  since: number | null;
}

export interface LockChange extends Pick<Lock, 'deviceNumber' | 'isLocked'> {
  time: number;
}

const DEFAULT_DAILY_LIMIT = 2;
const STATION_LEVEL = 4;

const specificityOf = ({ stationId, divisionCode }: RuleScope): number =>
  stationId ? STATION_LEVEL : levelOf(divisionCode);

/** `rules` are those that apply to the station. The most specific one decides. */
export function findVerdictResponse(verdict: Verdict, rules: LockRule[]): VerdictResponse {
  return (
    maxBy(filter(rules, { verdict }), specificityOf)?.response ??
    (verdict === 'noBeforeCheck' ? 'warn' : 'refuse')
  );
}

/** If two limits have the same scope, the one that names the category decides. */
export function findDailyLimit(category: number, limits: FillingLimit[]): number {
  const applying = limits.filter((limit) => (limit.category ?? category) === category);
  return (
    maxBy(applying, (limit) => specificityOf(limit) * 2 + Number(limit.category !== null))?.timesADay ??
    DEFAULT_DAILY_LIMIT
  );
}

/**
 * Finds the lock that stops a device. A device registered after another was locked is stopped too, since it could be
 * that device under a new number.
 */
export function findBlockingLock(deviceNumber: string | undefined, locks: Lock[]): Lock | undefined {
  const own = locks.find((lock) => lock.deviceNumber === deviceNumber);
  const couldBeRenumbered = ({ time }: Lock): boolean => (own?.since ?? Infinity) > (time ?? 0);
  return locks.find(
    (lock) => lock.isLocked && (lock === own || lock.deviceNumber === null || couldBeRenumbered(lock)),
  );
}

/** Whether the station or the device was locked at that time. `changes` are the station's, oldest first. */
export function wasLocked(deviceNumber: string | undefined, time: number, changes: LockChange[]): boolean {
  // Times are whole seconds, and a lock may have come after a filling in the same second, so that second does not
  // count.
  return [null, deviceNumber].some(
    (subject) =>
      changes.findLast(
        (change) => change.deviceNumber === subject && change.time + Number(change.isLocked) <= time,
      )?.isLocked,
  );
}
