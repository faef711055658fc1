/** Adds a group of zeros for each period that has no rows. */
import { sql } from 'kysely';
import { max, min } from 'lodash-es';
import { dayOf } from '../../schema/calendar.ts';
import { allOf, conjunctsOf, fieldsIn } from '../../schema/conditions.ts';
import type { AggregateMeasure, Condition, Field } from '../../schema/model.ts';
import { bucketOf, type PeriodSize } from '../../schema/periods.ts';
import { underlyingField } from '../../schema/report.ts';
import type { Fragment } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import { bucketSql, spanFor } from '../query/sql/comparison.ts';
import type { Context } from '../runtime.ts';
import { emptyAggregateSql } from './aggregates.ts';
import type { PerMeasure } from './grouped-sql.ts';
import type { ReportQuery } from './report-query.ts';

/** The first and the last day that the conditions allow. */
interface DayRange {
  first?: string;
  last?: string;
}

/**
 * Undefined if the conditions test the date in another way than by a range. They may then leave out periods that do
 * have rows, and a zero would be untrue.
 */
function dayRangeOf(conditions: Condition, date: Field, context: Context): DayRange | undefined {
  const bounds = conjunctsOf(conditions)
    .filter((test) => fieldsIn(test).includes(date) && !(test.kind === 'not' && test.of.kind === 'isNull'))
    .map((test): DayRange | undefined => {
      if (test.kind !== 'compare') return undefined;
      const { from, until } = spanFor(test.value, date, context);
      const bound = Date.parse(test.op === 'gte' || test.op === 'lt' ? from : until);
      return test.op.startsWith('g')
        ? { first: dayOf(new Date(bound)) }
        : { last: dayOf(new Date(bound - 1)) };
    });
  if (bounds.includes(undefined)) return undefined;
  return { first: max(bounds.map((each) => each?.first)), last: min(bounds.map((each) => each?.last)) };
}

/** The inverse of `bucketSql`. */
function firstDaySql(period: Fragment, size: PeriodSize): Fragment {
  const year = sql`substring(${period} from '^[0-9]{4}')::integer`;
  return {
    day: period,
    week: sql`to_date(${period}, 'IYYY-"W"IW')`,
    month: period,
    quarter: sql`make_date(${year}, 3 * right(${period}, 1)::integer - 2, 1)`,
    year: sql`make_date(${year}, 1, 1)`,
  }[size];
}

/** Selects the periods of the range, or none if they are more than `limit`. An open end is taken from the rows. */
function periodsSql(
  { groups, group, limit }: GroupedByPeriod,
  size: PeriodSize,
  { first, last }: DayRange,
  { now }: Context,
): Fragment {
  const start = firstDaySql(sql.id(columnOf(group)), size);
  const step = sql`${sql.lit(size === 'quarter' ? '3 months' : `1 ${size}`)}::interval`;
  // A range with only a start, such as "the last 30 days", reaches at least to today.
  const today = first ? dayOf(now) : null;
  return sql`
    select ${bucketSql(sql`start::date`, { type: 'day' }, size)} from (
      select date_trunc(${sql.lit(size)}, coalesce(${first ?? null}::date, min(${start}))::timestamp) as first,
        coalesce(${last ?? null}::date, greatest(max(${start}), ${today}::date))::timestamp as last
      from ${groups}) span, generate_series(span.first, span.last, ${step}) start
    where span.last < span.first + ${sql.lit(limit)} * ${step}`;
}

const HOURS = sql`select to_char(hour_of_day, 'FM00":00"') from generate_series(0, 23) hour_of_day`;

export interface GroupedByPeriod {
  /** The name of a result that is grouped by `group` alone. */
  groups: Fragment;
  group: Field;
  measures: AggregateMeasure[];
  columnFor: PerMeasure;
  /** Its further columns, which are null in an empty period. */
  others: Fragment[];
  limit: number;
}

/**
 * Selects the groups together with the empty periods among them. Undefined if the group is no period, or if zeros are
 * not wanted or could be untrue. A report without any rows stays empty, and one without measures has no zeros to show.
 */
export function withEmptyPeriodsSql(
  grouped: GroupedByPeriod,
  { report, filters }: ReportQuery,
  context: Context,
): Fragment | undefined {
  const { groups, group, measures, columnFor, others } = grouped;
  const size = bucketOf(group);
  if (!report.showsEmptyPeriods || measures.length === 0 || !size) return undefined;
  const range = dayRangeOf(allOf(report.sides[0]?.where, filters), underlyingField(group), context);
  if (!range) return undefined;
  const key = sql.id(columnOf(group));
  const periods = size === 'hour' ? HOURS : periodsSql(grouped, size, range, context);
  const values = measures.map(
    (measure) => sql`coalesce(${columnFor(measure)}, ${emptyAggregateSql(measure)}) as ${columnFor(measure)}`,
  );
  return sql`
    select ${sql.join([key, ...values, ...others])}
    from ${groups} full join (${periods}) periods (${key}) using (${key})
    where exists (select from ${groups})`;
}
