import { map, pickBy } from 'lodash-es';
import { canBeRevealed, rowsAllowingAction } from '../../schema/access.ts';
import type { Row } from '../../schema/json.ts';
import { REVEAL } from '../../schema/protocol.ts';
import { runInTransaction, writeAuditLog } from '../audit-log.ts';
import type { Context } from '../runtime.ts';
import { type Query, selectAll, withIds } from '../query/query.ts';
import { countRows, readRows } from '../query/read.ts';
import { rowNotFound } from '../errors.ts';
import { PUBLIC } from '../../schema/caller.ts';
import type { EntityName } from '../../schema/entity-rows.ts';
import { storedFields } from '../../schema/fields.ts';
import { ALWAYS, type Entity, NEVER } from '../../schema/model.ts';
import { getEntity } from '../query/names.ts';

/** Logs that the caller sees these personal details of a row. */
export async function logReveal(
  context: Context,
  entity: Entity,
  id: number,
  pageTitle: string,
  fieldTitles: string[],
): Promise<void> {
  const where = withIds(entity, [id], ALWAYS);
  const [labelled] = await readRows(context, { entity, where, select: { label: entity.label } });
  await writeAuditLog(context, [
    {
      action: REVEAL,
      category: 'reveal',
      pageTitle,
      auditAction: '查看个人信息',
      label: String(labelled?.label ?? ''),
      changes: fieldTitles.map((name) => ({ name, value: '' })),
      entity: entity.name,
      rowId: id,
    },
  ]);
}

/** Returns one row's personal fields unmasked, but only once the audit log entry is committed. */
export function reveal(context: Context, query: Query, id: number, pageTitle: string): Promise<Row> {
  const { entity } = query;
  const fields = pickBy(query.select, canBeRevealed);
  return runInTransaction(context, async (reading) => {
    const where = withIds(entity, [id], query.where);
    const [row] = await readRows(reading, { entity, where, select: fields, unmasked: true });
    if (!row) throw rowNotFound();
    await logReveal(reading, entity, id, pageTitle, map(fields, 'title'));
    return row;
  });
}

/** The row's personal fields, if one of the caller's pages opens its detail and lets them reveal. */
function detailQuery({ catalog, caller }: Context, name: string, id: number): Query {
  const entity = getEntity(catalog, name);
  const allowed = rowsAllowingAction(catalog, caller, entity, 'detail', REVEAL) ?? NEVER;
  return { entity, where: withIds(entity, [id], allowed), select: selectAll(storedFields(entity)) };
}

/** Whether the caller may see a row's personal fields unmasked. */
export async function canRevealRow(context: Context, entity: EntityName, id: number): Promise<boolean> {
  return context.caller.kind !== PUBLIC && (await countRows(context, detailQuery(context, entity, id))) > 0;
}

/** Logs that the caller sees a row's personal fields, and returns them. It is a 404 unless `canRevealRow`. */
export function revealRow(context: Context, entity: EntityName, id: number): Promise<Row> {
  const query = detailQuery(context, entity, id);
  return reveal(context, query, id, query.entity.title);
}
