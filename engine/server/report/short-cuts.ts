/** What a report may read instead of a side's rows. */
import { sql } from 'kysely';
import { compact, map, uniq } from 'lodash-es';
import { allOf, conjunctsOf } from '../../schema/conditions.ts';
import type { Condition, Field, Path, ReportSide, AggregateMeasure } from '../../schema/model.ts';
import { isAdditive, pathOnSide } from '../../schema/report.ts';
import type { Fragment } from '../database/database.ts';
import type { Context } from '../runtime.ts';
import { rollupLessExceptions } from '../query/exceptions.ts';
import { lastRowsFor } from '../query/last-rows.ts';
import { withinScope } from '../query/query.ts';
import { rollupFor } from '../query/rollup.ts';
import { type ReportQuery, rowsOfSide } from './report-query.ts';

const groupsOn = (side: ReportSide, { report }: ReportQuery): Path[] =>
  report.groups.map((group) => pathOnSide(side, [group]));

/** The side's totals, if they can give its groups and these measures. */
export function totalsFor(
  query: ReportQuery,
  side: ReportSide,
  tallies: AggregateMeasure[],
  context: Context,
): Fragment | undefined {
  if (!tallies.every(isAdditive)) return undefined;
  const rows = rowsOfSide(side, query.filters, context.caller);
  const reading = {
    conditions: map(tallies, 'where'),
    values: groupsOn(side, query),
    sums: compact(map(tallies, 'input')),
  };
  return rollupFor(rows, context, reading) ?? rollupLessExceptions(rows, context, reading);
}

function lastRowsOf(
  query: ReportQuery,
  side: ReportSide,
  { own, ...asked }: { key: Field; own?: Condition; latest?: Field },
  context: Context,
): Fragment | undefined {
  const { entity, where: all } = rowsOfSide(side, query.filters, context.caller);
  const where = withinScope({ entity, where: allOf(all, own) }, context);
  const rows = lastRowsFor({ entity, where, values: groupsOn(side, query), ...asked }, context);
  return rows && sql`(${sql.join(rows, sql` union all `)})`;
}

/** Rows among which each group has the same values for this distinct count. */
export function rowsForDistinct(
  query: ReportQuery,
  { side, input, where }: AggregateMeasure,
  context: Context,
): Fragment | undefined {
  return input && lastRowsOf(query, side, { key: input, own: where }, context);
}

/** The group of which a roll-up keeps the last times, if the side leaves out rows without it. Old rows may lack even a required field. */
export function keyOf(query: ReportQuery, side: ReportSide): Field | undefined {
  const isDemanded = (key: Field): boolean =>
    conjunctsOf(side.where).some(
      (each) =>
        each.kind === 'not' &&
        each.of.kind === 'isNull' &&
        each.of.path[0] === key &&
        each.of.path.length === 1,
    );
  return compact(map(side.entity.rollups, 'lastOf')).find(
    (key) => !side.paths && query.report.groups.includes(key) && isDemanded(key),
  );
}

/** Rows that give the same groups, if the measures ask no more than each one's last time. */
export function rowsForLatest(
  query: ReportQuery,
  side: ReportSide,
  tallies: AggregateMeasure[],
  context: Context,
): Fragment | undefined {
  const key = keyOf(query, side);
  const [latest, ...others] = uniq(map(tallies, 'input'));
  const isPlainMax = ({ kind, where }: AggregateMeasure): boolean =>
    kind === 'max' && conjunctsOf(where).length === 0;
  return key && others.length === 0 && tallies.every(isPlainMax)
    ? lastRowsOf(query, side, { key, latest }, context)
    : undefined;
}
