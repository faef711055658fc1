import { Select } from 'antd';
import { type ReactNode, useState } from 'react';
import { findOption } from '../../schema/field-types/choice.ts';
import type { Scalar } from '../../schema/json.ts';
import type { InputView } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import { type InputProps, toStrings } from './input.ts';
import { fallbackChoice, NOTE_SEPARATOR, useChoices } from './useChoices.ts';

/** Marks a name that the user typed, since it could look like an id. */
const TYPED_PREFIX = 'typed:';

function parseOptionKey(key: string, input: InputView): Scalar {
  if (input.type === 'boolean') return key === 'true';
  if (input.options) return findOption(key, input)?.value ?? key;
  if (input.dropdown?.value) return key;
  return key.startsWith(TYPED_PREFIX) ? key.slice(TYPED_PREFIX.length) : Number(key);
}

export function ChoiceInput({ id, input, value, onChange, disabled, ariaLabel }: InputProps): ReactNode {
  const { choices, loading } = useChoices(input);
  const [search, setSearch] = useState('');
  const isTyped = input.addsMissing && typeof value === 'string';
  const keys = isTyped ? [TYPED_PREFIX + value] : toStrings(value);
  const name = search.trim() || (isTyped ? value : '');
  const options = choices
    .filter((choice) => choice.isOffered !== false || keys.includes(choice.value))
    .map(({ value, label }) => ({ value, label }));
  if (input.addsMissing && name && !choices.some(({ label }) => label === name)) {
    // Several rows have this name, and only the server can tell which is meant. The typed name comes first, so that
    // Enter does not pick one of them.
    if (choices.some(({ label }) => label.startsWith(name + NOTE_SEPARATOR)))
      options.unshift({ value: TYPED_PREFIX + name, label: name });
    else options.push({ value: TYPED_PREFIX + name, label: t('{name}（新增）', { name }) });
  }
  const change = (picked: string | string[] | undefined): void => {
    setSearch('');
    const values = toStrings(picked).map((key) => parseOptionKey(key, input));
    onChange(input.multiple ? values : values[0]);
  };
  const commitTypedName = (): void => {
    if (input.addsMissing && search.trim())
      change(choices.find(({ label }) => label === name)?.value ?? TYPED_PREFIX + name);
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
      loading={loading}
      options={options}
      labelRender={({ value: key }) =>
        (options.find((option) => option.value === key) ?? fallbackChoice(String(key), input)).label
      }
      value={loading && options.length === 0 ? undefined : input.multiple ? keys : keys[0]}
      onSearch={setSearch}
      onBlur={commitTypedName}
      onChange={change}
    />
  );
}
