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

/** No cylinder weighs more kilograms than this. A larger number is a barcode or a slip. */
const GREATEST_READING = 9999;

/** Why these readings cannot be recorded, if they cannot. */
function faultIn(inputs: InputView[], values: Values): string | undefined {
  const complaint = ({ title }: InputView, message: string): string =>
    t('{title}：{message}', { title: t(title), message });
  const reading = inputs.at(-1) as InputView;
  for (const input of inputs) {
    const value = values[input.name];
    if (typeof value === 'string') return complaint(input, t('“{value}”不是数字', { value }));
    if (Number(value) > GREATEST_READING)
      return complaint(input, t('不能大于 {limit}', { limit: GREATEST_READING }));
    if (!value && (input === reading || input === TARE)) return complaint(input, t('不能为空'));
  }
  const empty = Math.max(Number(values.selfWeight ?? 0), Number(values.beginWeight ?? 0));
  return Number(values.endWeight) <= empty
    ? complaint(reading, t('应是连瓶的总重，须大于 {limit}', { limit: empty }))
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
  const reading = inputs.at(-1) as InputView;
  const id = useId();
  useEffect(() => document.getElementById(id + reading.name)?.focus(), [id, reading]);
  const net = round(Number(values.endWeight) - Number(values.selfWeight), 3);
  const fault = faultIn(inputs, values);
  // A breach is recorded like any filling. But the station cannot take it back, so a slip gets a second look.
  const isBreach =
    net > (maxWeight ?? Infinity) || Number(values.fillingPressure) > (maxPressure ?? Infinity);
  const submit = (): void => {
    if (!fault && (!isBreach || submitted === values)) desk.fill(values);
    setSubmitted(values);
  };
  const objection = fault ?? (isBreach && t('超过限值。读数无误请再按回车，将记为异常'));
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
      <Button type="primary" size="large" htmlType="submit" danger={isBreach && !fault}>
        {net > 0 && !fault ? t('记录充装，净重 {net} kg', { net }) : t('记录充装')}
      </Button>
      {submitted === values && objection && <Alert type="error" showIcon message={objection} />}
    </SearchForm>
  );
}
