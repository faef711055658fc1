/** Asks the database which rows break which `validate` rules, in one statement for any number of either. */
import { sql } from 'kysely';
import { withoutScope } from '../../schema/access.ts';
import { pathsTestedBy } from '../../schema/conditions.ts';
import { isSingleValued } from '../../schema/fields.ts';
import type { Values } from '../../schema/json.ts';
import { msg } from '../../schema/messages.ts';
import { ALWAYS, type Condition, type Entity, type Field, type ValidationRule } from '../../schema/model.ts';
import { fillTemplate } from '../../schema/view/fill-template.ts';
import { type Fragment, queryRows } from '../database/database.ts';
import { rowSet } from '../database/row-set.ts';
import { clausesOf } from '../query/query.ts';
import { anyTrue } from '../query/sql/comparison.ts';
import type { FromClause } from '../query/sql/from-clause.ts';
import { columnsRead } from '../query/tree/columns-read.ts';
import type { FieldProblem, WriteContext } from './draft.ts';

/** One entry for each rule: null if the row keeps it, and otherwise the values that its `require` read, as text. */
export type Breaches = (string | null)[];

/** The entity's own columns that the rules depend on. */
export function fieldsRead(entity: Entity, rules: ValidationRule[]): Field[] {
  return [
    ...columnsRead(
      entity,
      rules.flatMap(({ when, require }) => [when, require]),
    ).keys(),
  ];
}

/** The values that a condition compares. A test through a many has no single value, so its result stands in. */
function comparedValues(condition: Condition, source: FromClause): Fragment[] {
  if (condition.kind === 'not') return comparedValues(condition.of, source);
  if ('of' in condition) return condition.of.flatMap((each) => comparedValues(each, source));
  return pathsTestedBy(condition).map((path) =>
    path.every(isSingleValued) ? source.value(path) : source.condition(condition),
  );
}

async function queryBreaches(
  context: WriteContext,
  rules: ValidationRule[],
  key: string,
  { rows, ids }: { rows?: Fragment; ids?: number[] },
): Promise<Map<number, Breaches>> {
  const { db, entity } = context;
  const unscoped = withoutScope(context, 'a rule holds whoever writes, and tells nothing but its message');
  const { source } = clausesOf({ entity, where: ALWAYS }, unscoped);
  const tests = rules.map(({ brokenWhen, require }) => {
    const own = [...columnsRead(entity, [require]).keys()].map((field) => source.value([field]));
    const values = sql.join([...own, ...comparedValues(require, source)]);
    const isBroken = source.condition(brokenWhen);
    return { isBroken, breach: sql`case when ${isBroken} then row(${values})::text end` };
  });
  const keyColumn = sql.id(source.alias, key);
  const found = await queryRows<{ key: number; breaches: Breaches }>(
    db,
    sql`
    select ${keyColumn} as key, to_jsonb(array[${sql.join(tests.map(({ breach }) => breach))}]) as breaches
    from ${source.from(rows)}
    where ${ids ? sql`${keyColumn} = any (${ids}::bigint[])` : sql`true`} and ${anyTrue(tests.map(({ isBroken }) => isBroken))}`,
  );
  return new Map(found.map((row) => [row.key, row.breaches]));
}

/** The breaches of each of these rows, which need not be stored. A row that keeps every rule has none. */
export async function findBreaches(
  context: WriteContext,
  rules: ValidationRule[],
  rows: Values[],
): Promise<(Breaches | undefined)[]> {
  const byPosition = await queryBreaches(context, rules, '@position', {
    rows: rowSet(fieldsRead(context.entity, rules), rows),
  });
  return rows.map((_, index) => byPosition.get(index + 1));
}

/** The breaches of those stored rows that have any, by id. */
export function findStoredBreaches(
  context: WriteContext,
  rules: ValidationRule[],
  ids: number[],
): Promise<Map<number, Breaches>> {
  return queryBreaches(context, rules, 'id', { ids });
}

/**
 * The rules that a write is refused for. A row may be older than a rule, or than a change to a row that it refers to. So
 * a breach that was there before is let be, as long as the write changes nothing that the rule requires.
 */
export function newlyBroken(
  rules: ValidationRule[],
  after: Breaches = [],
  before: Breaches = [],
): ValidationRule[] {
  return rules.filter((_, index) => after[index] && after[index] !== before[index]);
}

/** It is a 400 even in a transition, whose other refusals are conflicts. */
export function problemOf(
  { field, message }: ValidationRule,
  { t }: WriteContext,
  row: Values = {},
): FieldProblem {
  return {
    field: field.name,
    message: msg('{message}', { message: fillTemplate(message, row, t) }),
    isConflict: false,
  };
}
