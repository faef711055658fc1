/** Each side is grouped by itself, and only the results are put together: no row of one side can multiply those of another. */
import { sql } from 'kysely';
import { compact, filter, map, partition, range, reject } from 'lodash-es';
import { allOf } from '../../schema/conditions.ts';
import { isDate } from '../../schema/field-types/index.ts';
import type { Condition, Field, Side, Tally } from '../../schema/model.ts';
import { addsUp, fieldBehind, pathOn, talliesOf } from '../../schema/report.ts';
import type { Fragment } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../platform.ts';
import { bound } from '../query/comparison.ts';
import { scoped } from '../query/query.ts';
import { rollupFor } from '../query/rollup.ts';
import { Source } from '../query/source.ts';
import { AGGREGATES, tallySql } from './aggregates.ts';
import { type ReportQuery, rowsOfSide } from './report-query.ts';

export const tallyColumn = (index: number): Fragment => sql.id(`@tally${index}`);
const positions = (count: number): Fragment => sql.raw(range(1, count + 1).join(', '));

/** The side's totals, if they can give its groups and these measures. */
function totalsFor(
  { report, filters }: ReportQuery,
  side: Side,
  tallies: Tally[],
  context: Context,
): Fragment | undefined {
  if (!tallies.every(addsUp)) return undefined;
  return rollupFor(rowsOfSide(side, filters, context.caller), context, {
    conditions: map(tallies, 'where'),
    values: report.groups.map((group) => pathOn(side, [group])),
    sums: compact(map(tallies, 'input')),
  });
}

/** The day, month or year after. An hour of the day stays what it is. */
function aYearLater(value: Fragment, group: Field): Fragment {
  if (isDate(group)) return sql`(${value} + interval '1 year')::date`;
  return group.origin.kind === 'bucket' && group.origin.size === 'year'
    ? sql`(${value}::integer + 1)::text`
    : value;
}

function keysOn(source: Source, side: Side, groups: Field[]): Fragment[] {
  return groups.map((group) => {
    const value = source.value(pathOn(side, [group]));
    const key = fieldBehind(group) === side.yearBefore ? aYearLater(value, group) : value;
    return sql`${key} as ${sql.id(columnOf(group))}`;
  });
}

/** Some measures of each group. */
interface Part {
  tallies: Tally[];
  /** Selects the groups, and then `amounts`. */
  select(amounts: (own: (tally: Tally) => Fragment) => Fragment[]): Fragment;
}

function partOf(
  query: ReportQuery,
  side: Side,
  tallies: Tally[],
  totals: Fragment | undefined,
  context: Context,
  only?: Condition,
): Part {
  const rows = rowsOfSide(side, query.filters, context.caller);
  const { source, where } = totals
    ? { source: new Source(side.entity, context), where: sql`true` }
    : scoped({ ...rows, where: allOf(rows.where, only) }, context);
  const keys = keysOn(source, side, query.report.groups);
  return {
    tallies,
    select(amounts) {
      const cells = [...keys, ...amounts((tally) => tallySql(tally, source, context, totals !== undefined))];
      return sql`select ${sql.join(cells)} from ${source.from(totals)} where ${where} group by ${positions(keys.length)}`;
    },
  };
}

/** A side is read once for each roll-up that gives some of its measures, and once more for those that none gives. */
function partsOfSide(query: ReportQuery, side: Side, tallies: Tally[], context: Context): Part[] {
  const totalsOf = (some: Tally[]): Fragment | undefined => totalsFor(query, side, some, context);
  const totals = totalsOf(tallies);
  if (totals) return [partOf(query, side, tallies, totals, context)];
  const [quick, slow] = partition(tallies, (tally) => totalsOf([tally]));
  const packs: Tally[][] = [];
  for (const tally of quick) {
    const pack = packs.find((others) => totalsOf([...others, tally]));
    if (pack) pack.push(tally);
    else packs.push([tally]);
  }
  const parts = packs.map((pack) => partOf(query, side, pack, totalsOf(pack), context));
  if (parts.length === 0) return [partOf(query, side, slow, undefined, context)];
  // A roll-up gives every group, so only the rows that one of the other measures takes in are still needed.
  const needed: Condition = { kind: 'any', of: map(slow, 'where') };
  return slow.length > 0 ? [...parts, partOf(query, side, slow, undefined, context, needed)] : parts;
}

/** Each value of a distinct count once in each group. The groups and the summary both count from this. */
export function pairsSql(
  { report, filters }: ReportQuery,
  { side, where: own, input }: Tally,
  context: Context,
): Fragment {
  const { entity, where: all } = rowsOfSide(side, filters, context.caller);
  const { source, where } = scoped({ entity, where: allOf(all, own) }, context);
  const cells = [...keysOn(source, side, report.groups), sql`${source.value(compact([input]))} as "@value"`];
  return sql`select distinct ${sql.join(cells)} from ${source.from()} where ${where}`;
}

/** One row for each group, with a column for each measure. `pairsOf` names the pairs of a distinct count. */
export function groupedSql(
  query: ReportQuery,
  tallies: Tally[],
  pairsOf: (tally: Tally) => Fragment,
  context: Context,
): Fragment {
  const { sides, measures, groups } = query.report;
  const keys = groups.map((group) => sql.id(columnOf(group)));
  const declared = [...measures.values()].flatMap(talliesOf);
  const ofSides = sides.flatMap((side, index) => {
    const isOfSide = (tally: Tally): boolean => tally.side === side;
    const isLeftOut = index > 0 && declared.some(isOfSide) && !tallies.some(isOfSide);
    return isLeftOut
      ? []
      : partsOfSide(query, side, reject(tallies.filter(isOfSide), { kind: 'distinct' }), context);
  });
  const ofPairs = filter(tallies, { kind: 'distinct' }).map((tally): Part => ({
    tallies: [tally],
    select: (amounts) =>
      sql`select ${sql.join([...keys, ...amounts(() => sql`count("@value")`)])} from ${pairsOf(tally)} group by ${positions(keys.length)}`,
  }));
  const cellsOf = (value: (tally: Tally) => Fragment): Fragment[] =>
    tallies.map((tally, index) => sql`${value(tally)} as ${tallyColumn(index)}`);
  const [first, ...others] = [...ofSides, ...ofPairs];
  // A report may have as many groups as rows, and then merging one part with nothing takes as long as making it.
  if (first && others.length === 0)
    return first.select((own) =>
      cellsOf((tally) => (addsUp(tally) ? sql`coalesce(${own(tally)}, 0)` : own(tally))),
    );
  const parts = [...ofSides, ...ofPairs].map((part) =>
    part.select((own) =>
      cellsOf((tally) => (part.tallies.includes(tally) ? own(tally) : bound(null, tally.field))),
    ),
  );
  const merged = tallies.map(
    ({ kind }, index) => sql`${AGGREGATES[kind].combine(tallyColumn(index))} as ${tallyColumn(index)}`,
  );
  return sql`select ${sql.join([...keys, ...merged])} from (${sql.join(parts, sql` union all `)}) parts group by ${positions(keys.length)}`;
}
