import { AutoComplete, Checkbox, DatePicker, Input, InputNumber, Select } from 'antd';
import dayjs from 'dayjs';
import type { ComponentType, ReactNode } from 'react';
import type { InputView } from '../../schema/view/views.ts';
import { ChoiceInput } from './ChoiceInput.tsx';
import { type InputProps, textsOf } from './input.ts';
import { TreeInput } from './TreeInput.tsx';
import { useChoices } from './useChoices.ts';
import './inputs.css';

function TextInput({ id, input, value, onChange, disabled }: InputProps): ReactNode {
  return (
    <Input
      id={id}
      allowClear
      autoComplete="off"
      placeholder={input.placeholder}
      disabled={disabled}
      value={textsOf(value)[0]}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  );
}

function SuggestingInput({ id, input, value, onChange, disabled }: InputProps): ReactNode {
  const options = useChoices(input).choices.map(({ label }) => ({ value: label }));
  return (
    <AutoComplete
      id={id}
      allowClear
      filterOption={(typed, option) => option?.value.toLowerCase().includes(typed.toLowerCase()) ?? false}
      options={options}
      disabled={disabled}
      value={textsOf(value)[0]}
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
      value={textsOf(value)}
      onChange={onChange}
    />
  );
}

function NumberInput({ id, input, value, onChange, disabled, ariaLabel }: InputProps): ReactNode {
  const [text] = textsOf(value);
  return (
    <InputNumber
      id={id}
      aria-label={ariaLabel}
      controls={false}
      placeholder={input.placeholder}
      disabled={disabled}
      value={text === undefined ? null : Number(text)}
      onChange={(number) => onChange(number ?? undefined)}
    />
  );
}

const DATE_FORMATS: Record<string, string> = {
  month: 'YYYY-MM',
  day: 'YYYY-MM-DD',
  instant: 'YYYY-MM-DD HH:mm:ss',
};

/** Dates pass through as text, so that the browser's zone plays no part. */
function DateInput({ id, input, value, onChange, disabled, ariaLabel }: InputProps): ReactNode {
  const precision = input.format ?? input.type;
  const format = DATE_FORMATS[precision];
  const date = dayjs(textsOf(value)[0]?.slice(0, 19) ?? null);
  return (
    <DatePicker
      id={id}
      aria-label={ariaLabel}
      picker={precision === 'month' ? 'month' : 'date'}
      showTime={precision === 'instant'}
      format={format}
      placeholder={input.placeholder ?? format}
      disabled={disabled}
      value={date.isValid() ? date : null}
      onChange={(_, text) => onChange(String(text ?? '') || undefined)}
    />
  );
}

function FlagsInput({ input, value, onChange, disabled }: InputProps): ReactNode {
  const options = input.options?.map((option) => ({ value: String(option.value), label: option.title }));
  return (
    <Checkbox.Group
      options={options}
      disabled={disabled}
      value={[...textsOf(value).join('')]}
      onChange={(flags) => onChange(flags.join('') || undefined)}
    />
  );
}

const BY_TYPE: Partial<Record<InputView['type'], ComponentType<InputProps>>> = {
  integer: NumberInput,
  decimal: NumberInput,
  month: DateInput,
  day: DateInput,
  instant: DateInput,
  flags: FlagsInput,
};

/** The input for one value, in a filter or in a form. */
export function ValueInput(props: InputProps): ReactNode {
  const { type, locked, dropdown, options, multiple } = props.input;
  if (locked) return <Input id={props.id} disabled value={locked} title={locked} />;
  if (dropdown?.isTree) return <TreeInput {...props} />;
  if (type === 'ref' || (options && type !== 'flags')) return <ChoiceInput {...props} />;
  if (multiple) return <TagsInput {...props} />;
  const Component = BY_TYPE[type] ?? (dropdown ? SuggestingInput : TextInput);
  return <Component {...props} />;
}
