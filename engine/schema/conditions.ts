/** Helpers that build and inspect conditions and paths. */
import { compact } from 'lodash-es';
import { ALWAYS, type Condition, type Entity, type Field, type Path } from './model.ts';

/** The condition that all of these hold. Undefined ones are skipped. */
export function allOf(...of: (Condition | undefined)[]): Condition {
  return { kind: 'all', of: compact(of) };
}

/** Flattens nested `all` conditions into the list of conditions that must hold. */
export function conjunctsOf(condition: Condition): Condition[] {
  return condition.kind === 'all' ? condition.of.flatMap(conjunctsOf) : [condition];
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

/** The entity's own fields at which the condition's paths start. */
export function fieldsIn(condition: Condition): Field[] {
  const fields: Field[] = [];
  mapPaths(condition, (path) => {
    fields.push(...path.slice(0, 1));
    return path;
  });
  return fields;
}

/** Replaces each field that is read through `from` with the path that it reads. */
export function expandPath(path: Path): Path {
  return path.flatMap((field) => (field.origin.kind === 'from' ? expandPath(field.origin.path) : field));
}

/** Matches the entity's rows that are not retired. */
export function notRetired({ retired }: Pick<Entity, 'retired'>): Condition {
  return retired ? { kind: 'not', of: retired } : ALWAYS;
}
