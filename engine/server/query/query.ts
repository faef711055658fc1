/** The query tree and its SQL. Lists, totals, exports, dropdowns and details all use it, so they cannot disagree. */
import { sql } from 'kysely';
import { remainingScope } from '../../schema/access.ts';
import { allOf } from '../../schema/conditions.ts';
import type { Condition, Entity, Field, Sort } from '../../schema/model.ts';
import { sortsAsText, TEXT_COLLATION } from '../../schema/text-order.ts';
import { withheldWhere, searchableWhere } from '../../schema/withheld.ts';
import type { Fragment } from '../database/database.ts';
import type { Context } from '../runtime.ts';
import { requiredValuesOf } from '../row-store.ts';
import { rollupFor } from './rollup.ts';
import { FromClause } from './from-clause.ts';

export interface Query {
  entity: Entity;
  where: Condition;
  /** The selected fields, by their key in a result row. A row always includes its id. */
  select: Record<string, Field>;
  /** A condition for each action. A result row's `rowActions` names the actions whose condition it meets. */
  offers?: Record<string, Condition>;
  sort?: Sort;
  /** Keeps only the first row, in the order of `firstBy`, for each value of the field. */
  onePer?: { field: Field; firstBy: Sort };
  /** Set only by a reveal, which is logged. */
  unmasked?: boolean;
}

/** The one place where the caller's scope is added to a query. */
export function withinScope(
  { entity, where }: Pick<Query, 'entity' | 'where'>,
  { caller }: Context,
): Condition {
  return allOf(remainingScope(where, entity, caller), searchableWhere(caller, entity, where), where);
}

export function scoped(
  query: Pick<Query, 'entity' | 'where'>,
  context: Context,
): { source: FromClause; where: Fragment } {
  const source = new FromClause(query.entity, context, requiredValuesOf(query.where));
  return { source, where: source.condition(withinScope(query, context)) };
}

/** A withheld value becomes null in SQL, so that sorting cannot leak it either. */
function shownSql(field: Field, entity: Entity, source: FromClause, { caller }: Context): Fragment {
  const [value, blanked] = [source.value([field]), withheldWhere(entity, caller, field)];
  return blanked ? sql`(case when ${source.condition(blanked)} then null else ${value} end)` : value;
}

export function sortKey(value: Fragment, field: Field): Fragment {
  return sortsAsText(field) ? sql`(${value}) collate ${sql.id(TEXT_COLLATION)}` : value;
}

function orderBy(
  { entity, sort = { field: entity.id, order: 'asc' } }: Query,
  source: FromClause,
  context: Context,
): Fragment {
  const direction = sql.raw(sort.order);
  // The id breaks ties, so that paging returns each row once.
  const byId = sql`${source.value([entity.id])} ${direction}`;
  if (sort.field === entity.id) return byId;
  const key = sortKey(shownSql(sort.field, entity, source, context), sort.field);
  return sql`${key} ${direction} ${sql.raw(sort.field.required ? '' : 'nulls last')}, ${byId}`;
}

/** A source, to which joins may still be added, and then the FROM and WHERE clauses. */
interface Rows {
  source: FromClause;
  clauses: () => Fragment;
}

function rowsFor(query: Query, context: Context): Rows {
  const { entity, onePer } = query;
  const { source, where } = scoped(query, context);
  if (!onePer) return { source, clauses: () => sql`from ${source.from()} where ${where}` };
  const [value, order] = [
    source.value([onePer.field]),
    orderBy({ ...query, sort: onePer.firstBy }, source, context),
  ];
  const firsts = sql`(
      select distinct on (1) ${value} as "@value", ${sql.raw(source.alias)}.* from ${source.from()}
      where ${where} and ${value} is not null order by 1, ${order})`;
  const outer = new FromClause(entity, context);
  return { source: outer, clauses: () => sql`from ${outer.from(firsts)}` };
}

function selectFrom({ source, clauses }: Rows, query: Query, context: Context): Fragment {
  const values = Object.entries({ id: query.entity.id, ...query.select })
    .filter(([, field]) => field.origin.kind !== 'ordinal')
    .map(([key, field]) => sql`${shownSql(field, query.entity, source, context)} as ${sql.id(key)}`);
  const rowActions = Object.entries(query.offers ?? {}).map(
    ([name, when]) => sql`case when ${source.condition(when)} then ${name}::text end`,
  );
  if (rowActions.length > 0)
    values.push(sql`array_remove(array[${sql.join(rowActions)}], null) as "rowActions"`);
  const order = orderBy(query, source, context);
  return sql`select ${sql.join(values)} ${clauses()} order by ${order}`;
}

export function selectSql(query: Query, context: Context): Fragment {
  return selectFrom(rowsFor(query, context), query, context);
}

export function idsSql(query: Query, context: Context, window: Fragment): Fragment {
  return sql`${selectSql({ ...query, select: {}, offers: {} }, context)} ${window}`;
}

/**
 * Selects the page's ids first, so that skipped rows are never joined, and not even read if an index covers the query.
 */
export function pageSql(query: Query, context: Context, window: Fragment): Fragment {
  const { entity, onePer } = query;
  if (onePer || !entity.table) return sql`${selectSql(query, context)} ${window}`;
  return rowsAmong(sql`array(${idsSql(query, context, window)})`, query, context);
}

/**
 * The page is cut from all the matching ids. Given a limit, the planner may overestimate a text search's matches and
 * read the table in order instead of the search index.
 */
export function searchPageSql(query: Query, context: Context, offset: number, limit: number): Fragment {
  const ids = idsSql(query, context, sql``);
  return rowsAmong(sql`(array(${ids}))[${sql.lit(offset + 1)}:${sql.lit(offset + limit)}]`, query, context);
}

function rowsAmong(ids: Fragment, query: Query, context: Context): Fragment {
  const source = new FromClause(query.entity, context);
  const clauses = (): Fragment =>
    sql`from ${source.from()} where ${source.value([query.entity.id])} = any (${ids})`;
  return selectFrom({ source, clauses }, query, context);
}

export function countSql(query: Query, context: Context): Fragment {
  const totals = query.onePer ? undefined : rollupFor(query, context);
  if (!totals) return sql`select count(*) as count ${rowsFor(query, context).clauses()}`;
  return sql`select coalesce(row_count, 0) as count from ${totals} totals`;
}

export function selectAll(fields: Field[]): Query['select'] {
  return Object.fromEntries(fields.map((field) => [field.name, field]));
}

export function withIds(entity: Entity, ids: number[], also: Condition): Condition {
  return { kind: 'all', of: [{ kind: 'in', path: [entity.id], values: ids }, also] };
}
