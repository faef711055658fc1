import type { ComponentType, ReactNode } from 'react';
import type { Json } from '../../schema/json.ts';
import type { FormInputView, InputView } from '../../schema/view/views.ts';
import { ChecklistInput } from '../inputs/ChecklistInput.tsx';
import { ColumnsInput } from '../inputs/ColumnsInput.tsx';
import { FileInput } from '../inputs/FileInput.tsx';
import { GrantsInput } from '../inputs/GrantsInput.tsx';
import type { InputValue, StructuredInputProps } from '../inputs/input.ts';
import { OutlineInput } from '../inputs/OutlineInput.tsx';
import { ValueInput } from '../inputs/ValueInput.tsx';
import { PluginInput } from '../plugin-loader/PluginInput.tsx';

interface Props {
  id: string;
  input: FormInputView;
  value: Json | undefined;
  /** A picker also gives the label of its choice. */
  onChange: (value: Json | undefined, label?: string) => void;
}

const STRUCTURED_INPUTS: Partial<Record<InputView['type'], ComponentType<StructuredInputProps>>> = {
  grants: GrantsInput,
  columns: ColumnsInput,
  file: FileInput,
  files: FileInput,
  tree: OutlineInput,
};

/** Every field is drawn by the same inputs as the filters. */
function BuiltInControl({ id, input, value, onChange }: Props): ReactNode {
  const StructuredInput = input.answers ? ChecklistInput : STRUCTURED_INPUTS[input.type];
  if (StructuredInput) return <StructuredInput id={id} input={input} value={value} onChange={onChange} />;
  return (
    <div className="value-input">
      <ValueInput
        id={id}
        input={input}
        disabled={input.disabled}
        value={value as InputValue}
        onChange={onChange}
      />
    </div>
  );
}

/** Edits one value of a form or of a line, with a plugin's component if the input names one. */
export function Control(props: Props): ReactNode {
  const { id, input, value, onChange } = props;
  const control = <BuiltInControl {...props} />;
  if (!input.input || input.locked) return control;
  return (
    <PluginInput id={id} value={value} onChange={onChange} name={input.input} disabled={input.disabled}>
      {control}
    </PluginInput>
  );
}
