import { AutoComplete, Checkbox, Input, Select } from 'antd';
import type { ComponentType, ReactNode } from 'react';
import type { InputView } from '../../schema/view/views.ts';
import { ChoiceInput } from './ChoiceInput.tsx';
import { DateInput } from './DateInput.tsx';
import { type InputProps, toStrings } from './input.ts';
import { ListInput } from './ListInput.tsx';
import { PersonalInput } from './PersonalInput.tsx';
import { TreeInput } from './TreeInput.tsx';
import { ParsedTextInput } from './ParsedTextInput.tsx';
import { PickerInput } from './PickerInput.tsx';
import { useSuggestions } from './useSuggestions.ts';
import './inputs.css';

function TextInput({ id, input, value, onChange, disabled }: InputProps): ReactNode {
  const shared = {
    id,
    disabled,
    placeholder: input.placeholder,
    value: toStrings(value)[0],
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value || undefined),
  };
  if (input.multiline) return <Input.TextArea {...shared} autoSize={{ minRows: 2 }} />;
  return <Input {...shared} allowClear autoComplete="off" />;
}

function SuggestingInput({ id, input, value, onChange, disabled }: InputProps): ReactNode {
  return (
    <AutoComplete
      {...useSuggestions(input)}
      id={id}
      allowClear
      filterOption={false}
      disabled={disabled}
      value={toStrings(value)[0]}
      onChange={(text?: string) => onChange(text || undefined)}
    />
  );
}

/** Several values that are typed rather than picked. */
function TagsInput({ id, value, onChange, disabled }: InputProps): ReactNode {
  return (
    <Select
      id={id}
      mode="tags"
      allowClear
      open={false}
      suffixIcon={null}
      tokenSeparators={['\n']}
      disabled={disabled}
      value={toStrings(value)}
      onChange={(tags: string[]) => onChange(tags)}
    />
  );
}

function FlagsInput({ input, value, onChange, disabled }: InputProps): ReactNode {
  const options = input.options?.map((option) => ({ value: String(option.value), label: option.title }));
  return (
    <Checkbox.Group
      options={options}
      disabled={disabled}
      value={[...toStrings(value).join('')]}
      onChange={(flags) => onChange(flags.join('') || undefined)}
    />
  );
}

const BY_TYPE: Partial<Record<InputView['type'], ComponentType<InputProps>>> = {
  integer: ParsedTextInput,
  decimal: ParsedTextInput,
  month: DateInput,
  day: DateInput,
  instant: DateInput,
  flags: FlagsInput,
  list: ListInput,
};

/** The input for one value, in a filter or in a form. */
export function ValueInput(props: InputProps): ReactNode {
  const { type, locked, dropdown, options, multiple } = props.input;
  if (locked) return <Input id={props.id} disabled value={locked} title={locked} />;
  if (dropdown?.isTree) return <TreeInput {...props} />;
  if (options && type !== 'flags') return <ChoiceInput {...props} />;
  if (type === 'ref' || dropdown?.value) return <PickerInput {...props} />;
  if (multiple) return <TagsInput {...props} />;
  if (props.input.isPersonal && !BY_TYPE[type]) return <PersonalInput {...props} />;
  const Component = BY_TYPE[type] ?? (dropdown || props.input.suggests ? SuggestingInput : TextInput);
  return <Component {...props} />;
}
