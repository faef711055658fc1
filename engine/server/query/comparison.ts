/** The SQL of one test on one value. Every operand is a bound parameter. */
import { sql } from 'kysely';
import { dayOf, formatInstant, shiftDay, spanOf } from '../../schema/calendar.ts';
import { isDate, isNumber, typeOf } from '../../schema/field-types/index.ts';
import { targetOf } from '../../schema/fields.ts';
import { type Comparison, type Condition, type Field, NOW, type Operand } from '../../schema/model.ts';
import type { Fragment } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';

export function anyOf(tests: Fragment[]): Fragment {
  return tests.length > 0 ? sql`(${sql.join(tests, sql` or `)})` : sql`false`;
}

export function allOf(tests: Fragment[]): Fragment {
  return tests.length > 0 ? sql`(${sql.join(tests, sql` and `)})` : sql`true`;
}

export function bound(value: unknown, field: Field): Fragment {
  // The column's own precision would round the operand.
  return sql`${value}::${sql.raw(isNumber(field) ? 'numeric' : typeOf(field).sqlType(field))}`;
}

/** A date stands for a stretch of time, so that "up to March" takes in all of March. */
function spanBounds(operand: Operand, field: Field, now: Date): { from: Fragment; until: Fragment } {
  const date =
    typeof operand === 'object'
      ? shiftDay(dayOf(now), operand)
      : operand === NOW
        ? formatInstant(now)
        : String(operand);
  const { from, until } = spanOf(field.type === 'month' ? date.slice(0, 7) : date);
  const edge = (instant: string): Fragment =>
    bound(field.type === 'instant' ? instant : instant.slice(0, 10), field);
  return { from: edge(from), until: edge(until) };
}

function compare(value: Fragment, op: Comparison, operand: Operand, field: Field, now: Date): Fragment {
  if (op === 'contains' || op === 'startsWith') {
    const literal = (operand as string).replace(/[\\%_]/g, '\\$&');
    return op === 'contains' ? sql`${value} ilike ${`%${literal}%`}` : sql`${value} like ${`${literal}%`}`;
  }
  if (!isDate(field))
    return sql`${value} ${sql.raw({ gt: '>', gte: '>=', lt: '<', lte: '<=' }[op])} ${bound(operand, field)}`;
  const { from, until } = spanBounds(operand, field, now);
  return sql`${value} ${sql.raw(op.startsWith('g') ? '>=' : '<')} ${op === 'gte' || op === 'lt' ? from : until}`;
}

function isIn(value: Fragment, operands: Operand[], field: Field, now: Date): Fragment {
  if (operands.length > 0 && !isDate(field))
    return sql`${value} in (${sql.join(operands.map((each) => bound(each, field)))})`;
  const spans = operands.map((operand) => spanBounds(operand, field, now));
  return anyOf(spans.map(({ from, until }) => sql`(${value} >= ${from} and ${value} < ${until})`));
}

function isUnder(value: Fragment, operands: Operand[], field: Field, now: Date): Fragment {
  const { table, parent } = targetOf(field);
  return sql`${value} in (
    with recursive below as (
      select id from ${sql.id(table)} where ${isIn(sql`id`, operands, field, now)}
      union select child.id from ${sql.id(table)} child join below on ${sql.id('child', columnOf(parent as Field))} = below.id
    ) select id from below)`;
}

export type Test = Extract<Condition, { kind: 'isNull' | 'in' | 'under' | 'compare' }>;

export function testSql(test: Test, value: Fragment, field: Field, now: Date): Fragment {
  if (test.kind === 'isNull') return sql`${value} is null`;
  if (test.kind === 'compare') return compare(value, test.op, test.value, field, now);
  return (test.kind === 'in' ? isIn : isUnder)(value, test.values, field, now);
}
