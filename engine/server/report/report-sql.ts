/**
 * A report as one statement, so that its rows, their number and its summary are of one moment. Each side is grouped
 * by itself, and only the results are put together: no row of one side can multiply those of another.
 */
import { sql } from 'kysely';
import { compact, map, partition, range, uniq } from 'lodash-es';
import type { Field, Measure, Path, Side, Tally } from '../../schema/model.ts';
import { fieldBehind, pathOn } from '../../schema/report.ts';
import type { Fragment } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../platform.ts';
import { bound } from '../query/comparison.ts';
import { scoped } from '../query/query.ts';
import { rollupFor } from '../query/rollup.ts';
import { Source } from '../query/source.ts';
import { AGGREGATES, measureSql, tallySql } from './aggregates.ts';
import { type ReportQuery, rowsOfSide } from './report-query.ts';

export const ROW_COUNT = '@count';
export const PLACE = '@place';
export const keyColumn = (index: number): string => `@key${index}`;
export const summaryColumn = (index: number): string => `@summary${index}`;

const tallyColumn = (index: number): Fragment => sql.id(`@tally${index}`);
const positions = (count: number): Fragment => sql.raw(range(1, count + 1).join(', '));

/** Each group as a path of the side. */
function groupsOn(side: Side, groups: Field[]): Path[] {
  return groups.map((group) => {
    const path = pathOn(side, [fieldBehind(group)]);
    if (group.origin.kind !== 'bucket') return path;
    return [...path.slice(0, -1), { ...group, origin: { ...group.origin, of: path.at(-1) as Field } }];
  });
}

/** The side's totals, if they can give its groups and these measures. */
function totalsFor(
  { report, filters }: ReportQuery,
  side: Side,
  tallies: Tally[],
  context: Context,
): Fragment | undefined {
  if (tallies.some(({ kind }) => kind !== 'count' && kind !== 'sum')) return undefined;
  const [periods, values] = partition(
    groupsOn(side, report.groups),
    ([first]) => first?.origin.kind === 'bucket' && first.origin.of === side.entity.rollup?.time,
  );
  return rollupFor(rowsOfSide(side, filters), context, {
    conditions: map(tallies, 'where'),
    values,
    sums: compact(map(tallies, 'input')),
    byDay: periods.some(([first]) => first?.type === 'day'),
  });
}

/** One side's groups, with the measures in `own` and an empty column for each other one. */
function partSql(query: ReportQuery, side: Side, own: Tally[], all: Tally[], context: Context): Fragment {
  const { groups } = query.report;
  const totals = totalsFor(query, side, own, context);
  const { source, where } = scoped(rowsOfSide(side, query.filters), context);
  const keys = groupsOn(side, groups).map(
    (path, index) => sql`${source.value(path)} as ${sql.id(columnOf(groups[index] as Field))}`,
  );
  const amounts = all.map(
    (tally, index) =>
      sql`${own.includes(tally) ? tallySql(tally, source, context, totals !== undefined) : bound(null, tally.field)} as ${tallyColumn(index)}`,
  );
  return sql`select ${sql.join([...keys, ...amounts])} from ${source.from(totals)} where ${where} group by ${positions(keys.length)}`;
}

/** A side is read twice if its roll-up can give only some of its measures. */
function partsOf(query: ReportQuery, tallies: Tally[], context: Context): Fragment[] {
  const { sides, measures } = query.report;
  return sides.flatMap((side, index) => {
    const isOfSide = (measure: Measure): boolean => measure.kind !== 'ratio' && measure.side === side;
    const own = tallies.filter(isOfSide);
    const givesRows = index === 0 || ![...measures.values()].some(isOfSide);
    const batches = partition(own, (tally) => totalsFor(query, side, [tally], context)).filter(
      (batch) => batch.length > 0,
    );
    return (own.length === 0 && givesRows ? [own] : batches).map((batch) =>
      partSql(query, side, batch, tallies, context),
    );
  });
}

/** A value that is in two groups counts once in the summary, which therefore goes back to the rows. */
function summarySql(tally: Tally, column: Fragment, { filters }: ReportQuery, context: Context): Fragment {
  if (tally.kind !== 'distinct') return AGGREGATES[tally.kind].combine(column);
  const { source, where } = scoped(rowsOfSide(tally.side, filters), context);
  const count = tallySql(tally, source, context);
  return sql`(select ${count} from ${source.from()} where ${where})`;
}

/** The selected measures by their keys, in the order of the summary's columns. */
export function selectedMeasures({ report, select }: ReportQuery): [string, Measure][] {
  return Object.entries(select).flatMap(([key, { name }]): [string, Measure][] => {
    const measure = report.measures.get(name);
    return measure ? [[key, measure]] : [];
  });
}

/** Every row of the result carries the summary. Past the last row there is one with nothing else. */
export function reportSql(query: ReportQuery, context: Context, window: Fragment = sql``): Fragment {
  const { report, select, sort } = query;
  const { groups, measures, sides } = report;
  const needed = compact([...Object.values(select), sort.field].map(({ name }) => measures.get(name)));
  const tallies = uniq(needed.flatMap((measure) => (measure.kind === 'ratio' ? measure.of : [measure])));
  const columnFor = (tally: Tally): Fragment => tallyColumn(tallies.indexOf(tally));
  const merged = [
    ...groups.map((group) => sql.id(columnOf(group))),
    ...tallies.map(
      (tally) => sql`${AGGREGATES[tally.kind].combine(columnFor(tally))} as ${columnFor(tally)}`,
    ),
  ];

  const source = new Source((sides[0] as Side).entity, context);
  const valueOf = (field: Field): Fragment => {
    const measure = measures.get(field.name);
    if (measure) return measureSql(measure, columnFor);
    return groups.includes(field) ? sql.id(source.alias, columnOf(field)) : source.value([field]);
  };
  // The groups settle ties, so that paging gives each row once.
  const order = sql.join([
    sql`${valueOf(sort.field)} ${sql.raw(sort.order)} nulls last`,
    ...groups.map(valueOf),
  ]);
  const cells = [
    sql`row_number() over (order by ${order}) as ${sql.id(PLACE)}`,
    ...groups.map((group, index) => sql`${valueOf(group)} as ${sql.id(keyColumn(index))}`),
    ...Object.entries(select)
      .filter(([, field]) => field.origin.kind !== 'ordinal')
      .map(([key, field]) => sql`${valueOf(field)} as ${sql.id(key)}`),
  ];
  const totals = tallies.map(
    (tally) => sql`${summarySql(tally, columnFor(tally), query, context)} as ${columnFor(tally)}`,
  );
  const summary = selectedMeasures(query).map(
    ([, measure], index) => sql`${measureSql(measure, columnFor)} as ${sql.id(summaryColumn(index))}`,
  );
  return sql`
    with grouped as materialized (
      select ${sql.join(merged)} from (${sql.join(partsOf(query, tallies, context), sql` union all `)}) parts
      group by ${positions(groups.length)}
    ), totals as materialized (
      select ${sql.join([sql`count(*) as ${sql.id(ROW_COUNT)}`, ...totals])} from grouped
    )
    select ${sql.join([sql.id(ROW_COUNT), ...summary])}, page.* from totals
    left join (select ${sql.join(cells)} from ${source.from(sql`grouped`)} order by 1 ${window}) page on true
    order by ${sql.id(PLACE)}`;
}
