/** Shares out a side's measures among its roll-ups and its rows, each of which gives some of them for each group. */
import { sql } from 'kysely';
import { compact, difference, map, partition, range, union } from 'lodash-es';
import { allOf } from '../../schema/conditions.ts';
import { isDate } from '../../schema/field-types/index.ts';
import {
  ALWAYS,
  type Condition,
  type Field,
  type ReportSide,
  type AggregateMeasure,
} from '../../schema/model.ts';
import { underlyingField, pathOnSide } from '../../schema/report.ts';
import type { Fragment } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../runtime.ts';
import { comparable } from '../query/comparison.ts';
import { scoped } from '../query/query.ts';
import { FromClause } from '../query/from-clause.ts';
import { tallySql } from './aggregates.ts';
import { type ReportQuery, rowsOfSide } from './report-query.ts';
import { keyOf, rowsForLatest, totalsFor } from './short-cuts.ts';

export const positions = (count: number): Fragment => sql.raw(range(1, count + 1).join(', '));

/** The day, month or year after. An hour of the day stays what it is. */
function aYearLater(value: Fragment, group: Field): Fragment {
  if (isDate(group)) return sql`(${value} + interval '1 year')::date`;
  return group.origin.kind === 'bucket' && group.origin.size === 'year'
    ? sql`(${value}::integer + 1)::text`
    : value;
}

export function keysOn(source: FromClause, side: ReportSide, groups: Field[]): Fragment[] {
  return groups.map((group) => {
    const value = comparable(source.value(pathOnSide(side, [group])), group);
    const key = underlyingField(group) === side.yearBefore ? aYearLater(value, group) : value;
    return sql`${key} as ${sql.id(columnOf(group))}`;
  });
}

/** Some measures of each group. */
export interface Part {
  tallies: AggregateMeasure[];
  /** Selects the groups, and then `amounts`. */
  select(amounts: (own: (tally: AggregateMeasure) => Fragment) => Fragment[]): Fragment;
}

/** Unless it is given `totals`, it reads the table, and of that `only` these rows. */
function partOf(
  query: ReportQuery,
  side: ReportSide,
  tallies: AggregateMeasure[],
  context: Context,
  { totals, only }: { totals?: Fragment; only?: Condition } = {},
): Part {
  const { entity, where: all } = rowsOfSide(side, query.filters, context.caller);
  const { source, where } = totals
    ? { source: new FromClause(entity, context), where: sql`true` }
    : scoped({ entity, where: allOf(all, only) }, context);
  const keys = keysOn(source, side, query.report.groups);
  return {
    tallies,
    select(amounts) {
      const cells = [...keys, ...amounts((tally) => tallySql(tally, source, context, totals !== undefined))];
      return sql`select ${sql.join(cells)} from ${source.from(totals)} where ${where} group by ${positions(keys.length)}`;
    },
  };
}

/** One measure from totals of only the rows that it takes in, and so for only some of the groups. */
function narrowedPart(query: ReportQuery, tally: AggregateMeasure, context: Context): Part | undefined {
  const side = { ...tally.side, where: allOf(tally.side.where, tally.where) };
  const plain = { ...tally, where: ALWAYS };
  const totals = totalsFor(query, side, [plain], context);
  const part = totals && partOf(query, side, [plain], context, { totals });
  return part && { tallies: [tally], select: (amounts) => part.select((own) => amounts(() => own(plain))) };
}

/** Nearly each of these rows is a group of its own, so they are sorted by the key sooner than they are hashed. */
function latestPart(
  query: ReportQuery,
  side: ReportSide,
  tallies: AggregateMeasure[],
  context: Context,
): Part | undefined {
  const [key, rows] = [keyOf(query, side), rowsForLatest(query, side, tallies, context)];
  if (!key || !rows) return undefined;
  const { groups } = query.report;
  const { source, where } = scoped(rowsOfSide(side, query.filters, context.caller), context);
  const kind = union([key], groups).map((group) => sql.lit(groups.indexOf(group) + 1));
  const timeOf = ({ input }: AggregateMeasure): Fragment => source.value(compact([input]));
  const order = [...kind, ...tallies.map((tally) => sql`${timeOf(tally)} desc`)];
  return {
    tallies,
    select: (amounts) => sql`(
      select distinct on (${sql.join(kind)}) ${sql.join([...keysOn(source, side, groups), ...amounts(timeOf)])}
      from ${source.from(rows)} where ${where} order by ${sql.join(order)})`,
  };
}

/** A side is read once for each roll-up that gives some of its measures, and once more for those that none gives. */
export function partsOfSide(
  query: ReportQuery,
  side: ReportSide,
  tallies: AggregateMeasure[],
  context: Context,
): Part[] {
  const totalsOf = (some: AggregateMeasure[]): Fragment | undefined => totalsFor(query, side, some, context);
  const totals = totalsOf(tallies);
  if (totals) return [partOf(query, side, tallies, context, { totals })];
  const [quick, others] = partition(tallies, (tally) => totalsOf([tally]));
  if (quick.length === 0)
    return [latestPart(query, side, tallies, context) ?? partOf(query, side, tallies, context)];
  const packs: AggregateMeasure[][] = [];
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
