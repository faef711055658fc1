/** A report as one statement, so that its rows, their number and its summary are of one moment. */
import { sql } from 'kysely';
import { compact, difference, filter, union, uniq } from 'lodash-es';
import type { Field, Measure, ReportSide, AggregateMeasure } from '../../schema/model.ts';
import { aggregatesOf } from '../../schema/report.ts';
import type { Fragment } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../runtime.ts';
import { sortKey } from '../query/query.ts';
import { FromClause } from '../query/from-clause.ts';
import { AGGREGATES, measureSql } from './aggregates.ts';
import { deferredOf } from './deferred.ts';
import { distinctSql, groupedSql, tallyColumn } from './grouped-sql.ts';
import type { ReportQuery } from './report-query.ts';

export const ROW_COUNT = '@count';
export const ROW_POSITION = '@place';
export const keyColumn = (index: number): string => `@key${index}`;
export const summaryColumn = (index: number): string => `@summary${index}`;

/** The selected measures by their keys, in the order of the summary's columns. */
export function selectedMeasures({ report, select }: ReportQuery): [string, Measure][] {
  return Object.entries(select).flatMap(([key, { name }]): [string, Measure][] => {
    const measure = report.measures.get(name);
    return measure ? [[key, measure]] : [];
  });
}

/** Every row of the result carries the summary. Past the last row there is one with nothing else. */
export function reportSql(query: ReportQuery, context: Context, window?: Fragment): Fragment {
  const { report, select, sort } = query;
  const { groups, measures, sides } = report;
  const needed = compact([...Object.values(select), sort.field].map(({ name }) => measures.get(name)));
  const asked = uniq(needed.flatMap(aggregatesOf));
  const deferred = window && deferredOf(query, asked, context);
  const early = difference(asked, deferred?.tallies ?? []);
  const tallies = union(early, asked);
  const columnFor = (tally: AggregateMeasure): Fragment => tallyColumn(tallies.indexOf(tally));
  const tallied = {
    inRow: columnFor,
    inSummary: (tally: AggregateMeasure) => sql`(select ${columnFor(tally)} from totals)`,
  };
  const countsOf = (tally: AggregateMeasure): Fragment => sql.id(`counts${tallies.indexOf(tally)}`);

  const valueOf = (source: FromClause, field: Field): Fragment => {
    const measure = measures.get(field.name);
    if (measure) return measureSql(measure, tallied);
    return groups.includes(field) ? sql.id(source.alias, columnOf(field)) : source.value([field]);
  };
  // The groups settle ties, so that paging gives each row once.
  const orderOn = (source: FromClause): Fragment =>
    sql.join([
      sql`${sortKey(valueOf(source, sort.field), sort.field)} ${sql.raw(sort.order)} nulls last`,
      ...groups.map((group) => sortKey(valueOf(source, group), group)),
    ]);
  // The page is cut out first, so that only its own rows are joined to what they show.
  const { entity } = sides[0] as ReportSide;
  const [all, source] = [new FromClause(entity, context), new FromClause(entity, context)];
  const order = orderOn(all);
  const pageOfGroups = sql`(select ${sql.id(all.alias)}.* from ${all.from(sql`grouped`)} order by ${order} ${window ?? sql``})`;
  const page = deferred?.addTo(pageOfGroups, columnFor) ?? pageOfGroups;
  const cells = [
    sql`row_number() over (order by ${orderOn(source)}) as ${sql.id(ROW_POSITION)}`,
    ...groups.map((group, index) => sql`${valueOf(source, group)} as ${sql.id(keyColumn(index))}`),
    ...Object.entries(select)
      .filter(([, field]) => field.origin.kind !== 'ordinal')
      .map(([key, field]) => sql`${valueOf(source, field)} as ${sql.id(key)}`),
  ];
  const totals = early.map((tally) => {
    const total =
      tally.kind === 'distinct'
        ? sql`(select "@count" from ${countsOf(tally)} where "@all")`
        : AGGREGATES[tally.kind].combine(columnFor(tally));
    return sql`${total} as ${columnFor(tally)}`;
  });
  const ofGroups = sql`select ${sql.join([sql`count(*) as ${sql.id(ROW_COUNT)}`, ...totals])} from grouped`;
  const steps = [
    ...filter(tallies, { kind: 'distinct' }).map(
      (tally) => sql`${countsOf(tally)} as (${distinctSql(query, tally, context)})`,
    ),
    sql`grouped as (${groupedSql(query, early, countsOf, context)})`,
    sql`totals as materialized (${deferred ? sql`select * from (${ofGroups}) early, (${deferred.summary(columnFor)}) late` : ofGroups})`,
  ];
  const summary = selectedMeasures(query).map(
    ([, measure], index) => sql`${measureSql(measure, tallied)} as ${sql.id(summaryColumn(index))}`,
  );
  return sql`
    with ${sql.join(steps)}
    select ${sql.join([sql.id(ROW_COUNT), ...summary])}, page.* from totals
    left join (select ${sql.join(cells)} from ${source.from(page)}) page on true
    order by ${sql.id(ROW_POSITION)}`;
}
