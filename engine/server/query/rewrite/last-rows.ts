/** Uses a roll-up with `lastOf` to tell which keys have had rows since some time, and when their last row was. */
import { partition } from 'lodash-es';
import { allOf, conjunctsOf } from '../../../schema/conditions.ts';
import { ALWAYS, type Condition, type Field, type Path, type Rollup } from '../../../schema/model.ts';
import { type Context, isSharded } from '../../runtime.ts';
import { spanFor } from '../sql/comparison.ts';
import { columnsRead } from '../tree/columns-read.ts';
import type { Scan, TableExpression } from '../tree/tree.ts';
import { equals, HAS_ROWS, IS_EXACT, rollupTable } from './rollup-columns.ts';

/** The statement asks only which combinations of `key` and `values` occur. Rows without a key do not matter to it. */
export interface KeysUsage {
  kind: 'keys';
  key: Field;
  values?: Path[];
  /** A date whose greatest value in each combination is read too. */
  latest?: Field;
}

type TimeBound = Extract<Condition, { kind: 'compare' }>;

function lastRowsIn(
  rollup: Rollup,
  { entity, where }: Scan,
  { key, values, latest }: KeysUsage,
  context: Context,
): TableExpression[] | undefined {
  const { time, lastOf, by } = rollup;
  if (!time || lastOf !== key || (latest && latest !== time)) return undefined;
  const [bounds, tests] = partition(
    conjunctsOf(where),
    (each): each is TimeBound => each.kind === 'compare' && each.path[0] === time,
  );
  const [starts, ends] = partition(bounds, ({ op }) => op.startsWith('g'));
  // For a period that has ended, the last row of most keys lies after it.
  if (ends.some(({ value }) => new Date(spanFor(value, time, context).until) <= context.now))
    return undefined;
  // A search finds its few rows faster through the table's index.
  if ([...columnsRead(entity, tests).keys()].some(({ index }) => index === 'search')) return undefined;
  if (![...columnsRead(entity, tests, values).keys()].every((field) => by.includes(field))) return undefined;

  const from = rollupTable(entity, rollup);
  const keysOf = (scan: Scan): TableExpression => ({ kind: 'select', scan, columns: [{ field: key }] });
  const uncertainKeys = [
    keysOf({ entity, from, where: allOf(equals(IS_EXACT, false), ...starts) }),
    ...ends.map((end) => keysOf({ entity, where: { ...end, op: end.op === 'lt' ? 'gte' : 'gt' } })),
  ];
  const columns = [time, ...by].map((field) => ({ field }));
  return [
    { kind: 'select', scan: { entity, from, where: allOf(equals(IS_EXACT, true), HAS_ROWS) }, columns },
    {
      kind: 'select',
      scan: { entity, where: ALWAYS },
      columns,
      keyIn: { key, values: { kind: 'union', of: uncertainKeys } },
    },
  ];
}

/**
 * Two tables that together can stand for the rows of a normalized scan. The first has the last row of each combination.
 * The second has all rows of the few keys whose last time is inexact or after the period. Some rows appear twice and
 * most not at all, so they must not be counted or added up. Undefined if no roll-up has the columns that are read.
 */
export function lastRowsOf(scan: Scan, usage: KeysUsage, context: Context): TableExpression[] | undefined {
  if (isSharded(scan.entity, context)) return undefined;
  for (const rollup of scan.entity.rollups) {
    const tables = lastRowsIn(rollup, scan, usage, context);
    if (tables) return tables;
  }
  return undefined;
}

export function readLastRows(scan: Scan, usage: KeysUsage, context: Context): Scan | undefined {
  const of = lastRowsOf(scan, usage, context);
  return of && { ...scan, from: { kind: 'union', of } };
}
