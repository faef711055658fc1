/** Answers counts and sums from an entity's roll-up, where that gives the same result as its rows. */
import { sql } from 'kysely';
import { compact, difference, map, max, min, reject } from 'lodash-es';
import { spanOf, ZONE } from '../../schema/calendar.ts';
import { allOf, conjunctsOf } from '../../schema/conditions.ts';
import type { Condition, Field, Path } from '../../schema/model.ts';
import type { Fragment } from '../database/database.ts';
import { rollupTableOf } from '../database/rollup-tables.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../platform.ts';
import { spanFor } from './comparison.ts';
import { type Query, scoped } from './query.ts';
import type { Source } from './source.ts';

/** What a query reads besides its conditions. */
interface Reading {
  conditions?: Condition[];
  values?: Path[];
  sums?: Field[];
  /** Whether it tells the days of the roll-up's time apart. Months and years need not be named. */
  byDay?: boolean;
}

const MIDNIGHT = `T00:00:00${ZONE}`;

/** The edge that a condition puts on the time, if it is one between two days. */
function edgeOf(
  condition: Condition,
  time: Field,
  context: Context,
): { from?: string; until?: string } | undefined {
  if (condition.kind !== 'compare' || condition.path[0] !== time) return undefined;
  const { op, value } = condition;
  const span = spanFor(value, time, context);
  const edge = op === 'gte' || op === 'lt' ? span.from : span.until;
  if (!edge.endsWith(MIDNIGHT)) return undefined;
  return op.startsWith('g') ? { from: edge } : { until: edge };
}

/** The whole months between two midnights, as the first instants in and after them. */
function monthsWithin(from: string | undefined, until: string | undefined): [string, string] | undefined {
  const first = from && spanOf(from.slice(0, 7))[from.slice(8, 10) === '01' ? 'from' : 'until'];
  const after = until && spanOf(until.slice(0, 7)).from;
  return first && after && first >= after ? undefined : [first ?? '-infinity', after ?? 'infinity'];
}

/**
 * The totals to read in place of the query's table; undefined if it reads what they do not keep. They have the
 * table's column names, and as their time the start of their day or month, so that the same conditions apply to them.
 */
export function rollupFor(
  { entity, where }: Pick<Query, 'entity' | 'where'>,
  context: Context,
  { conditions = [], values = [], sums = [], byDay = false }: Reading = {},
): Fragment | undefined {
  const { rollup } = entity;
  if (!rollup || difference(sums, rollup.sums).length > 0) return undefined;
  const parts = conjunctsOf(where).map((part) => ({ part, edge: edgeOf(part, rollup.time, context) }));
  const { source } = scoped(
    { entity, where: allOf(...map(reject(parts, 'edge'), 'part'), ...conditions) },
    context,
  );
  for (const path of values) source.value(path);
  if (difference([...source.touched], rollup.by).length > 0) return undefined;

  const edges = compact(map(parts, 'edge'));
  const months = byDay ? undefined : monthsWithin(max(map(edges, 'from')), min(map(edges, 'until')));
  const time = sql.id(columnOf(rollup.time));
  const totals = (span: string, within: Fragment): Fragment =>
    sql`select * from ${sql.id(rollupTableOf(entity))} where span = ${sql.lit(span)} and row_count <> 0 and ${within}`;
  if (!months) return sql`(${totals('day', sql`true`)})`;
  const [first, after] = months.map((edge) => sql`${edge}::text::timestamptz`);
  return sql`(
    ${totals('day', sql`${time} < ${first}`)}
    union all ${totals('month', sql`${time} >= ${first} and ${time} < ${after}`)}
    union all ${totals('day', sql`${time} >= ${after}`)})`;
}

/** In a source that reads totals: how many rows each stands for. */
export function rowCountIn({ alias }: Source): Fragment {
  return sql.id(alias, 'row_count');
}
