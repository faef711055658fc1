/** The statements that list and count the rows of a scan. */
import { sql } from 'kysely';
import type { Field } from '../../../schema/model.ts';
import { sortsAsText, TEXT_COLLATION } from '../../../schema/text-order.ts';
import { withheldWhere } from '../../../schema/withheld.ts';
import type { Fragment } from '../../database/database.ts';
import type { Context } from '../../runtime.ts';
import type { Scan, Selection } from '../tree/tree.ts';
import { FromClause } from './from-clause.ts';

/** A withheld value becomes null in SQL, so that sorting cannot leak it either. */
export function shownSql(field: Field, source: FromClause): Fragment {
  const [value, withheld] = [
    source.value([field]),
    withheldWhere(source.entity, source.context.caller, field),
  ];
  return withheld ? sql`(case when ${source.condition(withheld)} then null else ${value} end)` : value;
}

export function sortKey(value: Fragment, field: Field): Fragment {
  return sortsAsText(field) ? sql`(${value}) collate ${sql.raw(TEXT_COLLATION)}` : value;
}

function orderBy(source: FromClause, sort: Selection['sort']): Fragment {
  const { id } = source.entity;
  const { field = id, order = 'asc' } = sort ?? {};
  // The id breaks ties, so that paging returns each row once.
  const byId = sql`${source.value([id])} ${sql.raw(order)}`;
  if (field === id) return byId;
  const key = sortKey(shownSql(field, source), field);
  return sql`${key} ${sql.raw(order)} ${sql.raw(field.required ? '' : 'nulls last')}, ${byId}`;
}

/** `clauses` gives the FROM and WHERE clauses. Call it last, since reading a value may add a join to `source`. */
interface Rows {
  source: FromClause;
  clauses: () => Fragment;
}

function rowsOf(scan: Scan, { onePer }: Pick<Selection, 'onePer'>, context: Context): Rows {
  const source = new FromClause(scan, context);
  const where = source.condition(scan.where);
  if (!onePer) return { source, clauses: () => sql`from ${source.from()} where ${where}` };
  const [value, order] = [source.value([onePer.field]), orderBy(source, onePer.firstBy)];
  const firsts = sql`(
      select distinct on (1) ${value} as "@value", ${sql.raw(source.alias)}.* from ${source.from()}
      where ${where} and ${value} is not null order by 1, ${order})`;
  const outer = new FromClause(scan, context);
  return { source: outer, clauses: () => sql`from ${outer.from(firsts)}` };
}

function selectFrom({ source, clauses }: Rows, { select, offers = {}, sort }: Selection): Fragment {
  const values = Object.entries({ id: source.entity.id, ...select })
    .filter(([, field]) => field.origin.kind !== 'ordinal')
    .map(([key, field]) => sql`${shownSql(field, source)} as ${sql.id(key)}`);
  const rowActions = Object.entries(offers).map(
    ([name, when]) => sql`case when ${source.condition(when)} then ${name}::text end`,
  );
  if (rowActions.length > 0)
    values.push(sql`array_remove(array[${sql.join(rowActions)}], null) as "rowActions"`);
  const order = orderBy(source, sort);
  return sql`select ${sql.join(values)} ${clauses()} order by ${order}`;
}

export function buildSelect(scan: Scan, selection: Selection, context: Context): Fragment {
  return selectFrom(rowsOf(scan, selection, context), selection);
}

export interface Window {
  offset: number;
  limit: number;
  /** Finds all matching ids and slices them, so that the planner sees no LIMIT. */
  findsAllIds?: boolean;
}

export const limitSql = ({ offset, limit }: Window): Fragment => sql`limit ${limit} offset ${offset}`;

export function buildIds(scan: Scan, selection: Selection, limit: Fragment, context: Context): Fragment {
  return sql`${buildSelect(scan, { ...selection, select: {}, offers: {} }, context)} ${limit}`;
}

/**
 * Selects the page's ids first, so that skipped rows are never joined, and not even read if an index covers the query.
 */
export function buildPage(scan: Scan, selection: Selection, window: Window, context: Context): Fragment {
  if (selection.onePer || !scan.entity.table)
    return sql`${buildSelect(scan, selection, context)} ${limitSql(window)}`;
  const { offset, limit, findsAllIds } = window;
  const ids = findsAllIds
    ? sql`(array(${buildIds(scan, selection, sql``, context)}))[${sql.lit(offset + 1)}:${sql.lit(offset + limit)}]`
    : sql`array(${buildIds(scan, selection, limitSql(window), context)})`;
  const source = new FromClause(scan, context);
  const clauses = (): Fragment =>
    sql`from ${source.from()} where ${source.value([scan.entity.id])} = any (${ids})`;
  return selectFrom({ source, clauses }, selection);
}

export function buildCount(scan: Scan, selection: Pick<Selection, 'onePer'>, context: Context): Fragment {
  const { source, clauses } = rowsOf(scan, selection, context);
  const count = scan.weight ? sql`coalesce(sum(${source.value([scan.weight])}), 0)` : sql`count(*)`;
  return sql`select ${count} as count ${clauses()}`;
}
