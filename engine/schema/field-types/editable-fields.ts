import { isTypeable } from './index.ts';
import type { Entity, Field } from '../model.ts';
import { storedFields } from '../fields.ts';

export function isEditable(field: Field): boolean {
  return (
    field.origin.kind === 'column' &&
    field.name !== 'id' &&
    !field.readOnly &&
    !field.stamp &&
    isTypeable(field)
  );
}

/** The fields that users fill in, in default forms and in imports. */
export function editableFields(entity: Entity): Field[] {
  return storedFields(entity).filter(isEditable);
}
