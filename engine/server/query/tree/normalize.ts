/** Gives equivalent conditions the same form, so that how one is written does not decide how it is run. */
import { isEqual, uniq } from 'lodash-es';
import { allOf, conjunctsOf, expandPath, mapPaths, pathsTestedBy } from '../../../schema/conditions.ts';
import { isDate } from '../../../schema/field-types/index.ts';
import { isMany } from '../../../schema/fields.ts';
import { ALWAYS, type Condition, type Field, NEVER, type Path } from '../../../schema/model.ts';
import { isExistsIn } from './tree.ts';

const isSamePath = (a: Path, b: Path): boolean =>
  a.length === b.length && a.every((field, index) => field === b[index]);

/** Turns `a in (1) or a in (2)` into `a in (1, 2)`. */
function mergeLists(alternatives: Condition[]): Condition[] {
  const merged: Condition[] = [];
  for (const each of alternatives) {
    const index = merged.findIndex(
      (other) => each.kind === 'in' && other.kind === 'in' && isSamePath(other.path, each.path),
    );
    const earlier = merged[index];
    if (each.kind === 'in' && earlier?.kind === 'in')
      merged[index] = { ...earlier, values: uniq([...earlier.values, ...each.values]) };
    else merged.push(each);
  }
  return merged;
}

/** Joins conditions that are already normalized. */
function combine(kind: 'all' | 'any', parts: Condition[]): Condition {
  const flat = parts.flatMap((part) => (part.kind === kind ? part.of : [part]));
  const decisive = kind === 'all' ? NEVER : ALWAYS;
  if (flat.some((part) => isEqual(part, decisive))) return decisive;
  const of = kind === 'any' ? mergeLists(flat) : flat;
  return of.length === 1 ? (of[0] as Condition) : { kind, of };
}

/**
 * The normalized opposite of a normalized condition. De Morgan's laws hold even for null values, because `not` matches
 * exactly the rows that its operand does not.
 */
export function negate(condition: Condition): Condition {
  switch (condition.kind) {
    case 'all':
    case 'any':
      return combine(condition.kind === 'all' ? 'any' : 'all', condition.of.map(negate));
    case 'not':
      return condition.of;
    default:
      return { kind: 'not', of: condition };
  }
}

/**
 * In the result, `not` applies only to single tests, `all` and `any` are flat and hold no constants, paths name no
 * `from` field, an `exists` goes through a many, and equality with one date is a range.
 */
export function normalize(condition: Condition): Condition {
  switch (condition.kind) {
    case 'all':
    case 'any':
      return combine(condition.kind, condition.of.map(normalize));
    case 'not':
      return negate(normalize(condition.of));
    case 'parameter':
    case 'relate':
      return condition;
    case 'exists': {
      const path = expandPath(condition.path);
      return path.some(isMany) || isExistsIn(condition)
        ? { ...condition, path, where: normalize(condition.where) }
        : normalize(mapPaths(condition.where, (rest) => [...path, ...rest]));
    }
    default: {
      const path = expandPath(condition.path);
      const [value, ...others] = condition.kind === 'in' ? condition.values : [];
      // Through a many, the two ends of a range could be met by different rows.
      if (value === undefined || others.length > 0 || !isDate(path.at(-1) as Field) || path.some(isMany))
        return { ...condition, path };
      return allOf({ kind: 'compare', path, op: 'gte', value }, { kind: 'compare', path, op: 'lte', value });
    }
  }
}

/** Whether a condition holds when every value that it tests is null. Undefined if that depends on a parameter. */
export function holdsForNulls(condition: Condition): boolean | undefined {
  switch (condition.kind) {
    case 'all':
    case 'any': {
      const [results, decisive] = [condition.of.map(holdsForNulls), condition.kind === 'any'];
      if (results.includes(decisive)) return decisive;
      return results.includes(undefined) ? undefined : !decisive;
    }
    case 'not': {
      const holds = holdsForNulls(condition.of);
      return holds === undefined ? undefined : !holds;
    }
    case 'parameter':
      return undefined;
    default:
      return condition.kind === 'isNull';
  }
}

/** The paths of a condition's tests, without those inside an `exists`. */
export function pathsIn(condition: Condition): Path[] {
  return pathsTestedBy(condition).map(expandPath);
}

/** Whether the condition rules out every row in which this column is null. */
export function rejectsNull(condition: Condition, column: Field): boolean {
  const isNullWithIt = (path: Path): boolean =>
    path[0] === column && path.every(({ origin }) => origin.kind === 'column');
  return conjunctsOf(normalize(condition)).some(
    (part) => pathsIn(part).every(isNullWithIt) && holdsForNulls(part) === false,
  );
}
