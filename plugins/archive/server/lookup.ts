/** Lookups and checks of cylinders, for the save rules of other entities. */
import { map, partition, uniq } from 'lodash-es';
import {
  catalogFor,
  CodeIndex,
  type Context,
  displayValue,
  type Draft,
  type EntityRow,
  type FieldProblem,
  findRows,
  getOrThrow,
  type Json,
  lockRows,
  type Message,
  type MessageValues,
  msg,
  type Scalar,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL } from '../codes.ts';

/**
 * Finds and locks the registered cylinders in the caller's scope that have one of these values in a field. Returns the
 * stored rows.
 */
export async function findCylindersInScope(
  context: Context,
  fieldName: string,
  values: Scalar[],
): Promise<EntityRow<'cylinder'>[]> {
  const path = [getOrThrow(getOrThrow(context.catalog.entities, 'cylinder').fields, fieldName)];
  const found = await findRows(context, 'cylinder', {
    matching: { kind: 'in', path, values: uniq(values) },
    fields: [],
  });
  const locked = await lockRows(
    withoutScope(context, 'the ids come from a scoped read'),
    'cylinder',
    map(found, 'id'),
  );
  return [...locked.values()];
}

export const notInArchiveMessage = (barcode: string): Message =>
  msg('{barcode} 没有档案，或不在您的权限范围内', { barcode });

/**
 * Finds each draft's cylinder. A new draft is matched by barcode within the caller's scope, and gets a problem if there
 * is no match.
 */
export async function resolveDraftCylinders<D extends Draft>(
  drafts: D[],
  context: WriteContext,
): Promise<Map<D, EntityRow<'cylinder'>>> {
  const [existing, created] = partition(drafts, 'before');
  const own = await findCylindersInScope(
    context,
    'barcode',
    created.map(({ values }) => String(values.cylinderBarcode)),
  );
  const byBarcode = new CodeIndex(own, (row) => row.barcode);
  const byId = await lockRows(
    withoutScope(context, 'an existing record keeps its cylinder after a transfer'),
    'cylinder',
    map(existing, 'values.cylinderId'),
  );
  const found = new Map<D, EntityRow<'cylinder'>>();
  for (const draft of drafts) {
    const { values, before, problems } = draft;
    const cylinder = before ? byId.get(values.cylinderId) : byBarcode.get(values.cylinderBarcode);
    if (cylinder) found.set(draft, cylinder);
    else
      problems.push({
        field: 'cylinderBarcode',
        message: notInArchiveMessage(String(values.cylinderBarcode)),
      });
    values.cylinderId = cylinder?.id;
    if (cylinder && !before) values.cylinderBarcode = cylinder.barcode;
  }
  return found;
}

export function cylinderConflict(
  { barcode }: EntityRow,
  text: string,
  values: MessageValues = {},
): FieldProblem {
  return {
    field: 'cylinderBarcode',
    message: msg(text, { ...values, barcode: String(barcode) }),
    isConflict: true,
  };
}

/** Returns a problem unless the cylinder is approved, has one of these statuses, and still belongs to `owner`. */
export function validateCylinderStatus(
  { catalog }: Context,
  cylinder: EntityRow,
  statuses: number[],
  owner?: Json,
): FieldProblem | undefined {
  if (owner && owner !== cylinder.stationId)
    return cylinderConflict(cylinder, '{barcode} 已经过户给其他单位');
  if (cylinder.approvalStatus !== APPROVAL.approved)
    return cylinderConflict(cylinder, '{barcode} 的登记已被回退');
  if (statuses.includes(Number(cylinder.cylinderStatus))) return undefined;
  const status = displayValue(
    cylinder.cylinderStatus,
    getOrThrow(getOrThrow(catalog.entities, 'cylinder').fields, 'cylinderStatus'),
  );
  return cylinderConflict(cylinder, '{barcode} 现在的状态是“{status}”，不能办理', {
    status: msg(String(status)),
  });
}

/** Returns the value that a parameter has in a division. */
export function getDivisionParameter({ runtime }: Context, division: Json | undefined, name: string): Scalar {
  return getOrThrow(catalogFor(runtime, String(division)).parameters, name).value;
}

export const AUTOMATIC_AUDITOR = '自动审核';
