/** The SQL of a field with `between`. */
import { sql } from 'kysely';
import { dayOf } from '../../schema/calendar.ts';
import type { Elapsed, Field, Path } from '../../schema/model.ts';
import type { Fragment } from '../database/database.ts';
import { daySql, type Test } from './comparison.ts';
import type { Source } from './source.ts';

/** With up to this many units and digits, an edge is a whole number of microseconds. */
const [LONGEST, FINEST] = [10_000, 5];

function intervalSql(source: Source, refs: Path, from: Path, to: Path): Fragment {
  return sql`(${source.value([...refs, ...to])} - ${source.value([...refs, ...from])})`;
}

export function elapsedSql(
  source: Source,
  refs: Path,
  { from, to, seconds }: Elapsed,
  { scale = 0 }: Field,
): Fragment {
  const day = (path: Path): Fragment => daySql(source.value([...refs, ...path]), path.at(-1) as Field);
  return to && seconds
    ? sql`round(extract(epoch from ${intervalSql(source, refs, from, to)}) / ${sql.lit(seconds)}, ${sql.lit(scale)})`
    : sql`(${to ? day(to) : sql`${dayOf(source.context.now)}::date`} - ${day(from)})`;
}

/** A simple test of the time between two instants is made on the interval, whose rounded number is slow to work out. */
export function elapsedTestSql(source: Source, path: Path, test: Test): Fragment | undefined {
  const { origin, scale = 0 } = path.at(-1) as Field;
  if (origin.kind !== 'elapsed' || !origin.to || !origin.seconds) return undefined;
  const interval = intervalSql(source, path.slice(0, -1), origin.from, origin.to);
  if (test.kind === 'isNull') return sql`${interval} is null`;
  if (test.kind !== 'compare') return undefined;
  const units = Number(test.value);
  if (!Number.isInteger(units) || units < 1 || units > LONGEST || scale > FINEST) return undefined;
  // Rounding gives the operand from half a step below it up to half a step above.
  const half = (test.op === 'gt' || test.op === 'lte' ? 0.5 : -0.5) / 10 ** scale;
  const edge = sql`make_interval(secs => ${(units + half) * origin.seconds})`;
  return sql`${interval} ${test.op.startsWith('g') ? sql`>=` : sql`<`} ${edge}`;
}
