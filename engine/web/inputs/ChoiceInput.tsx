import { Select } from 'antd';
import type { ReactNode } from 'react';
import { findOption } from '../../schema/field-types/choice.ts';
import type { Scalar } from '../../schema/json.ts';
import type { InputView } from '../../schema/view/views.ts';
import { type InputProps, toStrings } from './input.ts';

function parseOptionKey(key: string, input: InputView): Scalar {
  return input.type === 'boolean' ? key === 'true' : (findOption(key, input)?.value ?? key);
}

/** Picks from a dictionary, whose items come with the page. */
export function ChoiceInput({ id, input, value, onChange, disabled, ariaLabel }: InputProps): ReactNode {
  const keys = toStrings(value);
  const options = input.options
    ?.filter((option) => option.offered !== false || keys.includes(String(option.value)))
    .map((option) => ({ value: String(option.value), label: option.title }));
  const change = (picked: string | string[] | undefined): void => {
    const values = toStrings(picked).map((key) => parseOptionKey(key, input));
    onChange(input.multiple ? values : values[0]);
  };
  return (
    <Select<string | string[]>
      id={id}
      aria-label={ariaLabel}
      allowClear
      showSearch
      optionFilterProp="label"
      popupMatchSelectWidth={false}
      mode={input.multiple ? 'multiple' : undefined}
      maxTagCount="responsive"
      placeholder={input.placeholder}
      disabled={disabled}
      options={options}
      value={input.multiple ? keys : keys[0]}
      onChange={change}
    />
  );
}
