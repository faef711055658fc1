import type { Json, Scalar } from '../../schema/json.ts';
import type { InputView } from '../../schema/view/views.ts';

export type InputValue = Scalar | Scalar[] | undefined;

/** A filter passes its values as text, so an input accepts text for any type. `onChange` gets typed values. */
export interface InputProps {
  id: string;
  input: InputView;
  value: InputValue;
  /** A picker of one value also gives its label. */
  onChange: (value: InputValue, label?: string) => void;
  disabled?: boolean;
  /** For an input that has no label of its own. */
  ariaLabel?: string;
}

export function toStrings(value: InputValue): string[] {
  return [value ?? []]
    .flat()
    .map(String)
    .filter((text) => text !== '');
}

/** For an input whose value is a list, an object or a file. Only forms have those. */
export interface StructuredInputProps {
  id: string;
  input: InputView;
  value: Json | undefined;
  onChange: (value: Json | undefined) => void;
}
