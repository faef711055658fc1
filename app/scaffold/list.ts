/** Builds a list page from what its entity declares. */
import { mapKeys, uniq, upperFirst } from 'lodash-es';
import { isDate } from '../../engine/schema/field-types/index.ts';
import { isSingleValued, labelFieldOf } from '../../engine/schema/fields.ts';
import type { JsonObject } from '../../engine/schema/json.ts';
import { canSort } from '../../engine/schema/link/list.ts';
import type { Entity, Field } from '../../engine/schema/model.ts';
import { LIST_PARAMS, REPORT_PARAMS } from '../../engine/schema/protocol.ts';

const LIMITS = { columns: 8, choices: 2 };
const RESERVED_PARAMS = [...LIST_PARAMS, ...REPORT_PARAMS].map((param) => param.toLowerCase());

export function keyByName(fields: Field[]): JsonObject {
  return Object.fromEntries(fields.map(({ name }) => [name, {}]));
}

/** Returns the field that displays this one. For a ref that is the field with its label, if the entity has one. */
export function displayFieldOf(entity: Entity, field: Field): Field {
  return field.target ? labelFieldOf(entity, field) : field;
}

/** The label, then the fields that a person can read, in the entity's order. */
export function readableFields(entity: Entity): Field[] {
  return uniq([entity.label, ...entity.fields.values()].map((field) => displayFieldOf(entity, field))).filter(
    (field) =>
      field === entity.label ||
      (isSingleValued(field) && canSort(field) && !['ref', 'id'].includes(field.type)),
  );
}

/** Builds filters for the first text field, the first choice fields and the first date field. */
export function buildFilters(entity: Entity, shown: Field[]): JsonObject {
  const fields = [...entity.fields.values()].filter(
    (field) =>
      shown.includes(displayFieldOf(entity, field)) &&
      canSort(field) &&
      /^[a-z]/.test(field.name) &&
      !RESERVED_PARAMS.includes(field.name.toLowerCase()),
  );
  const text = fields.find(({ type, dropdown }) => ['text', 'code'].includes(type) && !dropdown);
  // A filter would open a dropdown that needs a page to the page's users, which is for the author to decide.
  const choices = fields.filter(
    ({ type, target }) =>
      type === 'enum' || [...(target?.dropdowns.values() ?? [])].some(({ needsPage }) => !needsPage),
  );
  const date = fields.find(isDate);
  return {
    ...(text && { [upperFirst(text.name)]: { op: 'contains' } }),
    ...mapKeys(keyByName(choices.slice(0, LIMITS.choices)), (_, name) => upperFirst(name)),
    ...(date && { [upperFirst(date.name)]: { op: 'range' } }),
  };
}

function buildWriteActions({ name, lifecycles }: Entity): Record<'actions' | 'rowActions', JsonObject> {
  const transitions = lifecycles.flatMap((lifecycle) => [...lifecycle.transitions.keys()]);
  return {
    actions: { add: { create: {} }, import: { import: name } },
    rowActions: {
      edit: { update: {} },
      ...Object.fromEntries(transitions.map((transition) => [transition, { transition }])),
      delete: { remove: {} },
    },
  };
}

export function buildList(entity: Entity, fields: Field[] | undefined, isEditable: boolean): JsonObject {
  const shown =
    fields?.map((field) => displayFieldOf(entity, field)) ?? readableFields(entity).slice(0, LIMITS.columns);
  const writes = isEditable ? buildWriteActions(entity) : undefined;
  const rowActions = { ...(entity.detail && { view: { detail: entity.name } }), ...writes?.rowActions };
  return {
    source: { entity: entity.name, ...(entity.closed && { closed: false }) },
    filters: buildFilters(entity, shown),
    columns: keyByName(shown),
    export: {},
    ...writes,
    ...((entity.detail ?? writes) && { rowActions }),
  };
}
