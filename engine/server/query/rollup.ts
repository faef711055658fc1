/** Answers counts and sums from an entity's roll-up, where that gives the same result as its rows. */
import { sql } from 'kysely';
import { compact, difference, map, max, min, partition, reject, uniq } from 'lodash-es';
import { timeRangeOf, ZONE } from '../../schema/calendar.ts';
import { allOf, conjunctsOf } from '../../schema/conditions.ts';
import type { Condition, Entity, Field, Path, Rollup } from '../../schema/model.ts';
import type { Fragment } from '../database/database.ts';
import { rollupTableOf } from '../database/rollup-tables.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../runtime.ts';
import { typedParameter, spanFor } from './comparison.ts';
import { type Query, scoped } from './query.ts';
import { FromClause } from './from-clause.ts';

/** What a query reads besides its conditions. */
export interface Reading {
  conditions?: Condition[];
  values?: Path[];
  sums?: Field[];
}

/** A source that has been asked for it, and so tells the fields that it takes. */
export function sourceReading(
  entity: Entity,
  context: Context,
  { conditions = [], values = [] }: Reading,
): FromClause {
  const source = new FromClause(entity, context);
  source.condition(allOf(...conditions));
  for (const path of values) source.value(path);
  return source;
}

const MIDNIGHT = `T00:00:00${ZONE}`;

/** The edge that a condition puts on the time, if it is one between two days. */
function edgeOf(
  condition: Condition,
  time: Field | undefined,
  context: Context,
): { from?: string; until?: string } | undefined {
  if (!time || condition.kind !== 'compare' || condition.path[0] !== time) return undefined;
  const { op, value } = condition;
  const span = spanFor(value, time, context);
  const edge = op === 'gte' || op === 'lt' ? span.from : span.until;
  if (!edge.endsWith(MIDNIGHT)) return undefined;
  return op.startsWith('g') ? { from: edge } : { until: edge };
}

/** Whether it is the day, the month or the year of the roll-up's time. */
function isPeriodOf({ time }: Rollup, [first]: Path): boolean {
  return first?.origin.kind === 'bucket' && first.origin.of === time && first.origin.size !== 'hour';
}

/** The whole months between two midnights, as the first instants in and after them. */
function monthsWithin(from: string | undefined, until: string | undefined): [string, string] | undefined {
  const first = from && timeRangeOf(from.slice(0, 7))[from.slice(8, 10) === '01' ? 'from' : 'until'];
  const after = until && timeRangeOf(until.slice(0, 7)).from;
  return first && after && first >= after
    ? undefined
    : [first ?? '1000-01-01T00:00:00Z', after ?? '9999-01-01T00:00:00Z'];
}

/** Whole months are read from the monthly totals, and the days at either end from the daily ones. */
function periodsOf(time: Field, months: [string, string] | undefined): Fragment {
  const column = sql.id(columnOf(time));
  const [first, after] = (months ?? []).map((edge) => typedParameter(edge, time));
  return months
    ? sql`span = 'day' and ${column} < ${first} or span = 'day' and ${column} >= ${after}
        or span = 'month' and ${column} >= ${first} and ${column} < ${after}`
    : sql`span = 'day'`;
}

/** A roll-up has the table's column names, and as its time the start of a day or a month, so the same conditions apply to it. */
function totalsIn(
  rollup: Rollup,
  query: Pick<Query, 'entity' | 'where'>,
  context: Context,
  { conditions, values = [], sums = [] }: Reading,
): Fragment | undefined {
  const { entity } = query;
  if (difference(sums, rollup.sums).length > 0) return undefined;
  const parts = conjunctsOf(query.where).map((part) => ({ part, edge: edgeOf(part, rollup.time, context) }));
  const narrowing = scoped({ entity, where: allOf(...map(reject(parts, 'edge'), 'part')) }, context).source;
  const [periods, others] = partition(values, (path) => isPeriodOf(rollup, path));
  const reading = sourceReading(entity, context, { conditions, values: others });
  const isKept = ({ touched, valued }: FromClause): boolean =>
    [...touched].every(
      (field) => rollup.by.includes(field) || (rollup.filled.includes(field) && !valued.has(field)),
    );
  if (!isKept(narrowing) || !isKept(reading)) return undefined;

  const edges = compact(map(parts, 'edge'));
  const months = periods.some(([period]) => period?.type === 'day')
    ? undefined
    : monthsWithin(max(map(edges, 'from')), min(map(edges, 'until')));
  const { source, where } = scoped(query, context);
  const keys = [...reading.touched, ...(periods.length > 0 ? compact([rollup.time]) : [])].map((field) =>
    source.value([field]),
  );
  const amounts = ['row_count', ...uniq(sums).map(columnOf)].map(
    (name) => sql`sum(${sql.id(source.alias, name)}) as ${sql.id(name)}`,
  );
  const spans = rollup.time ? periodsOf(rollup.time, months) : sql`true`;
  const kept = sql`(select * from ${sql.id(rollupTableOf(entity, rollup))} where row_count <> 0 and (${spans}))`;
  // Materialized, it is not handed to a parallel worker, which would take longer to start than to read it.
  return sql`(with totals as materialized (
    select ${sql.join([...keys, ...amounts])} from ${source.from(kept)} where ${where}
    ${keys.length > 0 ? sql`group by ${sql.join(keys)}` : sql``}) select * from totals)`;
}

/**
 * The query's rows within the caller's scope, as totals that are kept apart only by what is still to be read of them.
 * Undefined if it reads what no roll-up keeps.
 */
export function rollupFor(
  query: Pick<Query, 'entity' | 'where'>,
  context: Context,
  reading: Reading = {},
): Fragment | undefined {
  for (const rollup of reject(query.entity.rollups, 'lastOf')) {
    const totals = totalsIn(rollup, query, context, reading);
    if (totals) return totals;
  }
  return undefined;
}
