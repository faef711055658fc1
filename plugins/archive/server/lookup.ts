/** Lookups and checks of cylinders, for the save rules of other entities. */
import { map, partition, uniq } from 'lodash-es';
import { allOf, inService } from '../../../engine/schema/conditions.ts';
import { showValue } from '../../../engine/schema/field-types/index.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Json, Row, Scalar } from '../../../engine/schema/json.ts';
import { CodeIndex } from '../../../engine/schema/letter-case.ts';
import { type Phrase, phrase, type PhraseValues } from '../../../engine/schema/phrase.ts';
import { catalogIn, type Context } from '../../../engine/server/platform.ts';
import { readRows } from '../../../engine/server/query/read.ts';
import type { Draft, Remark, Writing } from '../../../engine/server/write/draft.ts';
import { holdRows } from '../../../engine/server/write/revise.ts';
import { APPROVAL } from '../codes.ts';

/**
 * Finds and locks the registered cylinders in the caller's scope that have one of these values in a field. Returns the
 * stored rows.
 */
export async function ownCylinders(context: Context, fieldName: string, values: Scalar[]): Promise<Row[]> {
  const entity = named(context.catalog.entities, 'cylinder');
  const where = allOf(inService(entity), {
    kind: 'in',
    path: [named(entity.fields, fieldName)],
    values: uniq(values),
  });
  return [
    ...(
      await holdRows(context, entity.name, map(await readRows(context, { entity, where, select: {} }), 'id'))
    ).values(),
  ];
}

export const notInArchive = (barcode: string): Phrase =>
  phrase('{barcode} 没有档案，或不在您的权限范围内', { barcode });

/**
 * Finds each draft's cylinder. A new draft is matched by barcode within the caller's scope, and gets a problem if there
 * is no match.
 */
export async function cylindersOf(drafts: Draft[], writing: Writing): Promise<Map<Draft, Row>> {
  const [old, fresh] = partition(drafts, 'before');
  const own = await ownCylinders(
    writing,
    'barcode',
    fresh.map(({ values }) => String(values.cylinderBarcode)),
  );
  const byBarcode = new CodeIndex(own, (row) => row.barcode);
  const byId = await holdRows(writing, 'cylinder', map(old, 'values.cylinderId'));
  const found = new Map<Draft, Row>();
  for (const draft of drafts) {
    const { values, before, problems } = draft;
    const cylinder = before ? byId.get(values.cylinderId) : byBarcode.get(values.cylinderBarcode);
    if (cylinder) found.set(draft, cylinder);
    else problems.push({ field: 'cylinderBarcode', message: notInArchive(String(values.cylinderBarcode)) });
    values.cylinderId = cylinder?.id;
    if (cylinder && !before) values.cylinderBarcode = cylinder.barcode;
  }
  return found;
}

export function inTheWay({ barcode }: Row, text: string, values: PhraseValues = {}): Remark {
  return {
    field: 'cylinderBarcode',
    message: phrase(text, { ...values, barcode: String(barcode) }),
    isConflict: true,
  };
}

/** Returns a problem unless the cylinder is approved, has one of these statuses, and still belongs to `owner`. */
export function faultInStanding(
  { catalog }: Context,
  cylinder: Row,
  statuses: number[],
  owner?: Json,
): Remark | undefined {
  if (owner && owner !== cylinder.stationId) return inTheWay(cylinder, '{barcode} 已经过户给其他单位');
  if (cylinder.approvalStatus !== APPROVAL.approved) return inTheWay(cylinder, '{barcode} 的登记已被回退');
  if (statuses.includes(Number(cylinder.cylinderStatus))) return undefined;
  const status = showValue(
    cylinder.cylinderStatus,
    named(named(catalog.entities, 'cylinder').fields, 'cylinderStatus'),
  );
  return inTheWay(cylinder, '{barcode} 现在的状态是“{status}”，不能办理', { status: phrase(String(status)) });
}

/** Returns the value that a parameter has in a division. */
export function parameterIn({ platform }: Context, division: Json | undefined, name: string): Scalar {
  return named(catalogIn(platform, String(division)).parameters, name).value;
}

export const AUTOMATIC = '自动审核';
