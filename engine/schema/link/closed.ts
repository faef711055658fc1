/** Closed rows are in a final state but stay in the table. A report counts them only if it asks for them. */
import { castArray, intersection, some } from 'lodash-es';
import { fieldsIn } from '../conditions.ts';
import { isObject } from '../json.ts';
import type { SourceLocation } from '../load/source-location.ts';
import type { Condition, Entity, Field, Filter } from '../model.ts';
import type { EntitySpec, PageSpec } from '../spec.generated.ts';
import { linkStoredField } from './field.ts';
import type { Linker } from './linker.ts';
import { linkValue } from './literal.ts';

export function linkClosed(
  linker: Linker,
  entity: Entity,
  { closed }: EntitySpec,
  location: SourceLocation,
): Entity['closed'] {
  if (!closed) return undefined;
  const field = linkStoredField(linker, entity, closed.field, location.at('field'));
  return {
    field,
    values: closed.values.map((value, index) => linkValue(value, field, location.at('values', index))),
  };
}

/** Whether the condition tests the field, directly or through a computed field. */
function testsField(condition: Condition, field: Field): boolean {
  return fieldsIn(condition).some(
    (each) =>
      each === field ||
      (each.origin.kind === 'cases' && each.origin.cases.some(({ when }) => testsField(when, field))),
  );
}

/** The condition that leaves closed rows off a page. Undefined if the entity has none, or if the page asks for them. */
export function withoutClosed(
  { closed }: Entity,
  { kind, source }: PageSpec,
  where: Condition,
  filters: Filter[],
): Condition | undefined {
  if (!closed || !source || (source.closed ?? kind !== 'report')) return undefined;
  const { field, values } = closed;
  const countsClosed = (measured: unknown): boolean =>
    isObject(measured) && intersection(castArray(measured[field.name]), values).length > 0;
  const includesClosed =
    Boolean(source.retired) ||
    testsField(where, field) ||
    filters.some((filter) => filter.field === field) ||
    source.groupBy?.includes(field.name) ||
    some(source.measures, (measure) => countsClosed(measure?.where));
  return includesClosed ? undefined : { kind: 'not', of: { kind: 'in', path: [field], values } };
}
