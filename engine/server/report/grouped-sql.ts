/** Each side is grouped by itself, and only the results are put together: no row of one side can multiply those of another. */
import { sql } from 'kysely';
import { compact, difference, filter, map, partition, range, reject } from 'lodash-es';
import { allOf } from '../../schema/conditions.ts';
import { isDate } from '../../schema/field-types/index.ts';
import { ALWAYS, type Condition, type Field, type Side, type Tally } from '../../schema/model.ts';
import { addsUp, fieldBehind, pathOn, talliesOf } from '../../schema/report.ts';
import type { Fragment } from '../database/database.ts';
import { apart } from '../database/shards.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../platform.ts';
import { bound } from '../query/comparison.ts';
import { scoped } from '../query/query.ts';
import { Source } from '../query/source.ts';
import { AGGREGATES, tallySql } from './aggregates.ts';
import { type ReportQuery, rowsOfSide } from './report-query.ts';
import { rowsForDistinct, rowsForLatest, totalsFor } from './short-cuts.ts';

export const tallyColumn = (index: number): Fragment => sql.id(`@tally${index}`);
const positions = (count: number): Fragment => sql.raw(range(1, count + 1).join(', '));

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

/** Unless it is given `totals`, it reads `rows` or else the table, and of that `only` these. */
function partOf(
  query: ReportQuery,
  side: Side,
  tallies: Tally[],
  context: Context,
  { totals, rows, only }: { totals?: Fragment; rows?: Fragment; only?: Condition },
): Part {
  const { entity, where: all } = rowsOfSide(side, query.filters, context.caller);
  const { source, where } = totals
    ? { source: new Source(entity, context), where: sql`true` }
    : scoped({ entity, where: allOf(all, only) }, context);
  const keys = keysOn(source, side, query.report.groups);
  return {
    tallies,
    select(amounts) {
      const cells = [...keys, ...amounts((tally) => tallySql(tally, source, context, totals !== undefined))];
      return sql`select ${sql.join(cells)} from ${source.from(totals ?? rows)} where ${where} group by ${positions(keys.length)}`;
    },
  };
}

/** One measure from totals of only the rows that it takes in, and so for only some of the groups. */
function narrowedPart(query: ReportQuery, tally: Tally, context: Context): Part | undefined {
  const side = { ...tally.side, where: allOf(tally.side.where, tally.where) };
  const plain = { ...tally, where: ALWAYS };
  const totals = totalsFor(query, side, [plain], context);
  const part = totals && partOf(query, side, [plain], context, { totals });
  return part && { tallies: [tally], select: (amounts) => part.select((own) => amounts(() => own(plain))) };
}

/** A side is read once for each roll-up that gives some of its measures, and once more for those that none gives. */
function partsOfSide(query: ReportQuery, side: Side, tallies: Tally[], context: Context): Part[] {
  const totalsOf = (some: Tally[]): Fragment | undefined => totalsFor(query, side, some, context);
  const totals = totalsOf(tallies);
  if (totals) return [partOf(query, side, tallies, context, { totals })];
  const [quick, others] = partition(tallies, (tally) => totalsOf([tally]));
  if (quick.length === 0)
    return [partOf(query, side, tallies, context, { rows: rowsForLatest(query, side, tallies, context) })];
  const packs: Tally[][] = [];
  for (const tally of quick) {
    const pack = packs.find((packed) => totalsOf([...packed, tally]));
    if (pack) pack.push(tally);
    else packs.push([tally]);
  }
  // A roll-up gives every group, so only the rows that one of the other measures takes in are still needed.
  const parts = [
    ...packs.map((pack) => partOf(query, side, pack, context, { totals: totalsOf(pack) })),
    ...compact(others.map((tally) => narrowedPart(query, tally, context))),
  ];
  const slow = difference(others, ...map(parts, 'tallies'));
  const only: Condition = { kind: 'any', of: map(slow, 'where') };
  return slow.length > 0 ? [...parts, partOf(query, side, slow, context, { only })] : parts;
}

/** A distinct count as "@count": for each group, and in one more row for "@all", where a value of two groups counts once. */
export function distinctSql(query: ReportQuery, tally: Tally, context: Context): Fragment {
  const { side, where: own, input } = tally;
  const { groups } = query.report;
  const { entity, where: all } = rowsOfSide(side, query.filters, context.caller);
  const { source, where } = scoped({ entity, where: allOf(all, own) }, context);
  const cells = sql.join([
    ...keysOn(source, side, groups),
    sql`${source.value(compact([input]))} as "@value"`,
  ]);
  const rows = rowsForDistinct(query, tally, context);
  const found = sql`${cells} from ${source.from(rows)} where ${where}`;
  // The table has each pair many times over, and those are dropped first. Other rows are gathered, which spares a sort by group.
  const [pairs, count] = rows
    ? [
        sql`(select ${found})`,
        sql`(select count(distinct one) from (select unnest(array_agg("@value")) as one) gathered)`,
      ]
    : [apart(sql`select distinct ${found}`), sql`count(distinct "@value")`];
  const keys = sql.join(groups.map((group) => sql.id(columnOf(group))));
  return sql`select ${keys}, ${count} as "@count", grouping(${keys}) > 0 as "@all" from ${pairs} pairs group by rollup ((${keys}))`;
}

/** One row for each group, with a column for each measure. `countsOf` names the result of `distinctSql`. */
export function groupedSql(
  query: ReportQuery,
  tallies: Tally[],
  countsOf: (tally: Tally) => Fragment,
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
  const ofDistinct = filter(tallies, { kind: 'distinct' }).map((tally): Part => ({
    tallies: [tally],
    select: (amounts) =>
      sql`select ${sql.join([...keys, ...amounts(() => sql`"@count"`)])} from ${countsOf(tally)} where not "@all"`,
  }));
  const cellsOf = (value: (tally: Tally) => Fragment): Fragment[] =>
    tallies.map((tally, index) => sql`${value(tally)} as ${tallyColumn(index)}`);
  const [first, ...others] = [...ofSides, ...ofDistinct];
  // A report may have as many groups as rows, and then merging one part with nothing takes as long as making it.
  if (first && others.length === 0)
    return first.select((own) =>
      cellsOf((tally) => (addsUp(tally) ? sql`coalesce(${own(tally)}, 0)` : own(tally))),
    );
  const parts = [...ofSides, ...ofDistinct].map((part) =>
    part.select((own) =>
      cellsOf((tally) => (part.tallies.includes(tally) ? own(tally) : bound(null, tally.field))),
    ),
  );
  const merged = tallies.map(
    ({ kind }, index) => sql`${AGGREGATES[kind].combine(tallyColumn(index))} as ${tallyColumn(index)}`,
  );
  return sql`select ${sql.join([...keys, ...merged])} from (${sql.join(parts, sql` union all `)}) parts group by ${positions(keys.length)}`;
}
