/** A condition on the inputs of an open form, simple enough for the browser to test as the user types. */
import { isEmpty, type Scalar, type Values } from './json.ts';
import type { Ordering } from './model.ts';

export type InputCondition =
  | { kind: 'all' | 'any'; of: InputCondition[] }
  | { kind: 'not'; of: InputCondition }
  | { kind: 'isNull'; name: string }
  | { kind: 'in'; name: string; values: Scalar[] }
  | { kind: 'compare'; name: string; op: Ordering; value: number };

const ORDERINGS: Record<Ordering, (a: number, b: number) => boolean> = {
  gt: (a, b) => a > b,
  gte: (a, b) => a >= b,
  lt: (a, b) => a < b,
  lte: (a, b) => a <= b,
};

export function meetsCondition(values: Values, condition: InputCondition): boolean {
  switch (condition.kind) {
    case 'all':
      return condition.of.every((each) => meetsCondition(values, each));
    case 'any':
      return condition.of.some((each) => meetsCondition(values, each));
    case 'not':
      return !meetsCondition(values, condition.of);
    default: {
      const value = values[condition.name];
      if (condition.kind === 'isNull') return isEmpty(value);
      if (isEmpty(value)) return false;
      return condition.kind === 'in'
        ? condition.values.some((each) => String(each) === String(value))
        : ORDERINGS[condition.op](Number(value), condition.value);
    }
  }
}
