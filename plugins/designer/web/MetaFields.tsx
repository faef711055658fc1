/** The inputs that RJSF's own do not cover: a choice that may be left to be inherited, a number and a piece of JSON. */
import type { FieldProps } from '@rjsf/utils';
import { Checkbox, Input } from 'antd';
import { attempt, isEqual, isError } from 'lodash-es';
import { type ReactNode, useState } from 'react';
import { type Choice, inlineJson, isObject, type Json, t } from 'qiping/web';
import { Picker } from './Picker.tsx';

const EXAMPLES: Partial<Record<string, string>> = {
  source_buckets: '{ "time": "month" }',
  chart: '{ "series": { "rowCount": "bar" } }',
};

function Pick({ schema, uiSchema, fieldPathId, formData, onChange }: FieldProps): ReactNode {
  const isList = schema.type === 'array';
  const read = (picked: string | string[] | undefined): unknown =>
    picked?.length ? (schema.type === 'boolean' ? picked === 'true' : picked) : undefined;
  return (
    <Picker<string | string[] | undefined>
      id={fieldPathId.$id}
      allowClear
      mode={isList ? 'multiple' : undefined}
      placeholder={isList ? undefined : t('默认')}
      options={uiSchema?.['ui:options']?.choices as Choice[]}
      {...(schema.type === 'boolean' && { optionRender: undefined })}
      value={formData === undefined ? undefined : isList ? [formData].flat().map(String) : String(formData)}
      onChange={(picked) => onChange(read(picked), fieldPathId.path, undefined, fieldPathId.$id)}
    />
  );
}

/** An object that is there or is not. */
function Presence({ fieldPathId, formData, onChange }: FieldProps): ReactNode {
  return (
    <Checkbox
      id={fieldPathId.$id}
      checked={formData !== undefined}
      onChange={({ target }) =>
        onChange(target.checked ? {} : undefined, fieldPathId.path, undefined, fieldPathId.$id)
      }
    />
  );
}

/** RJSF would mend or drop a value of the wrong type, so a typed box reads and writes the draft by itself. */
export interface Binding {
  value: Json | undefined;
  set: (value: Json | undefined) => void;
}

/** Text that is not of the box's type goes into the draft as text. The draft then fails its check until it is mended. */
function valueOf(text: string, isFit: (value: unknown) => boolean): Json | undefined {
  if (!text.trim()) return undefined;
  const value = attempt((): unknown => JSON.parse(text));
  return !isError(value) && isFit(value) ? (value as Json) : text;
}

function useTyped(
  { fieldPathId, uiSchema }: FieldProps,
  isFit: (value: unknown) => boolean,
): { id: string; value: string; status?: 'error'; onChange: (event: { target: { value: string } }) => void } {
  const { value, set } = uiSchema?.['ui:binding'] as Binding;
  const [typed, setTyped] = useState('');
  const written = value === undefined || typeof value === 'string' ? (value ?? '') : inlineJson(value);
  return {
    id: fieldPathId.$id,
    // What is typed stays for as long as it means what the page has.
    value: isEqual(valueOf(typed, isFit), value) ? typed : written,
    status: typeof value === 'string' ? 'error' : undefined,
    onChange({ target }) {
      setTyped(target.value);
      set(valueOf(target.value, isFit));
    },
  };
}

function Piece(props: FieldProps): ReactNode {
  const box = useTyped(props, isObject);
  return (
    <>
      <Input.TextArea
        {...box}
        className="design-piece"
        autoSize
        spellCheck={false}
        placeholder={EXAMPLES[props.name] ?? '{ "field": { "gte": 100 } }'}
      />
      {box.status && <p className="design-fault">{t('还不是完整的 JSON，改正之前不能发布')}</p>}
    </>
  );
}

/** A number input would put the old number back, unasked, on the way to the Publish button. */
function Numeral(props: FieldProps): ReactNode {
  return <Input {...useTyped(props, Number.isFinite)} inputMode="numeric" autoComplete="off" />;
}

export const META_FIELDS = { pick: Pick, picks: Pick, presence: Presence, piece: Piece, numeral: Numeral };
