/** Each side is grouped by itself, and only the results are put together: no row of one side can multiply those of another. */
import { sql } from 'kysely';
import { compact, filter, reject } from 'lodash-es';
import { allOf } from '../../schema/conditions.ts';
import type { AggregateMeasure } from '../../schema/model.ts';
import { isAdditive, aggregatesOf } from '../../schema/report.ts';
import type { Fragment } from '../database/database.ts';
import { materialized } from '../database/shards.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../runtime.ts';
import { typedParameter, comparable } from '../query/comparison.ts';
import { scoped } from '../query/query.ts';
import { AGGREGATES } from './aggregates.ts';
import { type ReportQuery, rowsOfSide } from './report-query.ts';
import { rowsForDistinct } from './short-cuts.ts';
import { keysOn, type Part, partsOfSide, positions } from './side-parts.ts';

export const tallyColumn = (index: number): Fragment => sql.id(`@tally${index}`);

/** A distinct count as "@count": for each group, and in one more row for "@all", where a value of two groups counts once. */
export function distinctSql(query: ReportQuery, tally: AggregateMeasure, context: Context): Fragment {
  const { side, where: own, input } = tally;
  const { groups } = query.report;
  const { entity, where: all } = rowsOfSide(side, query.filters, context.caller);
  const { source, where } = scoped({ entity, where: allOf(all, own) }, context);
  const cells = sql.join([
    ...keysOn(source, side, groups),
    sql`${comparable(source.value(compact([input])), input ?? {})} as "@value"`,
  ]);
  const rows = rowsForDistinct(query, tally, context);
  const found = sql`${cells} from ${source.from(rows)} where ${where}`;
  // The table has each pair many times over, and those are dropped first. Other rows are gathered, which spares a sort by group.
  const [pairs, count] = rows
    ? [
        sql`(select ${found})`,
        sql`(select count(distinct one) from (select unnest(array_agg("@value")) as one) gathered)`,
      ]
    : [materialized(sql`select distinct ${found}`), sql`count(distinct "@value")`];
  const keys = sql.join(groups.map((group) => sql.id(columnOf(group))));
  return sql`select ${keys}, ${count} as "@count", grouping(${keys}) > 0 as "@all" from ${pairs} pairs group by rollup ((${keys}))`;
}

/** One row for each group, with a column for each measure. `countsOf` names the result of `distinctSql`. */
export function groupedSql(
  query: ReportQuery,
  tallies: AggregateMeasure[],
  countsOf: (tally: AggregateMeasure) => Fragment,
  context: Context,
): Fragment {
  const { sides, measures, groups } = query.report;
  const keys = groups.map((group) => sql.id(columnOf(group)));
  const declared = [...measures.values()].flatMap(aggregatesOf);
  const ofSides = sides.flatMap((side, index) => {
    const isOfSide = (tally: AggregateMeasure): boolean => tally.side === side;
    const isLeftOut = index > 0 && declared.some(isOfSide) && !tallies.some(isOfSide);
    return isLeftOut
      ? []
      : partsOfSide(query, side, reject(tallies.filter(isOfSide), { kind: 'distinct' }), context);
  });
  const ofDistinct = filter(tallies, { kind: 'distinct' }).map((tally): Part => ({
    tallies: [tally],
    select: (amounts) =>
      sql`select ${sql.join([...keys, ...amounts(() => sql`"@count"`)])} from ${countsOf(tally)} where not "@all"`,
  }));
  const cellsOf = (value: (tally: AggregateMeasure) => Fragment): Fragment[] =>
    tallies.map((tally, index) => sql`${value(tally)} as ${tallyColumn(index)}`);
  const [first, ...others] = [...ofSides, ...ofDistinct];
  // A report may have as many groups as rows, and then merging one part with nothing takes as long as making it.
  if (first && others.length === 0)
    return first.select((own) =>
      cellsOf((tally) => (isAdditive(tally) ? sql`coalesce(${own(tally)}, 0)` : own(tally))),
    );
  const parts = [...ofSides, ...ofDistinct].map((part) =>
    part.select((own) =>
      cellsOf((tally) => (part.tallies.includes(tally) ? own(tally) : typedParameter(null, tally.field))),
    ),
  );
  const merged = tallies.map(
    ({ kind }, index) => sql`${AGGREGATES[kind].combine(tallyColumn(index))} as ${tallyColumn(index)}`,
  );
  return sql`select ${sql.join([...keys, ...merged])} from (${sql.join(parts, sql` union all `)}) parts group by ${positions(keys.length)}`;
}
