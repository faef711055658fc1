/** Which dropdowns an entity has, and which of its fields a picker can search. */
import { differenceBy, findKey, toLower } from 'lodash-es';
import { isSingleValued } from './fields.ts';
import type { Dropdown, Field } from './model.ts';
import { PICKER_PARAMS } from './picker-protocol.ts';
import type { DropdownSpec, EntitySpec } from './spec.generated.ts';

/** The dropdown of an entity that has none for everybody in scope. */
export const DEFAULT_DROPDOWN = 'default';

type HasDropdowns = Pick<EntitySpec, 'dropdowns'>;

/** The dropdown from which a ref picks, unless it names another. */
export function defaultDropdownOf({ dropdowns }: HasDropdowns): string {
  return findKey(dropdowns, ({ needsPage }) => !needsPage) ?? DEFAULT_DROPDOWN;
}

/** The declared dropdowns and, so that any entity can be picked, the default one if it is not among them. */
export function dropdownSpecsOf(spec: HasDropdowns): Record<string, DropdownSpec> {
  return { [defaultDropdownOf(spec)]: { needsPage: true }, ...spec.dropdowns };
}

export function isSearchable(field: Field): boolean {
  return ['text', 'code'].includes(field.type) && isSingleValued(field) && field.personal !== 'secret';
}

/** The parameters of a picker's calls. A dropdown's own filter of the same name keeps its meaning. */
export function pickerParamsOf({ filters, address }: Dropdown): string[] {
  const own = [
    ...filters.flatMap(({ params }) => params),
    ...Object.keys(address.params),
    ...address.accepts,
  ];
  return differenceBy(PICKER_PARAMS, own, toLower);
}
