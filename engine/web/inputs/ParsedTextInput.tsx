import { Input } from 'antd';
import { type ReactNode, useState } from 'react';
import { InvalidValueError } from '../../schema/field-types/field-type.ts';
import { displayValue, typeOf } from '../../schema/field-types/index.ts';
import { parseTypedDate } from '../../schema/field-types/typed-date.ts';
import type { Scalar } from '../../schema/json.ts';
import type { InputView } from '../../schema/view/views.ts';
import { type InputProps, toStrings } from './input.ts';

/** Text that cannot be parsed is passed on unchanged, so that validation rejects it instead of silently dropping it. */
function parseText(text: string, input: InputView): Scalar | undefined {
  const { type, unit, format, digits } = input;
  if (text.trim() === '') return undefined;
  try {
    // A date filter accepts any period, such as a year, a month or a day.
    return format && type !== 'month'
      ? parseTypedDate(text)
      : typeOf(input).fromCell?.(text, { type, unit, digits });
  } catch (error) {
    if (error instanceof InvalidValueError) return text;
    throw error;
  }
}

/** A text input for a number or a date, parsed as an imported cell is. antd's own inputs would read 16,5 as 165. */
export function ParsedTextInput({
  id,
  input,
  value,
  onChange,
  disabled,
  ariaLabel,
  suffix,
}: InputProps & { suffix?: ReactNode }): ReactNode {
  const [typing, setTyping] = useState<string>();
  const [current = ''] = toStrings(value);
  const isTyping = typing !== undefined && String(parseText(typing, input) ?? '') === current;
  const formatted = input.type === 'instant' ? displayValue(current, { type: input.type }) : current;
  return (
    <Input
      id={id}
      aria-label={ariaLabel}
      autoComplete="off"
      placeholder={input.placeholder}
      disabled={disabled}
      suffix={suffix}
      value={isTyping ? typing : formatted}
      onChange={({ target }) => {
        setTyping(target.value);
        onChange(parseText(target.value, input));
      }}
      onBlur={() => setTyping(undefined)}
    />
  );
}
