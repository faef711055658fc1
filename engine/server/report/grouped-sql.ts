/** The SQL that groups the scans of a report's tree and merges the results. */
import { sql } from 'kysely';
import { compact, union } from 'lodash-es';
import { isDate } from '../../schema/field-types/index.ts';
import { type AggregateMeasure, ALWAYS, type Field, type ReportSide } from '../../schema/model.ts';
import { isAdditive, pathOnSide, underlyingField } from '../../schema/report.ts';
import { type Fragment, materialized } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import { comparable, typedParameter } from '../query/sql/comparison.ts';
import { FromClause } from '../query/sql/from-clause.ts';
import { positions } from '../query/sql/table-expression.ts';
import type { Context } from '../runtime.ts';
import { AGGREGATES, aggregateSql } from './aggregates.ts';
import type { DistinctCount, PageMeasures, ReportPart, ReportTree } from './report-tree.ts';

/** Gives some SQL for each measure, such as its value or the name of its column. */
export type PerMeasure = (measure: AggregateMeasure) => Fragment;

/** Selects the groups, followed by the cells that `cellsOf` builds from the measures' values. */
type GroupedSelect = (cellsOf: (valueOf: PerMeasure) => Fragment[]) => Fragment;

/** Moves a day, a month or a year forward by one year. An hour of the day stays as it is. */
function addYear(value: Fragment, group: Field): Fragment {
  if (isDate(group)) return sql`(${value} + interval '1 year')::date`;
  return group.origin.kind === 'bucket' && group.origin.size === 'year'
    ? sql`(${value}::integer + 1)::text`
    : value;
}

function groupKeySql(source: FromClause, side: ReportSide, group: Field): Fragment {
  const value = comparable(source.value(pathOnSide(side, [group])), group);
  return underlyingField(group) === side.yearBefore ? addYear(value, group) : value;
}

function groupCells(source: FromClause, side: ReportSide, groups: Field[]): Fragment[] {
  return groups.map((group) => sql`${groupKeySql(source, side, group)} as ${sql.id(columnOf(group))}`);
}

function partSelect(part: ReportPart, groups: Field[], context: Context): GroupedSelect {
  const { side, scan, measures, isPrefiltered, nearlyUniqueGroup } = part;
  const source = new FromClause(scan, context);
  const [where, keys] = [source.condition(scan.where), groupCells(source, side, groups)];
  if (!nearlyUniqueGroup)
    return (cellsOf) => {
      const cells = cellsOf((measure) =>
        aggregateSql(isPrefiltered ? { ...measure, where: ALWAYS } : measure, source, scan.weight),
      );
      return sql`select ${sql.join([...keys, ...cells])} from ${source.from()} where ${where} group by ${positions(keys.length)}`;
    };
  // With about one row in each group, sorting is faster than hashing.
  const groupOrder = union([nearlyUniqueGroup], groups).map((group) => sql.lit(groups.indexOf(group) + 1));
  const timeOf: PerMeasure = ({ input }) => source.value(compact([input]));
  const order = [...groupOrder, ...measures.map((measure) => sql`${timeOf(measure)} desc`)];
  return (cellsOf) => sql`(
    select distinct on (${sql.join(groupOrder)}) ${sql.join([...keys, ...cellsOf(timeOf)])}
    from ${source.from()} where ${where} order by ${sql.join(order)})`;
}

/**
 * Selects a distinct count as "@count" for each group. One more row, marked "@all", has the count for the summary, in
 * which a value that occurs in two groups counts once.
 */
export function distinctSql(
  { measure: { side, input }, scan, hasFewDuplicates }: DistinctCount,
  groups: Field[],
  context: Context,
): Fragment {
  const source = new FromClause(scan, context);
  const where = source.condition(scan.where);
  const cells = sql.join([
    ...groupCells(source, side, groups),
    sql`${comparable(source.value(compact([input])), input ?? {})} as "@value"`,
  ]);
  const found = sql`${cells} from ${source.from()} where ${where}`;
  // Collecting each group's values in an array avoids a sort by group, but pays only if few are duplicates.
  const [pairs, count] = hasFewDuplicates
    ? [
        sql`(select ${found})`,
        sql`(select count(distinct one) from (select unnest(array_agg("@value")) as one) gathered)`,
      ]
    : [materialized(sql`select distinct ${found}`), sql`count(distinct "@value")`];
  const keys = sql.join(groups.map((group) => sql.id(columnOf(group))));
  return sql`select ${keys}, ${count} as "@count", grouping(${keys}) > 0 as "@all" from ${pairs} pairs group by rollup ((${keys}))`;
}

/** Selects one row for each group, with a column for each of `measures`. `countsOf` names a result of `distinctSql`. */
export function groupedSql(
  { groups, parts, distinctCounts }: ReportTree,
  measures: AggregateMeasure[],
  { columnFor, countsOf }: Record<'columnFor' | 'countsOf', PerMeasure>,
  context: Context,
): Fragment {
  const keys = groups.map((group) => sql.id(columnOf(group)));
  const inputs: { gives: AggregateMeasure[]; select: GroupedSelect }[] = [
    ...parts.map((part) => ({ gives: part.measures, select: partSelect(part, groups, context) })),
    ...distinctCounts.map(({ measure }) => {
      const select: GroupedSelect = (cellsOf) =>
        sql`select ${sql.join([...keys, ...cellsOf(() => sql`"@count"`)])} from ${countsOf(measure)} where not "@all"`;
      return { gives: [measure], select };
    }),
  ];
  const cells = (valueOf: PerMeasure): Fragment[] =>
    measures.map((measure) => sql`${valueOf(measure)} as ${columnFor(measure)}`);
  const [first, ...others] = inputs;
  // A report may have as many groups as rows, and then grouping a single input again would double the time.
  if (first && others.length === 0)
    return first.select((valueOf) =>
      cells((measure) => (isAdditive(measure) ? sql`coalesce(${valueOf(measure)}, 0)` : valueOf(measure))),
    );
  const selects = inputs.map(({ gives, select }) =>
    select((valueOf) =>
      cells((measure) => (gives.includes(measure) ? valueOf(measure) : typedParameter(null, measure.field))),
    ),
  );
  const merged = cells((measure) => AGGREGATES[measure.kind].combine(columnFor(measure)));
  return sql`select ${sql.join([...keys, ...merged])} from (${sql.join(selects, sql` union all `)}) parts group by ${positions(keys.length)}`;
}

/** The SQL that adds the page's measures to its groups, and the SQL that selects them for the summary. */
export function pageMeasuresSql(
  { measures, scan, key, summary }: PageMeasures,
  { groups, page, columnFor }: { groups: Field[]; page: Fragment; columnFor: PerMeasure },
  context: Context,
): { page: Fragment; summary: Fragment } {
  const select = (rows: typeof scan, restrict: (source: FromClause) => Fragment[]): Fragment => {
    const source = new FromClause(rows, context);
    const where = sql.join([source.condition(rows.where), ...restrict(source)], sql` and `);
    const cells = measures.map(
      (measure) => sql`coalesce(${aggregateSql(measure, source, rows.weight)}, 0) as ${columnFor(measure)}`,
    );
    return sql`select ${sql.join(cells)} from ${source.from()} where ${where}`;
  };
  const { side } = measures[0] as AggregateMeasure;
  const ofGroup = select(scan, (source) =>
    groups.map((group) => {
      // Only an equality can use the key's index.
      const equals = group === key ? sql`=` : sql`is not distinct from`;
      return sql`${groupKeySql(source, side, group)} ${equals} ${sql.id('page', columnOf(group))}`;
    }),
  );
  return {
    page: sql`(select * from ${page} page, lateral (${ofGroup}) own)`,
    summary: select(summary, () => []),
  };
}
