import { Alert, Button } from 'antd';
import { round } from 'lodash-es';
import { type ReactNode, useEffect, useId, useState } from 'react';
import { type InputValue, type InputView, ParsedTextInput, SearchForm, t, type Values } from 'qiping/web';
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

/** No cylinder weighs more kilograms than this. A larger number is a barcode or a typing mistake. */
const MAX_MEASUREMENT = 9999;

/** Returns an error message if these readings cannot be recorded. */
function validate(inputs: InputView[], values: Values): string | undefined {
  const errorFor = ({ title }: InputView, message: string): string =>
    t('{title}：{message}', { title: t(title), message });
  const mainInput = inputs.at(-1) as InputView;
  for (const input of inputs) {
    const value = values[input.name];
    if (typeof value === 'string') return errorFor(input, t('“{value}”不是数字', { value }));
    if (Number(value) > MAX_MEASUREMENT)
      return errorFor(input, t('不能大于 {limit}', { limit: MAX_MEASUREMENT }));
    if (!value && (input === mainInput || input === TARE)) return errorFor(input, t('不能为空'));
  }
  const empty = Math.max(Number(values.selfWeight ?? 0), Number(values.beginWeight ?? 0));
  return Number(values.endWeight) <= empty
    ? errorFor(mainInput, t('应是连瓶的总重，须大于 {limit}', { limit: empty }))
    : undefined;
}

/** The last input is the one that must be read off the scale or the gauge, and has the focus. */
export function FillStep({ desk, permit }: { desk: Desk; permit: Permit }): ReactNode {
  const { cylinder, maxWeight, maxPressure } = permit;
  const inputs = cylinder?.byPressure ? BY_PRESSURE : [...(cylinder?.tare ? [] : [TARE]), ...BY_WEIGHT];
  const [values, setValues] = useState<Values>(
    cylinder?.byPressure ? {} : { selfWeight: cylinder?.tare, beginWeight: cylinder?.tare },
  );
  const [submitted, setSubmitted] = useState<Values>();
  const mainInput = inputs.at(-1) as InputView;
  const id = useId();
  useEffect(() => document.getElementById(id + mainInput.name)?.focus(), [id, mainInput]);
  const net = round(Number(values.endWeight) - Number(values.selfWeight), 3);
  const problem = validate(inputs, values);
  // A filling over the limit is recorded like any other. The station cannot undo it, so it must be submitted twice.
  const isOverLimit =
    net > (maxWeight ?? Infinity) || Number(values.fillingPressure) > (maxPressure ?? Infinity);
  const submit = (): void => {
    if (!problem && (!isOverLimit || submitted === values)) desk.fill(values);
    setSubmitted(values);
  };
  const alertText = problem ?? (isOverLimit && t('超过限值。读数无误请再按回车，将记为异常'));
  return (
    <SearchForm className="desk-step" onSearch={submit}>
      <div className="readings">
        {inputs.map((input) => (
          <label key={input.name}>
            {t('{title}({unit})', { title: t(input.title), unit: input.unit ?? '' })}
            <ParsedTextInput
              id={id + input.name}
              input={input}
              value={values[input.name] as InputValue}
              onChange={(value) => setValues({ ...values, [input.name]: value })}
            />
          </label>
        ))}
      </div>
      <Button type="primary" size="large" htmlType="submit" danger={isOverLimit && !problem}>
        {net > 0 && !problem ? t('记录充装，净重 {net} kg', { net }) : t('记录充装')}
      </Button>
      {submitted === values && alertText && <Alert type="error" showIcon message={alertText} />}
    </SearchForm>
  );
}
