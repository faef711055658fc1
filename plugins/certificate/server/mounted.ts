/** The cylinders that are mounted on a vehicle, and their entries on a certificate. */
import { filter, groupBy, keyBy, map } from 'lodash-es';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { type Phrase, phrase } from '../../../engine/schema/phrase.ts';
import { takeTurn } from '../../../engine/server/database/database.ts';
import type { Context } from '../../../engine/server/platform.ts';
import type { Writing } from '../../../engine/server/write/draft.ts';
import { addRows, storedWith } from '../../../engine/server/write/revise.ts';
import { APPROVAL, STATUS, VEHICLE } from '../../archive/codes.ts';
import { kindOf, loadRuleBook } from '../../archive/server/rule-book.ts';
import { MOST_CYLINDERS } from '../protocol.ts';

export const isInUse = ({ approvalStatus, cylinderStatus }: Row): boolean =>
  approvalStatus === APPROVAL.approved && cylinderStatus === STATUS.normal;

export function isFit(cylinder: Row, thisMonth: string): boolean {
  return isInUse(cylinder) && !cylinder.blackList && String(cylinder.nextInspectionDate) >= thisMonth;
}

/**
 * Returns a function that lists an application's cylinders: all that are in use on its user unit's vehicle, whoever
 * registered them.
 */
export async function mountedFor(
  writing: Writing,
  applications: Values[],
): Promise<(application: Values) => Row[]> {
  await takeTurn(writing.db, 'cylinder');
  const keyOf = ({ plateNum, departmentId }: Values): string => JSON.stringify([plateNum, departmentId]);
  const all = await storedWith(writing, 'cylinder', 'plateNum', map(applications, 'plateNum'));
  const mounted = groupBy(filter(all, { category: VEHICLE }).filter(isInUse), keyOf);
  return (application) => mounted[keyOf(application)] ?? [];
}

export function faultInMounted(plate: string, mounted: Row[], thisMonth: string): Phrase | undefined {
  const unfit = mounted.find((cylinder) => !isFit(cylinder, thisMonth));
  if (mounted.length === 0) return phrase('{plate} 没有在用的气瓶档案，或不在您的权限范围内', { plate });
  if (mounted.length > MOST_CYLINDERS)
    return phrase('{plate} 名下有 {count} 只在用气瓶，一张登记证最多列 {limit} 只', {
      plate,
      count: mounted.length,
      limit: MOST_CYLINDERS,
    });
  return (
    unfit &&
    phrase('{plate} 的气瓶 {barcode} 已超期或在黑名单上，不能发证', { plate, barcode: String(unfit.barcode) })
  );
}

/**
 * Returns a function that builds a cylinder's entry on a certificate. The entry is a copy, so later changes to the
 * archive do not alter it.
 */
export async function entryMaker(
  writing: Context,
  cylinders: Values[],
): Promise<(cylinder: Values) => Values> {
  const book = await loadRuleBook(writing.db);
  const vendors = keyBy(await storedWith(writing, 'vendor', 'id', map(cylinders, 'vendorId')), 'id');
  return (cylinder) => ({
    cylinderId: cylinder.id,
    productName: kindOf(cylinder, book)?.typeName ?? '-',
    medium: kindOf(cylinder, book)?.mediumName ?? '-',
    workPressure: cylinder.nominalWorkingPressure,
    cubage: cylinder.volume,
    manufactureName: vendors[Number(cylinder.vendorId)]?.vendorName,
    productionDate: cylinder.makeDate,
    productNo: cylinder.serialNumber,
    ownedNo: cylinder.selfCode,
  });
}

export async function addEntries(
  context: Context,
  mounted: { certificateId: number; cylinder: Values }[],
): Promise<void> {
  const entryOf = await entryMaker(context, map(mounted, 'cylinder'));
  await addRows(
    context,
    'certifiedCylinder',
    mounted.map(({ certificateId, cylinder }) => ({ ...entryOf(cylinder), certificateId })),
  );
}
