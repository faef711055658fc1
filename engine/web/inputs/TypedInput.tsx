import { Input } from 'antd';
import { type ReactNode, useState } from 'react';
import { BadValue } from '../../schema/field-types/field-type.ts';
import { showValue, typeOf } from '../../schema/field-types/index.ts';
import { readTypedDate } from '../../schema/field-types/typed-date.ts';
import type { Scalar } from '../../schema/json.ts';
import type { InputView } from '../../schema/view/views.ts';
import { type InputProps, textsOf } from './input.ts';

/** Text that cannot be parsed is passed on unchanged, so that validation rejects it instead of silently dropping it. */
function read(text: string, { type, unit, format }: InputView): Scalar | undefined {
  if (text.trim() === '') return undefined;
  try {
    // A date filter accepts any period, such as a year, a month or a day.
    return format && type !== 'month'
      ? readTypedDate(text)
      : typeOf({ type }).fromCell?.(text, { type, unit });
  } catch (error) {
    if (error instanceof BadValue) return text;
    throw error;
  }
}

/** A text input for a number or a date, parsed as an imported cell is. antd's own inputs would read 16,5 as 165. */
export function TypedInput({
  id,
  input,
  value,
  onChange,
  disabled,
  ariaLabel,
  suffix,
}: InputProps & { suffix?: ReactNode }): ReactNode {
  const [typing, setTyping] = useState<string>();
  const [current = ''] = textsOf(value);
  const isTyping = typing !== undefined && String(read(typing, input) ?? '') === current;
  const settled = input.type === 'instant' ? showValue(current, { type: input.type }) : current;
  return (
    <Input
      id={id}
      aria-label={ariaLabel}
      autoComplete="off"
      placeholder={input.placeholder}
      disabled={disabled}
      suffix={suffix}
      value={isTyping ? typing : settled}
      onChange={({ target }) => {
        setTyping(target.value);
        onChange(read(target.value, input));
      }}
      onBlur={() => setTyping(undefined)}
    />
  );
}
