/** A report as one statement, so that its rows, their number and its summary come from one snapshot. */
import { sql } from 'kysely';
import { compact, difference, uniq } from 'lodash-es';
import { ALWAYS, type Field, type ReportSide, type AggregateMeasure } from '../../schema/model.ts';
import { MAX_PERIOD_ROWS } from '../../schema/protocol.ts';
import { aggregatesOf } from '../../schema/report.ts';
import type { Fragment } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../runtime.ts';
import { clausesOf } from '../query/query.ts';
import type { FromClause } from '../query/sql/from-clause.ts';
import { AGGREGATES, measureSql } from './aggregates.ts';
import { withEmptyPeriodsSql } from './empty-periods.ts';
import {
  distinctSql,
  GROUPED,
  groupedSql,
  isCountFor,
  type MeasureNames,
  pageMeasuresSql,
  type PerMeasure,
} from './grouped-sql.ts';
import { CELLS, PIVOT, type PivotSql, pivotSql } from './pivot-sql.ts';
import { pivotOf, type ReportQuery, selectedMeasures } from './report-query.ts';
import { shownSql, sortKey } from '../query/sql/select.ts';
import { buildReportTree } from './report-tree.ts';
import { rewriteReport } from './rewrite-report.ts';

export const ROW_COUNT = '@count';
export const ROW_POSITION = '@position';
export const keyColumn = (index: number): string => `@key${index}`;
export const summaryColumn = (index: number): string => `@summary${index}`;

/** Selects the number of groups, and each measure over all of them. */
function totalsSql(
  measures: AggregateMeasure[],
  groups: Field[],
  { columnFor, countsOf }: MeasureNames,
): Fragment {
  const totals = measures.map((measure) => {
    const total =
      measure.kind === 'distinct'
        ? sql`(select "@count" from ${countsOf(measure)} where ${isCountFor([], groups)})`
        : AGGREGATES[measure.kind].combine(columnFor(measure));
    return sql`${total} as ${columnFor(measure)}`;
  });
  return sql`select ${sql.join([sql`count(*) as "@groups"`, ...totals])} from ${GROUPED}`;
}

/** The steps from `GROUPED` to the report's rows, and the name of the one that has those rows. */
function rowSteps(
  query: ReportQuery,
  measures: AggregateMeasure[],
  { columnFor }: MeasureNames,
  pivot: PivotSql | undefined,
  context: Context,
): { steps: Fragment[]; rows: Fragment } {
  const { steps = [], rows = GROUPED } = pivot ?? {};
  const [group, second] = query.groups;
  const others = pivot ? [sql.id(CELLS)] : [];
  // With a second group there would be a row for every combination, most of which mean nothing.
  const filled =
    group &&
    !second &&
    withEmptyPeriodsSql(
      { groups: rows, group, measures, columnFor, others, limit: MAX_PERIOD_ROWS },
      query,
      context,
    );
  return filled
    ? { steps: [...steps, sql`all_periods as (${filled})`], rows: sql`all_periods` }
    : { steps, rows };
}

/**
 * Every row of the result carries the summary. A page past the last group has one row with only the summary. `window`
 * is the LIMIT and OFFSET.
 */
export function reportSql(query: ReportQuery, context: Context, window?: Fragment): Fragment {
  const { report, groups, select, sort } = query;
  const { measures, sides } = report;
  const pivot = pivotOf(query);
  const aggregatesIn = (fields: Field[]): AggregateMeasure[] =>
    uniq(compact(fields.map(({ name }) => measures.get(name))).flatMap(aggregatesOf));
  const aggregates = aggregatesIn([...Object.values(select), sort.field]);
  const deferrable = window && !pivot ? difference(aggregates, aggregatesIn([sort.field])) : [];
  const tree = rewriteReport(buildReportTree(query, aggregates, context), deferrable, context);

  const ofAllGroups = difference(aggregates, tree.pageMeasures?.measures ?? []);
  const columnFor: PerMeasure = (measure) => sql.id(`@measure${aggregates.indexOf(measure)}`);
  const countsOf: PerMeasure = (measure) => sql.id(`counts${aggregates.indexOf(measure)}`);
  const inputs = {
    inRow: columnFor,
    inSummary: (measure: AggregateMeasure) => sql`(select ${columnFor(measure)} from totals)`,
    context,
  };
  const names = { columnFor, countsOf };
  const spread = pivot && pivotSql(query, pivot, { measures: aggregates, names, inputs }, context);
  const { steps: laterSteps, rows } = rowSteps(query, ofAllGroups, names, spread, context);
  const valueOf = (source: FromClause, field: Field): Fragment => {
    const measure = measures.get(field.name);
    if (measure) return measureSql(measure, inputs);
    if (groups.includes(field)) return sql.id(source.alias, columnOf(field));
    // A group has only its keys, so only what is withheld beyond them can be tested. A copy matches no other entry.
    return shownSql({ ...field }, source);
  };
  // The groups break ties, so that paging returns each row once.
  const orderOn = (source: FromClause): Fragment =>
    sql.join([
      sql`${sortKey(valueOf(source, sort.field), sort.field)} ${sql.raw(sort.order)} nulls last`,
      ...groups.map((group) => sortKey(valueOf(source, group), group)),
    ]);

  // The page's groups are selected first, so that only they are joined to the tables that their columns show.
  const { entity } = sides[0] as ReportSide;
  const openGroups = (): FromClause => clausesOf({ entity, where: ALWAYS }, context).source;
  const [all, source] = [openGroups(), openGroups()];
  const order = orderOn(all);
  const page = sql`(select ${sql.id(all.alias)}.* from ${all.from(rows)} order by ${order} ${window ?? sql``})`;
  const deferred =
    tree.pageMeasures && pageMeasuresSql(tree.pageMeasures, { groups, page, columnFor }, context);
  const cells = [
    sql`row_number() over (order by ${orderOn(source)}) as ${sql.id(ROW_POSITION)}`,
    ...groups.map((group, index) => sql`${valueOf(source, group)} as ${sql.id(keyColumn(index))}`),
    ...Object.entries(select)
      .filter(([, field]) => field.origin.kind !== 'ordinal')
      .map(([key, field]) => sql`${valueOf(source, field)} as ${sql.id(key)}`),
    ...(pivot ? [sql.id(CELLS)] : []),
  ];

  const totals = totalsSql(ofAllGroups, tree.groups, names);
  const subtotals = pivot ? [groups, [pivot.group]] : [];
  const steps = [
    ...tree.distinctCounts.map(
      (count) => sql`${countsOf(count.measure)} as (${distinctSql(count, tree.groups, subtotals, context)})`,
    ),
    sql`${GROUPED} as (${groupedSql(tree, ofAllGroups, names, context)})`,
    sql`totals as materialized (${deferred ? sql`select * from (${totals}) early, (${deferred.summary}) late` : totals})`,
    ...laterSteps,
  ];
  const summary = selectedMeasures(query).map(
    ([, measure], index) => sql`${measureSql(measure, inputs)} as ${sql.id(summaryColumn(index))}`,
  );
  const ofReport = [
    sql`${rows === GROUPED ? sql`"@groups"` : sql`(select count(*) from ${rows})`} as ${sql.id(ROW_COUNT)}`,
    ...summary,
    ...(spread
      ? [
          sql`case when coalesce(${sql.id(ROW_POSITION)}, 1) = 1 then ${spread.columns} end as ${sql.id(PIVOT)}`,
        ]
      : []),
  ];
  return sql`
    with ${sql.join(steps)}
    select ${sql.join(ofReport)}, page.* from totals
    left join (select ${sql.join(cells)} from ${source.from(deferred?.page ?? page)}) page on true
    order by ${sql.id(ROW_POSITION)}`;
}
