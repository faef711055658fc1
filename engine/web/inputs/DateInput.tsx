import dayjs from 'dayjs';
import { type ReactNode, useState } from 'react';
import { DatePicker } from './DatePicker.ts';
import { type InputProps, toStrings } from './input.ts';
import { ParsedTextInput } from './ParsedTextInput.tsx';

const FORMATS: Record<string, string> = {
  month: 'YYYY-MM',
  day: 'YYYY-MM-DD',
  instant: 'YYYY-MM-DD HH:mm:ss',
};

/** A date is typed, or picked from the calendar beside it. It passes through as text, so that the browser's zone plays no part. */
export function DateInput(props: InputProps): ReactNode {
  const { input, value, onChange, disabled } = props;
  const [isOpen, setOpen] = useState(false);
  const precision = input.format ?? input.type;
  const date = dayjs.utc(toStrings(value)[0]?.slice(0, 19) ?? null);
  const calendar = (
    // Escape closes the calendar and not the dialog around it, and a click in it must not move the focus to the text.
    <span
      className="calendar"
      onKeyDown={(event) => isOpen && event.stopPropagation()}
      onClick={(event) => event.stopPropagation()}
    >
      <DatePicker
        variant="borderless"
        placement="bottomRight"
        tabIndex={-1}
        inputReadOnly
        allowClear={false}
        picker={precision === 'month' ? 'month' : 'date'}
        showTime={precision === 'instant'}
        format={FORMATS[precision]}
        disabled={disabled}
        value={date.isValid() ? date : null}
        onOpenChange={setOpen}
        onChange={(_, text) => onChange(String(text))}
      />
    </span>
  );
  return (
    <ParsedTextInput
      {...props}
      input={{ ...input, placeholder: input.placeholder ?? FORMATS[precision] }}
      suffix={calendar}
    />
  );
}
