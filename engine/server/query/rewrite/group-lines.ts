/** Chooses how a list that is sorted by a formula over a many reads those rows. */
import { sql } from 'kysely';
import { expandPath, pathsReadBy } from '../../../schema/conditions.ts';
import { isMany } from '../../../schema/fields.ts';
import type { Entity, Field } from '../../../schema/model.ts';
import { queryReadOnly } from '../../database/database.ts';
import type { Context } from '../../runtime.ts';

/** For fewer rows than this, a subquery for each is quick enough. */
const MANY_ROWS = 2000;
/** Grouping all lines once costs about as much as a subquery for this share of their owners. */
const BREAK_EVEN_SHARE = 0.3;

function readsMany(field: Field): boolean {
  return isMany(field) || pathsReadBy(field).flatMap(expandPath).some(readsMany);
}

/** Whether sorting `total` rows of the entity by this field is faster with the hint `groupsLines`. */
export async function isFasterGrouped(
  { table }: Entity,
  sortField: Field,
  total: number,
  context: Context,
): Promise<boolean> {
  if (total < MANY_ROWS || !table || sortField.origin.kind !== 'formula' || !readsMany(sortField))
    return false;
  const [estimate] = await queryReadOnly<{ rows: number }>(
    context,
    sql`select reltuples as rows from pg_class where oid = to_regclass(${table})`,
  );
  return total >= (estimate?.rows ?? 0) * BREAK_EVEN_SHARE;
}
