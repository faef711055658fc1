/**
 * For a plugin's route that returns more about a row of a list. The caller may read a row if one of their pages lists
 * it.
 */
import { map, reject } from 'lodash-es';
import { grantedPages } from '../../schema/access.ts';
import { getOrThrow } from '../../schema/fields.ts';
import type { Row } from '../../schema/json.ts';
import type { List } from '../../schema/model.ts';
import type { Context } from '../runtime.ts';
import { rowNotFound } from '../errors.ts';
import { selectAll, withIds } from './query.ts';
import { readRows } from './read.ts';

function listsOf({ catalog, caller }: Context, entity: string): List[] {
  return map(reject(grantedPages(catalog, caller), 'report'), 'list').filter(
    (list) => list.entity.name === entity,
  );
}

/** Whether one of the caller's pages lists the entity. */
export function canListEntity(context: Context, entity: string): boolean {
  return listsOf(context, entity).length > 0;
}

/** Reads these fields of the rows with these ids, leaving out rows that none of the caller's pages lists. */
export function readListedRows(
  context: Context,
  name: string,
  ids: number[],
  fields: string[],
): Promise<Row[]> {
  const entity = getOrThrow(context.catalog.entities, name);
  const where = withIds(entity, ids, { kind: 'any', of: map(listsOf(context, name), 'where') });
  return readRows(context, {
    entity,
    where,
    select: selectAll(fields.map((each) => getOrThrow(entity.fields, each))),
  });
}

/** Like `readListedRows` for one row. It is a 404 if none of the caller's pages lists it. */
export async function readListedRow(
  context: Context,
  name: string,
  id: number,
  fields: string[],
): Promise<Row> {
  const [row] = await readListedRows(context, name, [id], fields);
  if (!row) throw rowNotFound();
  return row;
}
