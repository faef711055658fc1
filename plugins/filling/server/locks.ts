/** Locks on stations and their devices, and the record of every refusal, lock and unlock. */
import { difference, map, memoize, pick, uniqBy } from 'lodash-es';
import {
  type Context,
  type Effect,
  type EntityRow,
  formatInstant,
  insertUnchecked,
  queryRows,
  sql,
  type Values,
} from 'qiping/plugin';
import { findBlockingLock, findVerdictResponse, wasLocked } from '../controls.ts';
import type { LockState, Reason } from '../protocol.ts';
import type { Verdict } from '../verdicts.ts';
import { Facts } from './facts.ts';

export interface Incident {
  stationId: number;
  deviceNumber?: string;
  cylinderBarcode: string;
  verdicts: Reason[];
}

const LOCKED_BY_RULE = '按锁秤规则自动锁定';

export async function logLockEvents(context: Context, events: Values[]): Promise<void> {
  await insertUnchecked(context, 'lockEvent', events);
}

/** Locks the device, or the whole station if the device is not known. An existing lock keeps its reason. */
export async function lockByRule(context: Context, incident: Incident): Promise<void> {
  const { stationId, deviceNumber = null, verdicts } = incident;
  const [locked] = await queryRows<Pick<EntityRow<'lock'>, 'deviceId'>>(
    context.db,
    sql`
    update device_lock set version = version + 1, state = 'locked', reason = ${LOCKED_BY_RULE}, verdicts = ${verdicts}::text[],
      user_name = null, time = ${formatInstant(context.now)}::timestamptz
    where station_id = ${stationId} and state = 'open' and device_id is not distinct from (
      select id from device where station_id = ${stationId} and device_number = ${deviceNumber})
    returning device_id as "deviceId"`,
  );
  if (locked)
    await logLockEvents(context, [
      { ...incident, event: 'locked', reason: LOCKED_BY_RULE, deviceNumber: locked.deviceId && deviceNumber },
    ]);
}

/**
 * Logs the fillings that were made in spite of a lock, and locks each device that made a filling whose verdict calls
 * for a lock.
 */
export async function enforceLocks(context: Context, fillings: Values[], facts: Facts): Promise<void> {
  const [ignored, breaches]: [Values[], Incident[]] = [[], []];
  const changesAt = memoize((stationId: number) => facts.lockChangesAt(stationId));
  for (const {
    stationId: id,
    balance,
    cylinderBarcode,
    beginTime,
    verdicts: found,
    exemptVerdicts,
  } of fillings) {
    const [stationId, verdicts] = [Number(id), found as Verdict[]];
    const incident = {
      stationId,
      deviceNumber: (balance ?? undefined) as string | undefined,
      cylinderBarcode: String(cylinderBarcode),
      verdicts,
    };
    if (wasLocked(incident.deviceNumber, Date.parse(String(beginTime)), changesAt(stationId)))
      ignored.push({ ...incident, event: 'ignored', time: beginTime });
    const locking = difference(verdicts, (exemptVerdicts ?? []) as Verdict[]).filter(
      (verdict) => findVerdictResponse(verdict, facts.station(stationId).rules) === 'lock',
    );
    if (locking.length > 0) breaches.push({ ...incident, verdicts: locking });
  }
  await logLockEvents(context, ignored);
  for (const breach of uniqBy(breaches, ({ stationId, deviceNumber }) => `${stationId} ${deviceNumber}`))
    await lockByRule(context, breach);
}

export const logLockChange: Effect = async (rows, context) => {
  const devices = await queryRows<Pick<EntityRow<'device'>, 'id' | 'deviceNumber'>>(
    context.db,
    sql`select id, device_number as "deviceNumber" from device where id in (${sql.join(map(rows, 'deviceId'))})`,
  );
  await logLockEvents(
    context,
    rows.map((row) => ({
      ...pick(row, 'stationId', 'reason', 'userName'),
      event: row.state,
      deviceNumber: devices.find(({ id }) => id === row.deviceId)?.deviceNumber,
    })),
  );
};

export async function loadLockStates(
  { db, t }: Context,
  stationId: number,
): Promise<(deviceNumber: string | undefined) => LockState> {
  const { locks } = await Facts.read(db, ['locks'], [], [stationId]);
  return (deviceNumber) => {
    const lock = findBlockingLock(deviceNumber, locks);
    return { locked: lock !== undefined, reason: lock?.reason ? t(lock.reason) : null };
  };
}
