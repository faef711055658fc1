import { Select } from 'antd';
import type { ReactNode } from 'react';
import { joinList, splitList } from '../../schema/field-types/text.ts';
import { type InputProps, toStrings } from './input.ts';
import { useSuggestions } from './useSuggestions.ts';

/** Several names, each picked from the suggestions or typed. */
export function ListInput({ id, input, value, onChange, disabled }: InputProps): ReactNode {
  return (
    <Select<string[], { value: string }>
      {...useSuggestions(input)}
      id={id}
      mode="tags"
      allowClear
      placeholder={input.placeholder}
      disabled={disabled}
      value={toStrings(value).flatMap(splitList)}
      onChange={(picked) => onChange(joinList(picked) || undefined)}
    />
  );
}
