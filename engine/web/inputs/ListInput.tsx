import { Select } from 'antd';
import { map, uniq } from 'lodash-es';
import type { ReactNode } from 'react';
import { joinList, splitList } from '../../schema/field-types/text.ts';
import { type InputProps, toStrings } from './input.ts';
import { useChoices } from './useChoices.ts';

/** Several names, each picked from the suggestions or typed. */
export function ListInput({ id, input, value, onChange, disabled }: InputProps): ReactNode {
  const names = uniq([...(input.suggests ?? []), ...map(useChoices(input).choices, 'label')]);
  return (
    <Select<string[]>
      id={id}
      mode="tags"
      allowClear
      placeholder={input.placeholder}
      disabled={disabled}
      options={names.map((name) => ({ value: name }))}
      value={toStrings(value).flatMap(splitList)}
      onChange={(picked) => onChange(joinList(picked) || undefined)}
    />
  );
}
