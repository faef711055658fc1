import type { Entity, Field, Filter } from './model.ts';

/** Looks up a name that must exist, because `check` has verified it or code depends on it. */
export function getOrThrow<T>(map: Map<string, T>, name: string): T {
  const value = map.get(name);
  if (value === undefined) throw new Error(`"${name}" is not among ${[...map.keys()].join(', ')}`);
  return value;
}

export function targetOf(field: Field): Entity {
  if (!field.target) throw new Error(`"${field.name}" is neither a ref nor a many`);
  return field.target;
}

/** The fields that have a database column, except the id. */
export function storedFields(entity: Entity): Field[] {
  return [...entity.fields.values()].filter((field) => field.origin.kind === 'column' && field !== entity.id);
}

export function isRequiredInput({ required, derived }: Field): boolean {
  return required === true && !derived;
}

/** Whether a row cannot be created unless the form or the imported file has this field. */
export function isRequiredWithoutDefault(field: Field): boolean {
  return isRequiredInput(field) && field.default === undefined;
}

/** The field that shows a ref's label, such as ownerName for ownerId. Returns the ref itself if there is none. */
export function labelFieldOf(entity: Entity, field: Field): Field {
  const showsLabel = ({ origin }: Field): boolean =>
    origin.kind === 'from' && origin.path[0] === field && origin.path[1] === field.target?.label;
  return [...entity.fields.values()].find(showsLabel) ?? field;
}

export const isMany = ({ origin }: Field): boolean => origin.kind === 'many';

/** Whether a row has at most one value for this field. */
export function isSingleValued({ origin, isMultiValued: several }: Field): boolean {
  return !several && origin.kind !== 'many' && origin.kind !== 'ordinal';
}

/** The fields that `ExtraFields` may name. A filter on a personal detail only finds a value that the caller knows. */
export function extraFieldsOf(filters: Filter[]): Field[] {
  return filters.map(({ field }) => field).filter(({ personal }) => !personal);
}

export function acceptsManyValues({ op }: Filter): boolean {
  return op === 'in' || op === 'under';
}
