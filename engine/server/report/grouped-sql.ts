/** The SQL that groups the scans of a report's tree and merges the results. */
import { sql } from 'kysely';
import { compact, filter, reject, sumBy, union } from 'lodash-es';
import { type AggregateMeasure, ALWAYS, type Field, type ReportSide } from '../../schema/model.ts';
import { bucketOf } from '../../schema/periods.ts';
import { isAdditive, pathOnSide, underlyingField } from '../../schema/report.ts';
import { type Fragment, materialized } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import { bucketSql, comparable, daySql, typedParameter } from '../query/sql/comparison.ts';
import { FromClause } from '../query/sql/from-clause.ts';
import { positions } from '../query/sql/table-expression.ts';
import type { Context } from '../runtime.ts';
import { AGGREGATES, aggregateSql } from './aggregates.ts';
import type { DistinctCount, PageMeasures, ReportPart, ReportTree } from './report-tree.ts';

/** Gives some SQL for each measure, such as its value or the name of its column. */
export type PerMeasure = (measure: AggregateMeasure) => Fragment;

/** The names of a measure's column, and of the result of `distinctSql` for it. */
export type MeasureNames = Record<'columnFor' | 'countsOf', PerMeasure>;

/** The name of the result of `groupedSql`. */
export const GROUPED = sql`grouped`;

const keysOf = (groups: Field[]): Fragment[] => groups.map((group) => sql.id(columnOf(group)));

/** Selects the groups, followed by the cells that `cellsOf` builds from the measures' values. */
type GroupedSelect = (cellsOf: (valueOf: PerMeasure) => Fragment[]) => Fragment;

function groupKeySql(source: FromClause, side: ReportSide, group: Field): Fragment {
  const [date, size] = [underlyingField(group), bucketOf(group)];
  if (date !== side.yearBefore || !size || size === 'hour')
    return comparable(source.value(pathOnSide(side, [group])), group);
  // The day moves before it is cut to its period, since weeks begin on other dates each year.
  return bucketSql(
    sql`(${daySql(source.value([date]), date)} + interval '1 year')::date`,
    { type: 'day' },
    size,
  );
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
        aggregateSql(measure, source, scan.weight, isPrefiltered ? ALWAYS : undefined),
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
 * Selects a distinct count as "@count" for each group. A value that occurs in two groups counts once in their total, so
 * it is counted again for the summary, and for each of the `subtotals`. `isCountFor` tells these rows apart.
 */
export function distinctSql(
  { measure: { side, input }, scan, hasFewDuplicates }: DistinctCount,
  groups: Field[],
  subtotals: Field[][],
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
  const keys = sql.join(keysOf(groups));
  const sets = [groups, ...subtotals, []].map((each) => sql`(${sql.join(keysOf(each))})`);
  return sql`
    select ${keys}, ${count} as "@count", grouping(${keys}) as "@level" from ${pairs} pairs
    group by grouping sets (${sql.join(sets)})`;
}

/** Matches the rows of `distinctSql` that are grouped by `kept`. GROUPING has a bit for each group that is left out. */
export function isCountFor(kept: Field[], groups: Field[]): Fragment {
  const level = sumBy(groups, (group) =>
    kept.includes(group) ? 0 : 2 ** groups.toReversed().indexOf(group),
  );
  return sql`"@level" = ${sql.lit(level)}`;
}

/** A grouped result that has some of the measures. */
interface MergeInput {
  gives: AggregateMeasure[];
  select: GroupedSelect;
}

/** Gives one row for each value of the groups `to`, which are some or all of those `from`. */
interface Merging {
  from: Field[];
  to: Field[];
  measures: AggregateMeasure[];
  names: MeasureNames;
}

function distinctInputs({ from, to, measures, names }: Merging): MergeInput[] {
  return filter(measures, { kind: 'distinct' }).map((measure) => ({
    gives: [measure],
    select: (cellsOf) => sql`
      select ${sql.join([...keysOf(to), ...cellsOf(() => sql`"@count"`)])}
      from ${names.countsOf(measure)} where ${isCountFor(to, from)}`,
  }));
}

function measureCells({ measures, names }: Merging, valueOf: PerMeasure): Fragment[] {
  return measures.map((measure) => sql`${valueOf(measure)} as ${names.columnFor(measure)}`);
}

/** A JSON value of each row of the first input. A merged row has those of its rows in an array. */
interface Collected {
  name: string;
  value: Fragment;
}

function mergeSql(inputs: MergeInput[], merging: Merging, collected?: Collected): Fragment {
  const { to, names } = merging;
  const selects = inputs.map(({ gives, select }, index) =>
    select((valueOf) => [
      ...measureCells(merging, (measure) =>
        gives.includes(measure) ? valueOf(measure) : typedParameter(null, measure.field),
      ),
      ...(collected ? [sql`${index === 0 ? collected.value : sql`null`} as "@item"`] : []),
    ]),
  );
  const merged = [
    ...keysOf(to),
    ...measureCells(merging, (measure) => AGGREGATES[measure.kind].combine(names.columnFor(measure))),
    ...(collected
      ? [sql`json_agg("@item") filter (where "@item" is not null) as ${sql.id(collected.name)}`]
      : []),
  ];
  return sql`select ${sql.join(merged)} from (${sql.join(selects, sql` union all `)}) parts group by ${positions(to.length)}`;
}

/** Selects one row for each group, with a column for each of `measures`. */
export function groupedSql(
  { groups, parts }: ReportTree,
  measures: AggregateMeasure[],
  names: MeasureNames,
  context: Context,
): Fragment {
  const merging = { from: groups, to: groups, measures, names };
  const inputs = [
    ...parts.map((part) => ({ gives: part.measures, select: partSelect(part, groups, context) })),
    ...distinctInputs(merging),
  ];
  const [first, ...others] = inputs;
  if (!first || others.length > 0) return mergeSql(inputs, merging);
  // A report may have as many groups as rows, and then grouping a single input again would double the time.
  return first.select((valueOf) =>
    measureCells(merging, (measure) =>
      isAdditive(measure) ? sql`coalesce(${valueOf(measure)}, 0)` : valueOf(measure),
    ),
  );
}

/** Selects the subtotals of `GROUPED` for fewer groups. */
export function regroupedSql(merging: Merging, collected?: Collected): Fragment {
  const { to, measures, names } = merging;
  const finer: MergeInput = {
    gives: reject(measures, { kind: 'distinct' }),
    select: (cellsOf) =>
      sql`select ${sql.join([...keysOf(to), ...cellsOf(names.columnFor)])} from ${GROUPED}`,
  };
  return mergeSql([finer, ...distinctInputs(merging)], merging, collected);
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
