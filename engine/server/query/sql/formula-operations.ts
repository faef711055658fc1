/**
 * The SQL of each operation of a formula. None of them can fail on any value: what has no answer is null. Each
 * writes an argument once, so the SQL grows only as fast as the formula.
 */
import { sql } from 'kysely';
import { dayOf, formatInstant } from '../../../schema/calendar.ts';
import type { Formula, Operation, OperationNode } from '../../../schema/formula.ts';
import { TEXT_COLLATION } from '../../../schema/text-order.ts';
import { atTimeZoneSql } from '../../../schema/time-zone.ts';
import type { Fragment } from '../../database/database.ts';
import type { Context } from '../../runtime.ts';
import { comparable, daySql } from './comparison.ts';

/**
 * A quotient is carried to 100 decimals, and cut to 50 before it is rounded or compared. The quotient's error is
 * then gone, so 1 / 3 * 3 equals 1.
 */
const [CARRIED_DECIMALS, TRUSTED_DECIMALS] = [sql.lit(100), sql.lit(50)];
const TEXT_DECIMALS = sql.lit(6);
const MAX_TEXT_POSITION = sql.lit(1_000_000_000);
/** More days or months than this lead out of the years that a date can have, wherever they start. */
const [MAX_DAYS, MAX_MONTHS] = [sql.lit(750_000), sql.lit(24_000)];

export function trustedSql(value: Fragment, { isApproximate }: Pick<Formula, 'isApproximate'>): Fragment {
  return isApproximate ? sql`round(${value}, ${TRUSTED_DECIMALS})` : value;
}

export function quotientSql(dividend: Fragment, divisor: Fragment): Fragment {
  return sql`(round(${dividend}, ${CARRIED_DECIMALS}) / nullif(${divisor}, 0))`;
}

/** Computes each value once, however often `use` writes it. OFFSET keeps the planner from copying it there. */
function withValues<Values extends Fragment[]>(
  values: [...Values],
  use: (...names: Values) => Fragment,
): Fragment {
  const columns = values.map((value, index) => sql`${value} as ${sql.id(`v${index}`)}`);
  const names = values.map((_, index) => sql.id('given', `v${index}`)) as Values;
  return sql`(select ${use(...names)} from (select ${sql.join(columns)} offset 0) given)`;
}

/** Null unless the date is in the years that a field can hold. It writes the date twice. */
export function validDateSql(date: Fragment): Fragment {
  return sql`(case when ${date} >= '1000-01-01' and ${date} < '3000-01-01' then ${date} end)`;
}

const validDate = (date: Fragment): Fragment => withValues([date], validDateSql);

/** Null if the number is further than `limit` from zero. */
function bounded(value: Fragment, limit: Fragment): Fragment {
  return withValues([value], (number) => sql`case when abs(${number}) <= ${limit} then ${number} end`);
}

const wholeNumber = (value: Fragment, limit: Fragment): Fragment =>
  sql`trunc(${bounded(value, limit)})::integer`;

/** A position or a length in a text. It is null if it is below `least`. */
function textPosition(value: Fragment, least: number): Fragment {
  return withValues(
    [value],
    (number) =>
      sql`case when ${number} >= ${sql.lit(least)} then trunc(least(${number}, ${MAX_TEXT_POSITION}))::integer end`,
  );
}

/** An empty text is stored as null, so a computed one is null too. */
const textOrNull = (text: Fragment): Fragment => sql`nullif(${text}, '')`;

/** Columns have the collation C, which knows only the letters A to Z. */
function changeCase(name: 'upper' | 'lower', text: Fragment): Fragment {
  return sql`${sql.raw(name)}(${text} collate ${sql.raw(TEXT_COLLATION)}) collate "C"`;
}

const firstOfMonth = (day: Fragment): Fragment => sql`date_trunc('month', ${day}::timestamp)::date`;

function addMonths(day: Fragment, months: Fragment): Fragment {
  return sql`(${day} + make_interval(months => ${wholeNumber(months, MAX_MONTHS)}))::date`;
}

function addDays(date: Fragment, days: Fragment, { type }: Pick<Formula, 'type'>): Fragment {
  return validDate(
    type === 'instant'
      ? sql`${date} + make_interval(secs => round(${bounded(days, MAX_DAYS)} * 86400))`
      : sql`${date} + ${wholeNumber(days, MAX_DAYS)}`,
  );
}

function toText(value: Fragment, { type, isApproximate }: Formula): Fragment {
  if (type === 'number')
    return sql`trim_scale(${isApproximate ? sql`round(${value}, ${TEXT_DECIMALS})` : value})::text`;
  if (type === 'instant') return sql`to_char(${value} ${sql.raw(atTimeZoneSql())}, 'YYYY-MM-DD HH24:MI:SS')`;
  return sql`to_char(${value}::timestamp, ${sql.lit(type === 'month' ? 'YYYY-MM' : 'YYYY-MM-DD')})`;
}

function equality(operator: '=' | '<>', { all, node }: Call): Fragment {
  const ignoreCase = node.args.some((arg) => arg.kind === 'field' && arg.path.at(-1)?.ignoreCase);
  return sql.join(
    all.map((value) => comparable(value, { ignoreCase })),
    sql` ${sql.raw(operator)} `,
  );
}

/** The second argument of a rounding, which the linker has checked to be a small whole number. */
function decimalsOf({ args: [, decimals] }: OperationNode): number {
  return decimals?.kind === 'constant' ? Number(decimals.value) : 0;
}

function roundUp(value: Fragment, decimals: number): Fragment {
  return withValues([value], (number) => {
    const cut = sql`trunc(${number}, ${sql.lit(decimals)})`;
    return sql`${cut} + sign(${number} - ${cut}) * ${`1e${-decimals}`}::numeric`;
  });
}

/** The second argument. It is null if it differs from zero only by the error of a quotient. */
function divisorSql(value: Fragment, { args: [, divisor] }: OperationNode): Fragment {
  if (!divisor?.isApproximate) return value;
  return withValues(
    [value],
    (number) => sql`case when ${trustedSql(number, divisor)} <> 0 then ${number} end`,
  );
}

/** As in a spreadsheet, it has the sign of the divisor. */
function remainder({ a, b, node }: Call): Fragment {
  return withValues([a, divisorSql(b, node)], (x, y) =>
    node.isApproximate
      ? sql`${x} - ${y} * floor(${trustedSql(quotientSql(x, y), node)})`
      : sql`mod(mod(${x}, nullif(${y}, 0)) + ${y}, nullif(${y}, 0))`,
  );
}

/** The SQL of an operation's arguments: the first three by name, and `all` of them. One that is not given is null. */
export interface Call {
  a: Fragment;
  b: Fragment;
  c: Fragment;
  all: Fragment[];
  node: OperationNode;
  context: Context;
}

export const OPERATIONS: Record<Operation, (call: Call) => Fragment> = {
  add: ({ all }) => sql.join(all, sql` + `),
  subtract: ({ a, b }) => sql`${a} - ${b}`,
  multiply: ({ a, b }) => sql`${a} * ${b}`,
  divide: ({ a, b, node }) => quotientSql(a, divisorSql(b, node)),
  negate: ({ a }) => sql`- ${a}`,
  abs: ({ a }) => sql`abs(${a})`,
  mod: remainder,
  total: ({ all }) =>
    sql.join(
      all.map((value) => sql`coalesce(${value}, 0)`),
      sql` + `,
    ),
  least: ({ all }) => sql`least(${sql.join(all)})`,
  greatest: ({ all }) => sql`greatest(${sql.join(all)})`,
  round: ({ a, node }) => sql`round(${a}, ${sql.lit(decimalsOf(node))})`,
  roundUp: ({ a, node }) => roundUp(a, decimalsOf(node)),
  roundDown: ({ a, node }) => sql`trunc(${a}, ${sql.lit(decimalsOf(node))})`,
  floor: ({ a }) => sql`floor(${a})`,
  ceiling: ({ a }) => sql`ceil(${a})`,

  eq: (call) => equality('=', call),
  ne: (call) => equality('<>', call),
  lt: ({ a, b }) => sql`${a} < ${b}`,
  lte: ({ a, b }) => sql`${a} <= ${b}`,
  gt: ({ a, b }) => sql`${a} > ${b}`,
  gte: ({ a, b }) => sql`${a} >= ${b}`,
  and: ({ all }) => sql.join(all, sql` and `),
  or: ({ all }) => sql.join(all, sql` or `),
  not: ({ a }) => sql`not ${a}`,
  if: ({ a, b, c }) => sql`case when ${a} then ${b} else ${c} end`,
  coalesce: ({ all }) => sql`coalesce(${sql.join(all)})`,
  isBlank: ({ a }) => sql`${a} is null`,

  // A function takes at most 100 arguments, and an array any number.
  concat: ({ all }) => textOrNull(sql`array_to_string(array[${sql.join(all)}], '')`),
  length: ({ a }) => sql`coalesce(length(${a}), 0)::numeric`,
  upper: ({ a }) => changeCase('upper', a),
  lower: ({ a }) => changeCase('lower', a),
  trim: ({ a }) => textOrNull(sql`btrim(${a})`),
  left: ({ a, b }) => textOrNull(sql`left(${a}, ${textPosition(b, 0)})`),
  right: ({ a, b }) => textOrNull(sql`right(${a}, ${textPosition(b, 0)})`),
  mid: ({ a, b, c }) => textOrNull(sql`substr(${a}, ${textPosition(b, 1)}, ${textPosition(c, 0)})`),
  contains: ({ a, b }) => sql`strpos(${changeCase('lower', a)}, ${changeCase('lower', b)}) > 0`,
  toText: ({ a, node }) => toText(a, node.args[0] as Formula),

  today: ({ context }) => sql`${dayOf(context.now)}::date`,
  now: ({ context }) => sql`${formatInstant(context.now)}::timestamptz`,
  date: ({ a, b, c }) =>
    addDays(
      addMonths(sql`date '2000-01-01'`, sql`((trunc(${a}) - 2000) * 12 + trunc(${b}) - 1)`),
      sql`(trunc(${c}) - 1)`,
      { type: 'day' },
    ),
  year: ({ a }) => sql`extract(year from ${a})`,
  month: ({ a }) => sql`extract(month from ${a})`,
  day: ({ a }) => sql`extract(day from ${a})`,
  weekday: ({ a }) => sql`extract(dow from ${a}) + 1`,
  toDay: ({ a, node }) => daySql(a, { type: node.args[0]?.type }),
  toMonth: ({ a, node }) => firstOfMonth(daySql(a, { type: node.args[0]?.type })),
  addDays: ({ a, b, node }) => addDays(a, b, node),
  subtractDays: ({ a, b, node }) => addDays(a, sql`(- ${b})`, node),
  addMonths: ({ a, b }) => validDate(addMonths(a, b)),
  endOfMonth: ({ a, b }) => validDate(sql`${addMonths(firstOfMonth(a), sql`(trunc(${b}) + 1)`)} - 1`),
  daysBetween: ({ a, b }) => sql`(${a} - ${b})::numeric`,
  timeBetween: ({ a, b }) => quotientSql(sql`extract(epoch from ${a} - ${b})`, sql`86400`),
};
