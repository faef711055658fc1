/** Helpers that build and inspect conditions and paths. */
import { compact, has, isEqualWith } from 'lodash-es';
import { pathsInFormula } from './formula.ts';
import { ALWAYS, type Condition, type Entity, type Field, type Path } from './model.ts';

/** The condition that all of these hold. Undefined ones are skipped. */
export function allOf(...of: (Condition | undefined)[]): Condition {
  return { kind: 'all', of: compact(of) };
}

/** Flattens nested `all` conditions into the list of conditions that must hold. */
export function conjunctsOf(condition: Condition): Condition[] {
  return condition.kind === 'all' ? condition.of.flatMap(conjunctsOf) : [condition];
}

/** Whether two conditions are written alike. Fields are compared by identity. */
export function isSameCondition(first: Condition, second: Condition): boolean {
  return isEqualWith(first, second, (a, b) => (has(a, 'origin') ? a === b : undefined));
}

/** Applies `replace` to each path that starts at the condition's own entity. */
export function mapPaths(condition: Condition, replace: (path: Path) => Path): Condition {
  switch (condition.kind) {
    case 'all':
    case 'any':
      return { ...condition, of: condition.of.map((each) => mapPaths(each, replace)) };
    case 'not':
      return { ...condition, of: mapPaths(condition.of, replace) };
    case 'parameter':
      return condition;
    case 'relate':
      return { ...condition, path: replace(condition.path), other: replace(condition.other) };
    default:
      return { ...condition, path: replace(condition.path) };
  }
}

/** The paths of a condition's tests as they are written, without those inside an `exists`. */
export function pathsTestedBy(condition: Condition): Path[] {
  const paths: Path[] = [];
  mapPaths(condition, (path) => {
    paths.push(path);
    return path;
  });
  return paths;
}

/** The entity's own fields at which the condition's paths start. */
export function fieldsIn(condition: Condition): Field[] {
  return pathsTestedBy(condition).flatMap((path) => path.slice(0, 1));
}

/** The paths from which a computed field gets its value. They may end in other computed fields. */
export function pathsReadBy({ origin }: Field): Path[] {
  switch (origin.kind) {
    case 'from':
    case 'count':
    case 'latest':
      return [origin.path];
    case 'first':
      return origin.paths;
    case 'elapsed':
      return compact([origin.from, origin.to]);
    case 'formula':
      return pathsInFormula(origin.formula);
    case 'cases':
      return origin.cases.flatMap(({ when }) => pathsTestedBy(when));
    default:
      return [];
  }
}

/** Replaces each field that is read through `from` with the path that it reads. */
export function expandPath(path: Path): Path {
  return path.flatMap((field) => (field.origin.kind === 'from' ? expandPath(field.origin.path) : field));
}

/** Matches the entity's rows that are not retired. */
export function notRetired({ retired }: Pick<Entity, 'retired'>): Condition {
  return retired ? { kind: 'not', of: retired } : ALWAYS;
}
