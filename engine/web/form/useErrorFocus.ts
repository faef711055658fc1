import { minBy } from 'lodash-es';
import { useEffect, useState } from 'react';
import type { FormView } from '../../schema/view/views.ts';
import { useStableCallback } from '../useStableCallback.ts';
import { stepOf } from './form-inputs.ts';
import { type CellPosition, focusCell } from './lines/cell-focus.ts';

/** Where an error is: at an input or a table, and in a table at a cell. */
export interface ErrorPlace extends CellPosition {
  name: string;
}

/** Returns a function that takes the user to the first of some errors: to its step, and there to its input or cell. */
export function useErrorFocus(
  formId: string,
  form: FormView,
  onStep: (step: number) => void,
): (places: ErrorPlace[]) => void {
  const [place, setPlace] = useState<ErrorPlace>();
  // The focus moves once the step has been rendered, because a hidden input cannot take it.
  useEffect(() => {
    if (place?.key !== undefined) focusCell(document.getElementById(formId), place);
    else if (place) document.getElementById(`${formId}_${place.name}`)?.focus();
  }, [formId, place]);
  return useStableCallback((places: ErrorPlace[]) => {
    const known = places.filter(({ name }) => stepOf(form, name) >= 0);
    const first = minBy(known, ({ name }) => stepOf(form, name));
    if (first) onStep(stepOf(form, first.name));
    setPlace(first);
  });
}
