/** Reads counts and sums from a roll-up, where that gives the same result as the rows. */
import { compact, difference, map, max, min, partition, reject, uniq } from 'lodash-es';
import { isStartOfDay } from '../../../schema/calendar.ts';
import { allOf, conjunctsOf } from '../../../schema/conditions.ts';
import { ALWAYS, type Condition, type Field, type Path, type Rollup } from '../../../schema/model.ts';
import { bucketOf, isFinerThanMonth } from '../../../schema/periods.ts';
import type { Context } from '../../runtime.ts';
import { spanFor } from '../sql/comparison.ts';
import { type ColumnsRead, columnsRead } from '../tree/columns-read.ts';
import type { Scan, TableExpression } from '../tree/tree.ts';
import { withNotExists } from './not-exists.ts';
import { equals, HAS_ROWS, ROW_COUNT, rollupTable, SPAN } from './rollup-columns.ts';

/** The statement counts the rows and adds up `sums`. Apart from that, it only groups by `values` and tests `conditions`. */
export interface TotalsUsage {
  kind: 'totals';
  values?: Path[];
  conditions?: Condition[];
  sums?: Field[];
}

/** The first day that is included, or the first day that no longer is. */
interface DayBound {
  from?: string;
  until?: string;
}

/** The bound that a condition puts on the roll-up's time, if that bound is the start of a day. */
function dayBoundOf(condition: Condition, { time }: Rollup, context: Context): DayBound | undefined {
  if (!time || condition.kind !== 'compare' || condition.path[0] !== time) return undefined;
  const { op, value } = condition;
  const span = spanFor(value, time, context);
  const bound = op === 'gte' || op === 'lt' ? span.from : span.until;
  if (!isStartOfDay(bound)) return undefined;
  const day = bound.slice(0, 10);
  return op.startsWith('g') ? { from: day } : { until: day };
}

/** Whether the path is a period of the roll-up's time, from a day to a year. */
function isPeriodOf({ time }: Rollup, [first]: Path): boolean {
  return first?.origin.kind === 'bucket' && first.origin.of === time && first.origin.size !== 'hour';
}

/** Selects the monthly totals for whole months, and the daily ones for the partial months at either end. */
function spansBetween(time: Field, from?: string, until?: string): Condition {
  const monthIs = (op: 'gt' | 'gte' | 'lt' | 'lte', day: string): Condition => ({
    kind: 'compare',
    path: [time],
    op,
    value: day.slice(0, -3),
  });
  const partialStart = from?.endsWith('-01') ? undefined : from;
  const wholeMonths = compact([partialStart && monthIs('gt', partialStart), until && monthIs('lt', until)]);
  const partialMonths = compact([
    partialStart && monthIs('lte', partialStart),
    until && monthIs('gte', until),
  ]);
  return {
    kind: 'any',
    of: [
      ...partialMonths.map((month) => allOf(equals(SPAN, 'day'), month)),
      allOf(equals(SPAN, 'month'), ...wholeMonths),
    ],
  };
}

function hasColumns({ by, filled }: Rollup, columns: ColumnsRead): boolean {
  return [...columns].every(
    ([field, need]) => by.includes(field) || (need === 'presence' && filled.includes(field)),
  );
}

/**
 * A roll-up has the column names of the entity's table, and its time is the start of a day or a month. The scan's
 * condition therefore applies to it unchanged.
 */
function totalsIn(
  rollup: Rollup,
  { entity, where }: Scan,
  { values = [], conditions = [], sums = [] }: TotalsUsage,
  context: Context,
): TableExpression | undefined {
  if (difference(sums, rollup.sums).length > 0) return undefined;
  const parts = conjunctsOf(where).map((part) => ({ part, bound: dayBoundOf(part, rollup, context) }));
  const [periods, otherValues] = partition(values, (path) => isPeriodOf(rollup, path));
  const filteredBy = columnsRead(entity, map(reject(parts, 'bound'), 'part'));
  const groupedBy = columnsRead(entity, conditions, otherValues);
  if (!hasColumns(rollup, filteredBy) || !hasColumns(rollup, groupedBy)) return undefined;

  const { time } = rollup;
  const bounds = compact(map(parts, 'bound'));
  const spans =
    time &&
    (periods.some(([period]) => period && isFinerThanMonth(bucketOf(period)))
      ? equals(SPAN, 'day')
      : spansBetween(time, max(map(bounds, 'from')), min(map(bounds, 'until'))));
  const scan = { entity, from: rollupTable(entity, rollup), where: allOf(HAS_ROWS, spans, where) };
  const keys = [...groupedBy.keys(), ...(time && periods.length > 0 ? [time] : [])];
  // Materializing keeps it from a parallel worker, which would take longer to start than the read takes.
  return {
    kind: 'materialized',
    of: { kind: 'sums', scan: withNotExists(scan, context), keys, sums: [ROW_COUNT, ...uniq(sums)] },
  };
}

/** Replaces the rows by totals that are grouped only by what the statement still reads. Undefined if no roll-up can. */
export function readTotals(scan: Scan, usage: TotalsUsage, context: Context): Scan | undefined {
  for (const rollup of reject(scan.entity.rollups, 'lastOf')) {
    const from = totalsIn(rollup, scan, usage, context);
    if (from) return { entity: scan.entity, from, where: ALWAYS, weight: ROW_COUNT };
  }
  return undefined;
}
