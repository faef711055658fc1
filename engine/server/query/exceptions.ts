/** Where a roll-up keeps all but a `not`, the answer is its totals less the rows that the `not` leaves out. */
import { sql } from 'kysely';
import { difference, uniq } from 'lodash-es';
import { allOf, conjunctsOf } from '../../schema/conditions.ts';
import type { Condition, Entity, Field } from '../../schema/model.ts';
import type { Fragment } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import { type Context, isOnCluster } from '../runtime.ts';
import { type Query, scoped } from './query.ts';
import { type Reading, rollupFor, sourceReading } from './rollup.ts';

type Negation = Extract<Condition, { kind: 'not' }>;

/** Any `not` does, but one that asks for a value only of a ref or an id: other fields are empty in too many rows. */
function statesException(condition: Condition, entity: Entity): condition is Negation {
  if (condition.kind !== 'not') return false;
  const { of } = condition;
  return of.kind !== 'isNull' || of.path.every((field) => field.type === 'ref' || field === entity.id);
}

/** Like `rollupFor`. Undefined also if what is read of the totals is not in them as it is in a row. */
export function rollupLessExceptions(
  query: Pick<Query, 'entity' | 'where'>,
  context: Context,
  reading: Reading,
): Fragment | undefined {
  const { entity } = query;
  if (entity.rollups.length === 0 || isOnCluster(context)) return undefined;
  const parts = conjunctsOf(query.where);
  const negations = parts
    .filter((part) => statesException(part, entity))
    .filter((where) => !rollupFor({ entity, where }, context, reading));
  const rule = allOf(...difference(parts, negations));
  const totals = negations.length > 0 && rollupFor({ entity, where: rule }, context, reading);
  if (!totals) return undefined;
  const keys = [...sourceReading(entity, context, reading).touched];
  const isCut = (key: Field): boolean =>
    entity.rollups.some(({ time, filled }) => key === time || filled.includes(key));
  if (keys.some(isCut)) return undefined;

  const sums = uniq(reading.sums);
  const [keyColumns, sumColumns] = [keys.map(columnOf), ['row_count', ...sums.map(columnOf)]];
  const leftOut = negations.map(({ of }, index) => {
    const { source, where } = scoped(
      { entity, where: allOf(rule, of, ...negations.slice(0, index)) },
      context,
    );
    const cells = [
      ...keys.map((key) => source.value([key])),
      sql`-1`,
      ...sums.map((field) => sql`-${source.value([field])}`),
    ];
    return sql`select ${sql.join(cells)} from ${source.from()} where ${where}`;
  });
  const named = (names: string[]): Fragment[] => names.map((name) => sql.id(name));
  const all = sql`select ${sql.join(named([...keyColumns, ...sumColumns]))} from ${totals} totals`;
  const amounts = named(sumColumns).map((column) => sql`sum(${column}) as ${column}`);
  return sql`(select ${sql.join([...named(keyColumns), ...amounts])}
    from (${sql.join([all, ...leftOut], sql` union all `)}) parts
    ${keys.length > 0 ? sql`group by ${sql.join(named(keyColumns))}` : sql``} having sum(row_count) <> 0)`;
}
