/** A report may have a group for each of a million keys. Counts and sums that it is not sorted by are then made for one page alone. */
import { sql } from 'kysely';
import { difference } from 'lodash-es';
import type { ReportSide, AggregateMeasure } from '../../schema/model.ts';
import { isAdditive, aggregatesOf } from '../../schema/report.ts';
import type { Fragment } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../runtime.ts';
import { comparable } from '../query/comparison.ts';
import { scoped } from '../query/query.ts';
import { FromClause } from '../query/from-clause.ts';
import { tallySql } from './aggregates.ts';
import { type ReportQuery, rowsOfSide } from './report-query.ts';
import { keyOf, rowsForLatest, totalsFor } from './short-cuts.ts';

export interface Deferred {
  tallies: AggregateMeasure[];
  /** Adds them to the page's rows. */
  addTo: (page: Fragment, columnFor: (tally: AggregateMeasure) => Fragment) => Fragment;
  /** Selects them for the summary. */
  summary: (columnFor: (tally: AggregateMeasure) => Fragment) => Fragment;
}

/** Undefined unless roll-ups give both the groups without those measures, and the measures without the groups. */
export function deferredOf(
  query: ReportQuery,
  all: AggregateMeasure[],
  context: Context,
): Deferred | undefined {
  const { report, filters, sort } = query;
  const side = report.sides[0] as ReportSide;
  const sorted = report.measures.get(sort.field.name);
  const tallies = difference(all.filter(isAdditive), sorted ? aggregatesOf(sorted) : []);
  const key = keyOf(query, side);
  if (!key || report.sides.length > 1 || tallies.length === 0) return undefined;
  if (!rowsForLatest(query, side, difference(all, tallies), context)) return undefined;
  const totals = totalsFor({ ...query, report: { ...report, groups: [] } }, side, tallies, context);
  if (!totals) return undefined;

  const cells = (
    source: FromClause,
    columnFor: (tally: AggregateMeasure) => Fragment,
    isRolledUp: boolean,
  ): Fragment =>
    sql.join(
      tallies.map(
        (tally) => sql`coalesce(${tallySql(tally, source, context, isRolledUp)}, 0) as ${columnFor(tally)}`,
      ),
    );
  return {
    tallies,
    addTo(page, columnFor) {
      const { source, where } = scoped(rowsOfSide(side, filters, context.caller), context);
      // Only an equality finds the key's index.
      const inGroup = report.groups.map(
        (group) =>
          sql`${comparable(source.value([group]), group)} ${group === key ? sql`=` : sql`is not distinct from`} ${sql.id('page', columnOf(group))}`,
      );
      const own = sql`select ${cells(source, columnFor, false)} from ${source.from()} where ${sql.join([where, ...inGroup], sql` and `)}`;
      return sql`(select * from ${page} page, lateral (${own}) own)`;
    },
    summary(columnFor) {
      const source = new FromClause(side.entity, context);
      return sql`select ${cells(source, columnFor, true)} from ${source.from(totals)}`;
    },
  };
}
