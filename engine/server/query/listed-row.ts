/**
 * For a plugin's route that returns more about a row of a list. The caller may read a row if one of their pages lists
 * it.
 */
import { map, reject } from 'lodash-es';
import { pagesOf } from '../../schema/access.ts';
import { named } from '../../schema/fields.ts';
import type { Row } from '../../schema/json.ts';
import type { List } from '../../schema/model.ts';
import type { Context } from '../platform.ts';
import { noSuchRow } from '../refusal.ts';
import { selectAll, withIds } from './query.ts';
import { readRows } from './read.ts';

function listsOf({ catalog, caller }: Context, entity: string): List[] {
  return map(reject(pagesOf(catalog, caller), 'report'), 'list').filter(
    (list) => list.entity.name === entity,
  );
}

export function listsRowsOf(context: Context, entity: string): boolean {
  return listsOf(context, entity).length > 0;
}

/** Reads these fields of the rows with these ids, leaving out rows that none of the caller's pages lists. */
export function listedRows(context: Context, name: string, ids: number[], fields: string[]): Promise<Row[]> {
  const entity = named(context.catalog.entities, name);
  const where = withIds(entity, ids, { kind: 'any', of: map(listsOf(context, name), 'where') });
  return readRows(context, {
    entity,
    where,
    select: selectAll(fields.map((each) => named(entity.fields, each))),
  });
}

export async function listedRow(context: Context, name: string, id: number, fields: string[]): Promise<Row> {
  const [row] = await listedRows(context, name, [id], fields);
  if (!row) throw noSuchRow();
  return row;
}
