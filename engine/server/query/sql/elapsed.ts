/** The SQL of a field with `between`. */
import { sql } from 'kysely';
import { dayOf } from '../../../schema/calendar.ts';
import type { ElapsedOrigin, Field, Path } from '../../../schema/model.ts';
import type { Fragment } from '../../database/database.ts';
import { daySql, type ValueTest } from './comparison.ts';
import type { FromClause } from './from-clause.ts';

/** Within these limits, a threshold is a whole number of microseconds, so the comparison is exact. */
const [MAX_UNITS, MAX_SCALE] = [10_000, 5];

function intervalSql(source: FromClause, refs: Path, from: Path, to: Path): Fragment {
  return sql`(${source.value([...refs, ...to])} - ${source.value([...refs, ...from])})`;
}

export function elapsedSql(
  source: FromClause,
  refs: Path,
  { from, to, seconds }: ElapsedOrigin,
  { scale = 0 }: Field,
): Fragment {
  const day = (path: Path): Fragment => daySql(source.value([...refs, ...path]), path.at(-1) as Field);
  return to && seconds
    ? sql`round(extract(epoch from ${intervalSql(source, refs, from, to)}) / ${sql.lit(seconds)}, ${sql.lit(scale)})`
    : sql`(${to ? day(to) : sql`${dayOf(source.context.now)}::date`} - ${day(from)})`;
}

/** Compares the interval between two instants directly, because computing its rounded number for every row is slow. */
export function elapsedTestSql(source: FromClause, path: Path, test: ValueTest): Fragment | undefined {
  const { origin, scale = 0 } = path.at(-1) as Field;
  if (origin.kind !== 'elapsed' || !origin.to || !origin.seconds) return undefined;
  const interval = intervalSql(source, path.slice(0, -1), origin.from, origin.to);
  if (test.kind === 'isNull') return sql`${interval} is null`;
  if (test.kind !== 'compare') return undefined;
  const units = Number(test.value);
  if (!Number.isInteger(units) || units < 1 || units > MAX_UNITS || scale > MAX_SCALE) return undefined;
  // An interval rounds to the operand from half a step below it to half a step above it.
  const half = (test.op === 'gt' || test.op === 'lte' ? 0.5 : -0.5) / 10 ** scale;
  const threshold = sql`make_interval(secs => ${(units + half) * origin.seconds})`;
  return sql`${interval} ${test.op.startsWith('g') ? sql`>=` : sql`<`} ${threshold}`;
}
