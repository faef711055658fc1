/** The cylinders that are mounted on a vehicle, and their entries on a certificate. */
import { filter, groupBy, keyBy, map } from 'lodash-es';
import {
  acquireAdvisoryLock,
  type Context,
  type EntityRow,
  findStoredRows,
  insertUnchecked,
  type Message,
  msg,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL, STATUS, VEHICLE } from '../../archive/index.ts';
import { findCylinderKind, loadRuleBook } from '../../archive/server/index.ts';
import { MAX_CYLINDERS } from '../protocol.ts';

export const isInUse = ({ approvalStatus, cylinderStatus }: EntityRow): boolean =>
  approvalStatus === APPROVAL.approved && cylinderStatus === STATUS.normal;

export function isFit(cylinder: EntityRow, thisMonth: string): boolean {
  return isInUse(cylinder) && !cylinder.blackList && String(cylinder.nextInspectionDate) >= thisMonth;
}

/**
 * Returns a function that lists an application's cylinders: all that are in use on its user unit's vehicle, whoever
 * registered them.
 */
export async function loadMountedCylinders(
  context: WriteContext,
  applications: Values[],
): Promise<(application: Values) => EntityRow[]> {
  await acquireAdvisoryLock(context.db, 'cylinder');
  const keyOf = ({ plateNum, departmentId }: Values): string => JSON.stringify([plateNum, departmentId]);
  const all = await findStoredRows(
    withoutScope(context, 'a vehicle may carry cylinders of several units'),
    'cylinder',
    'plateNum',
    map(applications, 'plateNum'),
  );
  const mounted = groupBy(filter(all, { category: VEHICLE }).filter(isInUse), keyOf);
  return (application) => mounted[keyOf(application)] ?? [];
}

export function validateMountedCylinders(
  plate: string,
  mounted: EntityRow[],
  thisMonth: string,
): Message | undefined {
  const unfit = mounted.find((cylinder) => !isFit(cylinder, thisMonth));
  if (mounted.length === 0) return msg('{plate} 没有在用的气瓶档案，或不在您的权限范围内', { plate });
  if (mounted.length > MAX_CYLINDERS)
    return msg('{plate} 名下有 {count} 只在用气瓶，一张登记证最多列 {limit} 只', {
      plate,
      count: mounted.length,
      limit: MAX_CYLINDERS,
    });
  return (
    unfit &&
    msg('{plate} 的气瓶 {barcode} 已超期或在黑名单上，不能发证', { plate, barcode: String(unfit.barcode) })
  );
}

/**
 * Returns a function that builds a cylinder's entry on a certificate. The entry is a copy, so later changes to the
 * archive do not alter it.
 */
export async function createEntryBuilder(
  context: Context,
  cylinders: Values[],
): Promise<(cylinder: Values) => Values> {
  const ruleBook = await loadRuleBook(context.db);
  const vendors = keyBy(
    await findStoredRows(
      withoutScope(context, 'the certificate names each maker'),
      'vendor',
      'id',
      map(cylinders, 'vendorId'),
    ),
    'id',
  );
  return (cylinder) => ({
    cylinderId: cylinder.id,
    productName: findCylinderKind(cylinder, ruleBook)?.typeName ?? '-',
    medium: findCylinderKind(cylinder, ruleBook)?.mediumName ?? '-',
    workPressure: cylinder.nominalWorkingPressure,
    cubage: cylinder.volume,
    manufactureName: vendors[Number(cylinder.vendorId)]?.vendorName,
    productionDate: cylinder.makeDate,
    productNo: cylinder.serialNumber,
    ownedNo: cylinder.selfCode,
  });
}

export async function insertCertificateEntries(
  context: Context,
  mounted: { certificateId: number; cylinder: Values }[],
): Promise<void> {
  const buildEntry = await createEntryBuilder(context, map(mounted, 'cylinder'));
  await insertUnchecked(
    context,
    'certifiedCylinder',
    mounted.map(({ certificateId, cylinder }) => ({ ...buildEntry(cylinder), certificateId })),
  );
}
