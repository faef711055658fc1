/** The layout of a form's inputs, and how they depend on each other's values. */
import { intersection, map, omit, pick } from 'lodash-es';
import { isInputShown } from '../../schema/field-types/form-schema.ts';
import { isEmpty, type Values } from '../../schema/json.ts';
import { containsFullMask } from '../../schema/masks.ts';
import { type UrlParams, withParams } from '../../schema/url.ts';
import type { FormInputView, FormView } from '../../schema/view/views.ts';

export function isStillMasked({ name, isPersonal }: FormInputView, values: Values, initial: Values): boolean {
  return isPersonal === true && containsFullMask(values[name]) && values[name] === initial[name];
}

export function isWideInput({ type, multiline }: FormInputView): boolean {
  return ['grants', 'columns', 'tree', 'files'].includes(type) || multiline === true;
}

/** A long form has three inputs to a line. */
export function isLongForm({ inputs, tables }: FormView): boolean {
  return inputs.length > 5 || tables.length > 0 || inputs.some(({ type }) => type === 'grants');
}

/** Filters an input's dropdown by the inputs that it depends on, and disables it until they have values. */
export function applyDependencies(input: FormInputView, values: Values): FormInputView {
  const { dropdown, dependsOn = [] } = input;
  const disabled = input.disabled || dependsOn.some((name) => isEmpty(values[name]));
  return dropdown
    ? {
        ...input,
        disabled,
        dropdown: { ...dropdown, url: withParams(dropdown.url, pick(values, dependsOn) as UrlParams) },
      }
    : input;
}

/** Clears the inputs that a change hides, and those whose options depend on a changed input. */
export function clearStaleValues(inputs: FormInputView[], values: Values, changed: string[]): Values {
  const stale = inputs.filter(
    (input) => !isInputShown(input, values) || intersection(input.dependsOn, changed).length > 0,
  );
  return omit(values, map(stale, 'name'));
}

/** The index of the step that has this input, table or cell, or -1. */
export function stepOf({ steps }: FormView, field: string | undefined): number {
  const name = field?.split('.')[0];
  return steps.findIndex(({ sections }) =>
    sections.some(({ items }) => items.some((item) => item.name === name)),
  );
}
