/** The SQL of one test on one value. Every operand is a bound parameter. */
import { sql } from 'kysely';
import { mapValues } from 'lodash-es';
import { dayOf, formatInstant, shiftDay, timeRangeOf } from '../../../schema/calendar.ts';
import { isDate, isNumber, typeOf } from '../../../schema/field-types/index.ts';
import { getOrThrow, targetOf } from '../../../schema/fields.ts';
import { caseKey } from '../../../schema/letter-case.ts';
import {
  type Bucket,
  type Comparison,
  type Condition,
  type Field,
  NOW,
  type Operand,
  type Relation,
} from '../../../schema/model.ts';
import { type Fragment, materialized } from '../../database/database.ts';
import { columnOf, SEARCH_INDEX_PREDICATE } from '../../database/tables.ts';
import type { Context } from '../../runtime.ts';
import type { SqlHints } from '../tree/tree.ts';
import { atTimeZoneSql } from '../../../schema/time-zone.ts';

export function anyTrue(tests: Fragment[]): Fragment {
  return tests.length > 0 ? sql`(${sql.join(tests, sql` or `)})` : sql`false`;
}

export function allTrue(tests: Fragment[]): Fragment {
  return tests.length > 0 ? sql`(${sql.join(tests, sql` and `)})` : sql`true`;
}

export function typedParameter(value: unknown, field: Field): Fragment {
  // Casting to the column's own precision would round the operand.
  return sql`${value}::${sql.raw(isNumber(field) ? 'numeric' : typeOf(field).sqlType(field))}`;
}

/**
 * Upper-cases a value of a field with `ignoreCase`. The collation is always that of the columns, wherever the value
 * comes from.
 */
export function comparable(value: Fragment, { ignoreCase }: Pick<Field, 'ignoreCase'>): Fragment {
  return ignoreCase ? sql`upper(${value} collate "C")` : value;
}

/** Like `comparable`, for an operand. */
export function comparableOperand<T>(operand: T, { ignoreCase }: Pick<Field, 'ignoreCase'>): T | string {
  return ignoreCase && typeof operand === 'string' ? caseKey(operand) : operand;
}

function dateOf(operand: Operand, { now, catalog }: Context): string {
  if (typeof operand !== 'object') return operand === NOW ? formatInstant(now) : String(operand);
  const setting = (name: string): number =>
    name.startsWith('-') ? -setting(name.slice(1)) : Number(getOrThrow(catalog.parameters, name).value);
  const { minutes, ...offset } = mapValues(operand, (count) =>
    typeof count === 'string' ? setting(count) : Number(count),
  );
  return minutes === undefined
    ? shiftDay(dayOf(now), offset)
    : formatInstant(new Date(now.getTime() + minutes * 60_000));
}

/** A date denotes a time span, so that "up to March" includes all of March. */
export function spanFor(operand: Operand, field: Field, context: Context): { from: string; until: string } {
  const date = dateOf(operand, context);
  return timeRangeOf(field.type === 'month' ? date.slice(0, 7) : date);
}

function spanBounds(operand: Operand, field: Field, context: Context): { from: Fragment; until: Fragment } {
  return mapValues(spanFor(operand, field, context), (instant) =>
    typedParameter(field.type === 'instant' ? instant : instant.slice(0, 10), field),
  );
}

const OPERATORS = { eq: sql`=`, gt: sql`>`, gte: sql`>=`, lt: sql`<`, lte: sql`<=` };

/** The day of a date. An instant's is that in the project's time zone. */
export function daySql(value: Fragment, { type }: { type?: string }): Fragment {
  return type === 'instant' ? sql`(${value} ${sql.raw(atTimeZoneSql())})::date` : value;
}

export function bucketSql(value: Fragment, field: Pick<Field, 'type'>, size: Bucket): Fragment {
  const day = daySql(value, field);
  return {
    hour: sql`to_char(${value} ${sql.raw(atTimeZoneSql())}, 'HH24":00"')`,
    day,
    week: sql`to_char(${day}::timestamp, 'IYYY-"W"IW')`,
    month: sql`date_trunc('month', ${day}::timestamp)::date`,
    quarter: sql`to_char(${day}::timestamp, 'YYYY-"Q"Q')`,
    year: sql`extract(year from ${day})::text`,
  }[size];
}

export function relationSql(op: Relation, ...sides: { value: Fragment; field: Field }[]): Fragment {
  const byDay = sides.some(({ field }) => field.type === 'day');
  const ignoreCase = sides.some(({ field }) => field.ignoreCase);
  return sql.join(
    sides.map(({ value, field }) => (byDay ? daySql(value, field) : comparable(value, { ignoreCase }))),
    sql` ${OPERATORS[op]} `,
  );
}

function compare(
  value: Fragment,
  op: Comparison,
  operand: Operand,
  field: Field,
  context: Context,
): Fragment {
  if (op === 'matches') return sql`${value} ~ ${operand}`;
  if (op === 'contains' || op === 'startsWith') {
    const literal = (operand as string).replace(/[\\%_]/g, '\\$&');
    if (op === 'startsWith')
      return sql`${comparable(value, field)} like ${`${comparableOperand(literal, field)}%`}`;
    const test = sql`${value} ilike ${`%${literal}%`}`;
    return field.index === 'search'
      ? allTrue([test, sql`${value} ${sql.raw(SEARCH_INDEX_PREDICATE)}`])
      : test;
  }
  // Against a numeric operand, PostgreSQL would convert the value of every row.
  if (field.type === 'integer' && Number.isSafeInteger(operand))
    return sql`${value} ${OPERATORS[op]} ${operand}::bigint`;
  if (!isDate(field))
    return sql`${comparable(value, field)} ${OPERATORS[op]} ${typedParameter(comparableOperand(operand, field), field)}`;
  const { from, until } = spanBounds(operand, field, context);
  return sql`${value} ${sql.raw(op.startsWith('g') ? '>=' : '<')} ${op === 'gte' || op === 'lt' ? from : until}`;
}

const MANY_OPERANDS = 100;

interface TestEnvironment {
  context: Context;
  hints: SqlHints;
}

function isIn(
  value: Fragment,
  operands: Operand[],
  field: Field,
  { context, hints }: TestEnvironment,
): Fragment {
  if (field.type === 'tags') return sql`${value} && array[${sql.join(operands)}]::text[]`;
  // A statement takes at most 65,535 parameters. Also, the planner can see that two equalities contradict each other.
  if ((operands.length > MANY_OPERANDS || hints.hidesFalse) && !isDate(field))
    return sql`${value} = any (${typedParameter(operands, field)}[])`;
  if (operands.length > 0 && !isDate(field))
    return sql`${value} in (${sql.join(operands.map((each) => typedParameter(each, field)))})`;
  const spans = operands.map((operand) => spanBounds(operand, field, context));
  return anyTrue(spans.map(({ from, until }) => sql`(${value} >= ${from} and ${value} < ${until})`));
}

function isUnder(value: Fragment, operands: Operand[], field: Field, { hints }: TestEnvironment): Fragment {
  const { table, parent } = targetOf(field);
  const below = sql`select qiping.subtree(${table}, ${columnOf(parent as Field)}, ${typedParameter(operands, field)}[])`;
  // Materializing is not the default, since it prevents a parallel scan.
  return sql`${value} in ${hints.materializesSubtrees ? materialized(below) : sql`(${below})`}`;
}

export type ValueTest = Extract<Condition, { kind: 'isNull' | 'isCaller' | 'in' | 'under' | 'compare' }>;

export function valueTestSql(
  test: ValueTest,
  value: Fragment,
  field: Field,
  environment: TestEnvironment,
): Fragment {
  const { context } = environment;
  if (test.kind === 'isNull')
    return field.type === 'tags' ? sql`coalesce(${value}, '{}') = '{}'` : sql`${value} is null`;
  if (test.kind === 'isCaller') return sql`${value} = ${context.caller.login}`;
  if (test.kind === 'compare') return compare(value, test.op, test.value, field, context);
  const operands = test.values.map((operand) => comparableOperand(operand, field));
  return (test.kind === 'in' ? isIn : isUnder)(comparable(value, field), operands, field, environment);
}
