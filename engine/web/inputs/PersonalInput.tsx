import { Input } from 'antd';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { MASK } from '../../schema/masks.ts';
import { t } from '../language.ts';
import { type InputProps, toStrings } from './input.ts';

/**
 * An input for personal data, which arrives masked. The user can keep it, replace all of it or clear it. While the
 * input has the focus, the mask is only a placeholder, so that it cannot be edited.
 */
export function PersonalInput({ id, input, value, onChange, disabled }: InputProps): ReactNode {
  const [text = ''] = toStrings(value);
  const [mask] = useState(text.includes(MASK) ? text : undefined);
  const [hasFocus, setFocus] = useState(false);
  const isMasked = text === mask;
  const shared = {
    id,
    disabled,
    value: isMasked && hasFocus ? '' : text,
    placeholder: isMasked ? t('{mask}（要修改请完整重填）', { mask }) : input.placeholder,
    onFocus: () => setFocus(true),
    onBlur: () => setFocus(false),
    onKeyDown({ key }: KeyboardEvent) {
      if (isMasked && ['Backspace', 'Delete'].includes(key)) onChange(undefined);
    },
    // Text can be dropped into an input that has no focus.
    onChange({ target }: { target: { value: string } }) {
      if (!isMasked || !target.value.includes('*')) onChange(target.value || undefined);
      else if (hasFocus) onChange(target.value);
    },
  };
  if (input.isSecret) return <Input.Password {...shared} autoComplete="new-password" />;
  return (
    <>
      {input.multiline ? (
        <Input.TextArea {...shared} allowClear autoSize={{ minRows: 2 }} />
      ) : (
        <Input {...shared} allowClear autoComplete="off" />
      )}
      {mask && !isMasked && <div className="muted">{t('将整个替换原来的 {mask}', { mask })}</div>}
    </>
  );
}
