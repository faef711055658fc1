import { Button, Radio } from 'antd';
import type { ReactNode } from 'react';
import type { JsonObject } from '../../schema/json.ts';
import { t } from '../language.ts';
import type { StructuredInputProps } from './input.ts';
import './checklist.css';

/**
 * Asks for an answer to each item of the row's checklist. A button fills the unanswered items with the first answer.
 */
export function ChecklistInput({
  id,
  input: { answers = [] },
  value,
  onChange,
}: StructuredInputProps): ReactNode {
  const items = (value ?? []) as JsonObject[];
  const [defaultAnswer = ''] = answers;
  return (
    <div id={id} className="checklist-input">
      <Button
        type="link"
        size="small"
        onClick={() => onChange(items.map((item) => ({ value: defaultAnswer, ...item })))}
      >
        {t('其余填“{value}”', { value: t(defaultAnswer) })}
      </Button>
      <ol>
        {items.map((item, index) => (
          <li key={index} role="group" aria-label={String(item.name)}>
            <span>{String(item.name)}</span>
            <Radio.Group
              name={`${id}-${index}`}
              options={answers.map((answer) => ({ value: answer, label: t(answer) }))}
              value={item.value}
              onChange={({ target }) =>
                onChange(
                  items.map((each) => (each === item ? { ...each, value: String(target.value) } : each)),
                )
              }
            />
          </li>
        ))}
      </ol>
    </div>
  );
}
