/** Finds a far row of a list without passing all those before it. */
import { sql } from 'kysely';
import { allOf, conjunctsOf, fieldsIn } from '../../schema/conditions.ts';
import type { Condition, Field } from '../../schema/model.ts';
import { withheldWhere } from '../../schema/withheld.ts';
import { queryRows } from '../database/database.ts';
import type { Context } from '../runtime.ts';
import { countSql, type Query } from './query.ts';
import { rollupFor } from './rollup.ts';
import { FromClause } from './from-clause.ts';

/** Fewer rows are passed sooner than a roll-up is asked. */
const FAR = 20_000;

/** The row that has `offset` rows before it in the query. */
export interface Place {
  query: Query;
  offset: number;
  /** A condition that is quicker to test than the query's, and that held for the same rows a moment ago. */
  passing?: Condition;
}

/** In a list by date, a roll-up tells the month and then the day of the row, and all rows before that day are left out. */
export async function seek(context: Context, place: Place): Promise<Place> {
  const { entity, sort, onePer } = place.query;
  if (!sort || onePer || withheldWhere(entity, context.caller, sort.field)) return place;
  if (!entity.rollups.some(({ time }) => time === sort.field)) return place;
  let { query, offset } = place;
  let within: Condition | undefined;
  const [onwards, upTo] = sort.order === 'asc' ? (['gte', 'lte'] as const) : (['lte', 'gte'] as const);
  for (const size of ['month', 'day'] as const) {
    const period: Field = { ...sort.field, type: size, origin: { kind: 'bucket', of: sort.field, size } };
    const totals = rollupFor({ entity, where: allOf(query.where, within) }, context, { values: [[period]] });
    if (!totals) break;
    const source = new FromClause(entity, context);
    const [found] = await queryRows<{ start: string; before: number }>(
      context.db,
      sql`
      select start, through - count as before from (
        select *, sum(count) over (order by start ${sql.raw(sort.order)}) as through from (
          select ${source.value([period])} as start, sum(row_count) as count from ${source.from(totals)} group by 1
        ) periods
      ) running where through > ${offset} order by through limit 1`,
    );
    if (!found) break;
    const value = size === 'month' ? found.start.slice(0, 7) : found.start;
    const edge = (op: 'gte' | 'lte'): Condition => ({ kind: 'compare', path: [sort.field], op, value });
    query = { ...query, where: allOf(query.where, edge(onwards)) };
    offset -= found.before;
    within = edge(upTo);
  }
  return { query, offset };
}

/** Most lists open with a filter that looks up another table and leaves out nothing. A roll-up shows when that is so. */
async function lighten(context: Context, place: Place, total: number): Promise<Place> {
  const { query } = place;
  const parts = conjunctsOf(query.where);
  const own = parts.filter((part) => fieldsIn(part).every(({ origin }) => origin.kind === 'column'));
  const lighter = { ...query, where: allOf(...own) };
  if (query.onePer || own.length === parts.length || !rollupFor(lighter, context)) return place;
  const [found] = await queryRows<{ count: number }>(context.db, countSql(lighter, context));
  return found?.count === total ? { ...place, passing: lighter.where } : place;
}

/** The same place, as it is reached soonest. The query has `total` rows. */
export async function placeOf(context: Context, place: Place, total: number): Promise<Place> {
  if (place.offset < FAR) return place;
  const nearer = await seek(context, place);
  return nearer.offset < place.offset ? nearer : lighten(context, place, total);
}
