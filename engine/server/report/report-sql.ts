/** A report as one statement, so that its rows, their number and its summary come from one snapshot. */
import { sql } from 'kysely';
import { compact, difference, uniq } from 'lodash-es';
import {
  ALWAYS,
  type Field,
  type Measure,
  type ReportSide,
  type AggregateMeasure,
} from '../../schema/model.ts';
import { aggregatesOf } from '../../schema/report.ts';
import type { Fragment } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../runtime.ts';
import { clausesOf } from '../query/query.ts';
import type { FromClause } from '../query/sql/from-clause.ts';
import { AGGREGATES, measureSql } from './aggregates.ts';
import { pageMeasuresSql, type PerMeasure, distinctSql, groupedSql } from './grouped-sql.ts';
import type { ReportQuery } from './report-query.ts';
import { sortKey } from '../query/sql/select.ts';
import { buildReportTree } from './report-tree.ts';
import { rewriteReport } from './rewrite-report.ts';

export const ROW_COUNT = '@count';
export const ROW_POSITION = '@position';
export const keyColumn = (index: number): string => `@key${index}`;
export const summaryColumn = (index: number): string => `@summary${index}`;

/** The selected measures by their keys, in the order of the summary's columns. */
export function selectedMeasures({ report, select }: ReportQuery): [string, Measure][] {
  return Object.entries(select).flatMap(([key, { name }]): [string, Measure][] => {
    const measure = report.measures.get(name);
    return measure ? [[key, measure]] : [];
  });
}

/** Selects the number of groups, and each measure over all of them. */
function totalsSql(measures: AggregateMeasure[], columnFor: PerMeasure, countsOf: PerMeasure): Fragment {
  const totals = measures.map((measure) => {
    const total =
      measure.kind === 'distinct'
        ? sql`(select "@count" from ${countsOf(measure)} where "@all")`
        : AGGREGATES[measure.kind].combine(columnFor(measure));
    return sql`${total} as ${columnFor(measure)}`;
  });
  return sql`select ${sql.join([sql`count(*) as ${sql.id(ROW_COUNT)}`, ...totals])} from grouped`;
}

/**
 * Every row of the result carries the summary. A page past the last group has one row with only the summary. `window`
 * is the LIMIT and OFFSET.
 */
export function reportSql(query: ReportQuery, context: Context, window?: Fragment): Fragment {
  const { report, select, sort } = query;
  const { groups, measures, sides } = report;
  const aggregatesIn = (fields: Field[]): AggregateMeasure[] =>
    uniq(compact(fields.map(({ name }) => measures.get(name))).flatMap(aggregatesOf));
  const aggregates = aggregatesIn([...Object.values(select), sort.field]);
  const deferrable = window ? difference(aggregates, aggregatesIn([sort.field])) : [];
  const tree = rewriteReport(buildReportTree(query, aggregates, context), deferrable, context);

  const ofAllGroups = difference(aggregates, tree.pageMeasures?.measures ?? []);
  const columnFor: PerMeasure = (measure) => sql.id(`@measure${aggregates.indexOf(measure)}`);
  const countsOf: PerMeasure = (measure) => sql.id(`counts${aggregates.indexOf(measure)}`);
  const inputs = {
    inRow: columnFor,
    inSummary: (measure: AggregateMeasure) => sql`(select ${columnFor(measure)} from totals)`,
  };
  const valueOf = (source: FromClause, field: Field): Fragment => {
    const measure = measures.get(field.name);
    if (measure) return measureSql(measure, inputs);
    return groups.includes(field) ? sql.id(source.alias, columnOf(field)) : source.value([field]);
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
  const page = sql`(select ${sql.id(all.alias)}.* from ${all.from(sql`grouped`)} order by ${order} ${window ?? sql``})`;
  const deferred =
    tree.pageMeasures && pageMeasuresSql(tree.pageMeasures, { groups, page, columnFor }, context);
  const cells = [
    sql`row_number() over (order by ${orderOn(source)}) as ${sql.id(ROW_POSITION)}`,
    ...groups.map((group, index) => sql`${valueOf(source, group)} as ${sql.id(keyColumn(index))}`),
    ...Object.entries(select)
      .filter(([, field]) => field.origin.kind !== 'ordinal')
      .map(([key, field]) => sql`${valueOf(source, field)} as ${sql.id(key)}`),
  ];

  const totals = totalsSql(ofAllGroups, columnFor, countsOf);
  const steps = [
    ...tree.distinctCounts.map(
      (count) => sql`${countsOf(count.measure)} as (${distinctSql(count, groups, context)})`,
    ),
    sql`grouped as (${groupedSql(tree, ofAllGroups, { columnFor, countsOf }, context)})`,
    sql`totals as materialized (${deferred ? sql`select * from (${totals}) early, (${deferred.summary}) late` : totals})`,
  ];
  const summary = selectedMeasures(query).map(
    ([, measure], index) => sql`${measureSql(measure, inputs)} as ${sql.id(summaryColumn(index))}`,
  );
  return sql`
    with ${sql.join(steps)}
    select ${sql.join([sql.id(ROW_COUNT), ...summary])}, page.* from totals
    left join (select ${sql.join(cells)} from ${source.from(deferred?.page ?? page)}) page on true
    order by ${sql.id(ROW_POSITION)}`;
}
