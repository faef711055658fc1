import { sql } from 'kysely';
import { map } from 'lodash-es';
import { mask } from '../../schema/access.ts';
import { conjunctsOf } from '../../schema/conditions.ts';
import { typeOf } from '../../schema/field-types/index.ts';
import { isObject, type Json, type Row, type Values } from '../../schema/json.ts';
import type { Field } from '../../schema/model.ts';
import type { Translate } from '../../schema/messages.ts';
import type { ListReply } from '../../schema/view/views.ts';
import { queryRows } from '../database/database.ts';
import { type Context, isOnCluster } from '../runtime.ts';
import { countSql, idsSql, pageSql, type Query, searchPageSql, selectSql, withIds } from './query.ts';
import { type Place, placeOf } from './seek.ts';

/** So many matches are sorted in about a millisecond. */
const FEW_MATCHES = 2000;

export interface Paging {
  /** From 1. */
  index: number;
  size: number;
}

/** Converts a database value to its form in the HTTP API. */
export function decode(value: unknown, field: Field): Json {
  if (value === null) return null;
  if (field.isMultiValued && Array.isArray(value)) return value.map((each) => decode(each, field));
  return typeOf(field).fromDatabase?.(value) ?? (value as Json);
}

/** Translates a text, or the names in a tree. */
function translate(value: Json, t: Translate): Json {
  return Array.isArray(value)
    ? value.filter(isObject).map((node) => ({ ...node, name: t(String(node.name)) }))
    : t(String(value));
}

/** Prepares rows for a response: decodes them, numbers them from `offset`, and masks personal fields. */
export function formatRows<R extends Values>(
  rows: R[],
  { select, unmasked }: Pick<Query, 'select' | 'unmasked'>,
  offset: number,
  { t }: Context,
): R[] {
  for (const [key, field] of Object.entries(select)) {
    const { origin, translated } = field;
    const personal = unmasked ? undefined : field.personal;
    if (origin.kind !== 'ordinal' && !personal && !translated && !typeOf(field).fromDatabase) continue;
    rows.forEach((row: Values, index) => {
      const value = origin.kind === 'ordinal' ? offset + index + 1 : decode(row[key], field);
      if (value !== null && personal) row[key] = mask(String(value), personal);
      else row[key] = value !== null && translated ? translate(value, t) : value;
    });
  }
  return rows;
}

export async function readRows(
  context: Context,
  query: Query,
  { limit, offset = 0 }: { limit?: number; offset?: number } = {},
): Promise<Row[]> {
  const window = limit === undefined && offset === 0 ? sql`` : sql`limit ${limit ?? null} offset ${offset}`;
  return formatRows(
    await queryRows<Row>(context.db, sql`${selectSql(query, context)} ${window}`),
    query,
    offset,
    context,
  );
}

export async function countRows(context: Context, query: Query): Promise<number> {
  const [total] = await queryRows<{ count: number }>(context.db, countSql(query, context));
  return total?.count ?? 0;
}

/**
 * Ids are found first on a cluster, which only then reads less of its shards, and by a `passing` condition.
 * Their rows are read under the whole one.
 */
async function readFrom(context: Context, { query, offset, passing }: Place, limit: number): Promise<Row[]> {
  const window = sql`limit ${limit} offset ${offset}`;
  const { entity, where, onePer } = query;
  if (!passing && (!isOnCluster(context) || onePer || !entity.table))
    return queryRows(context.db, pageSql(query, context, window));
  const ids = map(
    await queryRows<Row>(context.db, idsSql({ ...query, where: passing ?? where }, context, window)),
    'id',
  );
  if (ids.length === 0) return [];
  return queryRows(context.db, selectSql({ ...query, where: withIds(entity, ids, where) }, context));
}

function usesSearchIndex({ entity, where, onePer }: Query): boolean {
  if (onePer || !entity.table) return false;
  return conjunctsOf(where).some(
    (part) => part.kind === 'compare' && part.op === 'contains' && part.path.at(-1)?.index === 'search',
  );
}

/** Counts first, because a LIMIT that exceeds the number of matching rows would scan the table to its end. */
export async function readPage(context: Context, query: Query, { index, size }: Paging): Promise<ListReply> {
  const offset = (index - 1) * size;
  const totalCount = await countRows(context, query);
  const limit = Math.min(size, totalCount - offset);
  if (limit <= 0) return { totalCount, list: [] };
  const rows =
    totalCount <= FEW_MATCHES && usesSearchIndex(query) && !isOnCluster(context)
      ? await queryRows<Row>(context.db, searchPageSql(query, context, offset, limit))
      : await readFrom(context, await placeOf(context, { query, offset }, totalCount), limit);
  return { totalCount, list: formatRows(rows, query, offset, context) };
}
