import { Alert, Button } from 'antd';
import { type ReactNode, useEffect, useId, useState } from 'react';
import type { Values } from '../../../engine/schema/json.ts';
import type { InputView } from '../../../engine/schema/view/views.ts';
import type { InputValue } from '../../../engine/web/inputs/input.ts';
import { TypedInput } from '../../../engine/web/inputs/TypedInput.tsx';
import { t } from '../../../engine/web/language.ts';
import { SearchForm } from '../../../engine/web/list/SearchForm.tsx';
import type { Permit } from '../protocol.ts';
import type { Desk } from './useDesk.ts';

const BY_WEIGHT: InputView[] = [
  { name: 'beginWeight', title: '充前重量', type: 'decimal', unit: 'kg' },
  { name: 'presetWeight', title: '预置量', type: 'decimal', unit: 'kg' },
  { name: 'endWeight', title: '充后重量', type: 'decimal', unit: 'kg' },
];
const BY_PRESSURE: InputView[] = [
  { name: 'fillingWeight', title: '充装量', type: 'decimal', unit: 'kg' },
  { name: 'temperature', title: '温度', type: 'decimal', unit: '℃' },
  { name: 'fillingPressure', title: '充装压力', type: 'decimal', unit: 'MPa' },
];
const TARE: InputView = { name: 'selfWeight', title: '空瓶重量', type: 'decimal', unit: 'kg' };

/** The last input is the one that must be read off the scale or the gauge, and has the focus. */
export function FillStep({ desk, permit: { cylinder } }: { desk: Desk; permit: Permit }): ReactNode {
  const inputs = cylinder?.byPressure ? BY_PRESSURE : [...(cylinder?.tare ? [] : [TARE]), ...BY_WEIGHT];
  const [values, setValues] = useState<Values>(
    cylinder?.byPressure ? {} : { selfWeight: cylinder?.tare, beginWeight: cylinder?.tare },
  );
  const [lacking, setLacking] = useState<InputView>();
  const reading = inputs.at(-1) as InputView;
  const id = useId();
  useEffect(() => document.getElementById(id + reading.name)?.focus(), [id, reading]);
  const submit = (): void => {
    const empty = inputs.find((input) => (input === reading || input === TARE) && !values[input.name]);
    setLacking(empty);
    if (!empty) desk.fill(values);
  };
  return (
    <SearchForm className="desk-step" onSearch={submit}>
      <div className="readings">
        {inputs.map((input) => (
          <label key={input.name}>
            {t('{title}({unit})', { title: t(input.title), unit: input.unit ?? '' })}
            <TypedInput
              id={id + input.name}
              input={input}
              value={values[input.name] as InputValue}
              onChange={(value) => setValues({ ...values, [input.name]: value })}
            />
          </label>
        ))}
      </div>
      <Button type="primary" size="large" htmlType="submit">
        {t('记录充装')}
      </Button>
      {lacking && (
        <Alert
          type="error"
          showIcon
          message={t('{title}：{message}', { title: t(lacking.title), message: t('不能为空') })}
        />
      )}
    </SearchForm>
  );
}
