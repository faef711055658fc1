/** Finds a far row of a list without passing all those before it. */
import { sql } from 'kysely';
import { allOf } from '../../schema/conditions.ts';
import type { Condition, Field } from '../../schema/model.ts';
import { blankedOn } from '../../schema/withheld.ts';
import { rowsOf } from '../database/database.ts';
import type { Context } from '../platform.ts';
import type { Query } from './query.ts';
import { rollupFor } from './rollup.ts';
import { Source } from './source.ts';

/** The row that has `offset` rows before it in the query. */
export interface Place {
  query: Query;
  offset: number;
}

/** In a list by date, a roll-up tells the month and then the day of the row, and all rows before that day are left out. */
export async function seek(context: Context, place: Place): Promise<Place> {
  const { entity, sort, onePer } = place.query;
  if (!sort || onePer || blankedOn(entity, context.caller, sort.field)) return place;
  if (!entity.rollups.some(({ time }) => time === sort.field)) return place;
  let { query, offset } = place;
  let within: Condition | undefined;
  const [onwards, upTo] = sort.order === 'asc' ? (['gte', 'lte'] as const) : (['lte', 'gte'] as const);
  for (const size of ['month', 'day'] as const) {
    const period: Field = { ...sort.field, type: size, origin: { kind: 'bucket', of: sort.field, size } };
    const totals = rollupFor({ entity, where: allOf(query.where, within) }, context, { values: [[period]] });
    if (!totals) break;
    const source = new Source(entity, context);
    const [found] = await rowsOf<{ start: string; before: number }>(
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
