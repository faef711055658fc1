/** The functions and operators of formulas: what each takes, and what it gives. */
import { map, max, sum } from 'lodash-es';
import type { Formula, FormulaType, Operation } from '../../formula.ts';

/** All the `same` arguments of a call get one type. `decimals` is a whole number that is written out. */
export type Parameter = FormulaType | 'same' | 'ordered' | 'any' | 'decimals';

export interface Signature {
  operation: Operation;
  parameters: Parameter[];
  /** `same` is the type of the `same` or `ordered` arguments. */
  result: FormulaType | 'same';
  /** The last parameter may be left out, or be given many times. */
  last?: 'optional' | 'repeated';
  /** The decimals of a number. By default they are the most that an argument has. */
  scale?(args: Formula[]): number;
  /** By default a number is approximate if an argument is. */
  isApproximate?: boolean;
}

/** A quotient is shown with at least this many decimals, unless its field has a `scale`. */
export const QUOTIENT_SCALE = 2;

export const widestScale = (args: Formula[]): number => max(map(args, 'scale')) ?? 0;

function takes(
  parameters: Parameter[],
  operation: Operation,
  result: Signature['result'],
  rest: Partial<Signature> = {},
): Signature {
  return { operation, parameters, result, ...rest };
}

const WHOLE: Partial<Signature> = { scale: () => 0, isApproximate: false };
const QUOTIENT: Partial<Signature> = {
  scale: ([dividend]) => Math.max(QUOTIENT_SCALE, dividend?.scale ?? 0),
  isApproximate: true,
};
const REPEATED: Partial<Signature> = { last: 'repeated' };
const OPTIONAL: Partial<Signature> = { last: 'optional' };

const rounding = (operation: Operation): Signature[] => [
  takes(['number', 'decimals'], operation, 'number', {
    ...OPTIONAL,
    scale: ([, decimals]) => (decimals?.kind === 'constant' ? Math.max(0, Number(decimals.value)) : 0),
    isApproximate: false,
  }),
];
const ordering = (operation: Operation): Signature[] => [takes(['ordered', 'ordered'], operation, 'boolean')];
const datePart = (operation: Operation): Signature[] => [
  takes(['day'], operation, 'number'),
  takes(['month'], operation, 'number'),
];
const concat = [takes(['text', 'text'], 'concat', 'text', REPEATED)];

/** A call takes the first signature that fits. A name is matched in any letter case. */
export const FUNCTIONS: Record<string, Signature[]> = {
  '+': [
    takes(['number', 'number'], 'add', 'number'),
    takes(['instant', 'number'], 'addDays', 'instant'),
    takes(['day', 'number'], 'addDays', 'day'),
    takes(['number'], 'add', 'number'),
  ],
  '-': [
    takes(['number', 'number'], 'subtract', 'number'),
    takes(['instant', 'number'], 'subtractDays', 'instant'),
    takes(['day', 'number'], 'subtractDays', 'day'),
    takes(['instant', 'instant'], 'timeBetween', 'number', QUOTIENT),
    takes(['day', 'day'], 'daysBetween', 'number'),
    takes(['number'], 'negate', 'number'),
  ],
  '*': [takes(['number', 'number'], 'multiply', 'number', { scale: (args) => sum(map(args, 'scale')) })],
  '/': [takes(['number', 'number'], 'divide', 'number', QUOTIENT)],
  '&': concat,
  '=': [takes(['same', 'same'], 'eq', 'boolean')],
  '<>': [takes(['same', 'same'], 'ne', 'boolean')],
  '<': ordering('lt'),
  '<=': ordering('lte'),
  '>': ordering('gt'),
  '>=': ordering('gte'),
  and: [takes(['boolean', 'boolean'], 'and', 'boolean', REPEATED)],
  or: [takes(['boolean', 'boolean'], 'or', 'boolean', REPEATED)],
  not: [takes(['boolean'], 'not', 'boolean')],
  if: [takes(['boolean', 'same', 'same'], 'if', 'same', OPTIONAL)],
  coalesce: [takes(['same', 'same'], 'coalesce', 'same', REPEATED)],
  isBlank: [takes(['any'], 'isBlank', 'boolean')],
  round: rounding('round'),
  roundUp: rounding('roundUp'),
  roundDown: rounding('roundDown'),
  floor: [takes(['number'], 'floor', 'number', WHOLE)],
  ceiling: [takes(['number'], 'ceiling', 'number', WHOLE)],
  abs: [takes(['number'], 'abs', 'number')],
  mod: [takes(['number', 'number'], 'mod', 'number')],
  sum: [takes(['number', 'number'], 'total', 'number', REPEATED)],
  min: [takes(['ordered', 'ordered'], 'least', 'same', REPEATED)],
  max: [takes(['ordered', 'ordered'], 'greatest', 'same', REPEATED)],
  concat,
  len: [takes(['text'], 'length', 'number')],
  upper: [takes(['text'], 'upper', 'text')],
  lower: [takes(['text'], 'lower', 'text')],
  trim: [takes(['text'], 'trim', 'text')],
  left: [takes(['text', 'number'], 'left', 'text')],
  right: [takes(['text', 'number'], 'right', 'text')],
  mid: [takes(['text', 'number', 'number'], 'mid', 'text')],
  contains: [takes(['text', 'text'], 'contains', 'boolean')],
  today: [takes([], 'today', 'day')],
  now: [takes([], 'now', 'instant')],
  date: [takes(['number', 'number', 'number'], 'date', 'day'), takes(['day'], 'toDay', 'day')],
  year: datePart('year'),
  month: datePart('month'),
  day: [takes(['day'], 'day', 'number')],
  weekday: [takes(['day'], 'weekday', 'number')],
  days: [takes(['day', 'day'], 'daysBetween', 'number')],
  edate: [takes(['day', 'number'], 'addMonths', 'day'), takes(['month', 'number'], 'addMonths', 'month')],
  eomonth: [takes(['day', 'number'], 'endOfMonth', 'day'), takes(['month', 'number'], 'endOfMonth', 'day')],
};
