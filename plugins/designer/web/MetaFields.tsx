/** Custom RJSF fields: a choice that may be left empty to inherit its value, an optional object, a number and JSON. */
import type { FieldProps } from '@rjsf/utils';
import { Checkbox, Input } from 'antd';
import { attempt, isEqual, isError } from 'lodash-es';
import { type ReactNode, useState } from 'react';
import { type Choice, inlineJson, isObject, type Json, t } from 'qiping/web';
import { SearchSelect } from './SearchSelect.tsx';

const EXAMPLES: Partial<Record<string, string>> = {
  source_buckets: '{ "time": "month" }',
  chart: '{ "series": { "rowCount": "bar" } }',
};

function SelectField({ schema, uiSchema, fieldPathId, formData, onChange }: FieldProps): ReactNode {
  const isList = schema.type === 'array';
  const read = (picked: string | string[] | undefined): unknown =>
    picked?.length ? (schema.type === 'boolean' ? picked === 'true' : picked) : undefined;
  return (
    <SearchSelect<string | string[] | undefined>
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

/** A checkbox that adds or removes an object. */
function ObjectToggleField({ fieldPathId, formData, onChange }: FieldProps): ReactNode {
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

/** RJSF would coerce or drop a value of the wrong type, so these text inputs read and write the draft directly. */
export interface Binding {
  value: Json | undefined;
  set: (value: Json | undefined) => void;
}

/** Text that is not of the input's type is stored as a string, so the draft fails validation until it is fixed. */
function valueOf(text: string, isValidType: (value: unknown) => boolean): Json | undefined {
  if (!text.trim()) return undefined;
  const value = attempt((): unknown => JSON.parse(text));
  return !isError(value) && isValidType(value) ? (value as Json) : text;
}

function useTypedText(
  { fieldPathId, uiSchema }: FieldProps,
  isValidType: (value: unknown) => boolean,
): { id: string; value: string; status?: 'error'; onChange: (event: { target: { value: string } }) => void } {
  const { value, set } = uiSchema?.['ui:binding'] as Binding;
  const [typed, setTyped] = useState('');
  const written = value === undefined || typeof value === 'string' ? (value ?? '') : inlineJson(value);
  return {
    id: fieldPathId.$id,
    // Keep the text as typed for as long as it parses to the page's value.
    value: isEqual(valueOf(typed, isValidType), value) ? typed : written,
    status: typeof value === 'string' ? 'error' : undefined,
    onChange({ target }) {
      setTyped(target.value);
      set(valueOf(target.value, isValidType));
    },
  };
}

function JsonField(props: FieldProps): ReactNode {
  const inputProps = useTypedText(props, isObject);
  return (
    <>
      <Input.TextArea
        {...inputProps}
        className="design-json-field"
        autoSize
        spellCheck={false}
        placeholder={EXAMPLES[props.name] ?? '{ "field": { "gte": 100 } }'}
      />
      {inputProps.status && <p className="design-problem">{t('还不是完整的 JSON，改正之前不能发布')}</p>}
    </>
  );
}

/** A text input, because antd's number input silently restores the old number on blur, as when clicking Publish. */
function NumberField(props: FieldProps): ReactNode {
  return <Input {...useTypedText(props, Number.isFinite)} inputMode="numeric" autoComplete="off" />;
}

export const META_FIELDS = {
  select: SelectField,
  multiSelect: SelectField,
  objectToggle: ObjectToggleField,
  json: JsonField,
  numberText: NumberField,
};
