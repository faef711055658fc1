import { map } from 'lodash-es';
import { mask } from '../../schema/access.ts';
import { typeOf } from '../../schema/field-types/index.ts';
import { isObject, type Json, type Row, type Values } from '../../schema/json.ts';
import type { Field } from '../../schema/model.ts';
import type { Translate } from '../../schema/messages.ts';
import type { ListReply } from '../../schema/view/views.ts';
import { queryReadOnly } from '../database/database.ts';
import type { Context } from '../runtime.ts';
import { withinScope, countSql, type Query, selectSql, withIds } from './query.ts';
import { type PagePlan, rewritePage } from './rewrite/paging.ts';
import { limitSql, buildIds, buildPage } from './sql/select.ts';
import { sql } from 'kysely';

export interface Paging {
  /** From 1. */
  index: number;
  size: number;
}

/** Converts a database value to its form in the HTTP API. */
export function decode(value: unknown, field: Field): Json {
  if (value === null) return null;
  if (field.isMultiValued && Array.isArray(value)) return value.map((each) => decode(each, field));
  return typeOf(field).fromDatabase?.(value, field) ?? (value as Json);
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
    await queryReadOnly<Row>(context, sql`${selectSql(query, context)} ${window}`),
    query,
    offset,
    context,
  );
}

export async function countRows(context: Context, query: Query): Promise<number> {
  const [total] = await queryReadOnly<{ count: number }>(context, countSql(query, context));
  return total?.count ?? 0;
}

async function readPageRows(context: Context, query: Query, plan: PagePlan, limit: number): Promise<Row[]> {
  const { scan, offset, readsIdsFirst, findsAllIds } = plan;
  const window = { offset, limit, findsAllIds };
  if (!readsIdsFirst) return queryReadOnly(context, buildPage(scan, query, window, context));
  const ids = map(await queryReadOnly<Row>(context, buildIds(scan, query, limitSql(window), context)), 'id');
  if (ids.length === 0) return [];
  return queryReadOnly(
    context,
    selectSql({ ...query, where: withIds(query.entity, ids, query.where) }, context),
  );
}

/** Counts first, because a LIMIT that exceeds the number of matching rows would scan the table to its end. */
export async function readPage(context: Context, query: Query, { index, size }: Paging): Promise<ListReply> {
  const offset = (index - 1) * size;
  const totalCount = await countRows(context, query);
  const limit = Math.min(size, totalCount - offset);
  if (limit <= 0) return { totalCount, list: [] };
  const plan = await rewritePage({ scan: withinScope(query, context), offset }, query, totalCount, context);
  const rows = await readPageRows(context, query, plan, limit);
  return { totalCount, list: formatRows(rows, query, offset, context) };
}
