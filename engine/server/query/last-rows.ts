/** Tells which values of a field have had rows since some time, and when their last was, from a roll-up with `lastOf`. */
import { sql } from 'kysely';
import { partition } from 'lodash-es';
import { allOf, conjunctsOf } from '../../schema/conditions.ts';
import type { Condition, Entity, Field, Path, Rollup } from '../../schema/model.ts';
import type { Fragment } from '../database/database.ts';
import { rollupTableOf } from '../database/rollup-tables.ts';
import { columnOf } from '../database/tables.ts';
import { type Context, isSharded } from '../runtime.ts';
import { spanFor } from './comparison.ts';
import { FromClause } from './from-clause.ts';

type Edge = Extract<Condition, { kind: 'compare' }>;

interface Question {
  entity: Entity;
  /** All that narrows the rows, the caller's scope too. */
  where: Condition;
  /** Rows in which it is empty do not matter. */
  key: Field;
  values?: Path[];
  /** The date whose greatest value is asked. */
  latest?: Field;
}

function lastRowsIn(
  rollup: Rollup,
  { entity, where, key, values = [], latest }: Question,
  context: Context,
): Fragment[] | undefined {
  const { time, lastOf, by } = rollup;
  if (!time || lastOf !== key || (latest && latest !== time)) return undefined;
  const [edges, tests] = partition(
    conjunctsOf(where),
    (each): each is Edge => each.kind === 'compare' && each.path[0] === time,
  );
  const [starts, ends] = partition(edges, ({ op }) => op.startsWith('g'));
  if (ends.some(({ value }) => new Date(spanFor(value, time, context).until) <= context.now))
    return undefined;
  const reading = new FromClause(entity, context);
  reading.condition(allOf(...tests));
  // A search finds its few rows sooner in the table's index.
  if ([...reading.touched].some(({ index }) => index === 'search')) return undefined;
  for (const path of values) reading.value(path);
  if (![...reading.touched].every((field) => by.includes(field))) return undefined;

  const [kept, table] = [sql.id(rollupTableOf(entity, rollup)), sql.id(entity.table)];
  const keysIn = (rows: Fragment, held: Condition): Fragment => {
    const source = new FromClause(entity, context);
    return sql`select ${source.value([key])} from ${source.from(rows)} where ${source.condition(held)}`;
  };
  const unsure = [
    keysIn(sql`(select * from ${kept} where not is_exact)`, allOf(...starts)),
    ...ends.map((end) => keysIn(table, { ...end, op: end.op === 'lt' ? 'gte' : 'gt' })),
  ];
  const columns = sql.join([time, ...by].map((field) => sql.id(columnOf(field))));
  return [
    sql`(select ${columns} from ${kept} where is_exact and row_count > 0)`,
    sql`(select ${columns} from ${table} where ${sql.id(columnOf(key))} = any (array(${sql.join(unsure, sql` union `)})))`,
  ];
}

/**
 * Two sets of rows that together can stand for the table: the last of each kind, and all rows of the few keys whose last
 * is in doubt or past the period's end. Some come twice and most not at all, so they must not be counted or added up.
 * Undefined if no roll-up keeps what is read, or if the period has ended.
 */
export function lastRowsFor(question: Question, context: Context): Fragment[] | undefined {
  if (isSharded(question.entity, context)) return undefined;
  for (const rollup of question.entity.rollups) {
    const rows = lastRowsIn(rollup, question, context);
    if (rows) return rows;
  }
  return undefined;
}
