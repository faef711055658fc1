import Form, { Templates } from '@rjsf/antd';
import type {
  ErrorSchema,
  FieldProps,
  FieldTemplateProps,
  RJSFValidationError,
  UiSchema,
  ValidatorType,
} from '@rjsf/utils';
import { isEqual, map } from 'lodash-es';
import { type ComponentType, type ReactNode, useMemo, useState } from 'react';
import { validationMessage, isInputShown } from '../../schema/field-types/form-schema.ts';
import type { Json, Values } from '../../schema/json.ts';
import type { FieldMessage, FormView, InputView } from '../../schema/view/views.ts';
import { ChecklistInput } from '../inputs/ChecklistInput.tsx';
import { ColumnsInput } from '../inputs/ColumnsInput.tsx';
import { FileInput } from '../inputs/FileInput.tsx';
import { GrantsInput } from '../inputs/GrantsInput.tsx';
import type { InputValue, StructuredInputProps } from '../inputs/input.ts';
import { OutlineInput } from '../inputs/OutlineInput.tsx';
import { ValueInput } from '../inputs/ValueInput.tsx';
import { t } from '../language.ts';
import { PluginInput } from '../plugin-loader/PluginInput.tsx';
import {
  type FormInput,
  isLongForm,
  isStillMasked,
  isWideInput,
  applyDependencies,
  clearStaleValues,
} from './form-inputs.ts';

interface Props {
  id: string;
  form: FormView;
  validator: ValidatorType;
  /** What the server found wrong with the last submission. */
  problems?: FieldMessage[];
  onEdit: (field: string) => void;
  /** Called after each edit with whether the values differ from the initial ones. */
  onChanged?: (isChanged: boolean) => void;
  onSubmit: (values: Values) => void;
}

const STRUCTURED_INPUTS: Partial<Record<InputView['type'], ComponentType<StructuredInputProps>>> = {
  grants: GrantsInput,
  columns: ColumnsInput,
  file: FileInput,
  files: FileInput,
  tree: OutlineInput,
};

/** Every field is drawn by the same inputs as the filters. */
function Control({ id, input, value, onChange }: StructuredInputProps & { input: FormInput }): ReactNode {
  const StructuredInput = input.answers ? ChecklistInput : STRUCTURED_INPUTS[input.type];
  if (StructuredInput) return <StructuredInput id={id} input={input} value={value} onChange={onChange} />;
  return (
    <div className="value-input">
      <ValueInput
        id={id}
        input={input}
        disabled={input.disabled}
        value={value as InputValue}
        onChange={onChange}
      />
    </div>
  );
}

/** RJSF lays the fields out, validates them, and shows the errors. */
function ValueField({ uiSchema, fieldPathId, formData, onChange }: FieldProps): ReactNode {
  const input = uiSchema?.['ui:options']?.input as FormInput;
  const props = {
    id: fieldPathId.$id,
    value: formData as Json | undefined,
    onChange: (value: unknown): void => onChange(value, fieldPathId.path),
  };
  const control = <Control {...props} input={input} />;
  if (!input.input || input.locked) return control;
  return (
    <PluginInput {...props} name={input.input} disabled={input.disabled}>
      {control}
    </PluginInput>
  );
}

const ThemedField = Templates.FieldTemplate as ComponentType<FieldTemplateProps>;

/** RJSF leaves the label off a custom field, expecting it to draw its own. */
function LabelledField(props: FieldTemplateProps): ReactNode {
  return <ThemedField {...props} displayLabel={props.uiSchema?.['ui:field'] !== undefined} />;
}

const FIELDS = { value: ValueField, wide: ValueField };
const TEMPLATES = { FieldTemplate: LabelledField };

function buildUiSchema(inputs: FormInput[], values: Values): UiSchema {
  const fields = inputs.map((input): [string, UiSchema] => [
    input.name,
    {
      'ui:field': isWideInput(input) ? 'wide' : 'value',
      ...(!isInputShown(input, values) && { 'ui:widget': 'hidden' }),

      'ui:title': input.title,
      'ui:description': input.disabled ? undefined : input.help,
      'ui:options': { input: applyDependencies(input, values) },
    },
  ]);
  return { ...Object.fromEntries(fields), 'ui:submitButtonOptions': { norender: true } };
}

export function SchemaForm({ id, form, validator, problems, onEdit, onChanged, onSubmit }: Props): ReactNode {
  const [values, setValues] = useState(form.values);
  const uiSchema = useMemo(() => buildUiSchema(form.inputs, values), [form, values]);
  const layout = useMemo(
    () => ({ colSpan: { value: isLongForm(form) ? 8 : 24, wide: 24 }, rowGutter: 16 }),
    [form],
  );
  const extraErrors = useMemo(
    () =>
      Object.fromEntries(
        (problems ?? []).map(({ field = '', Message }) => [field, { __errors: [Message] }]),
      ) as ErrorSchema,
    [problems],
  );
  // Shows each error under its input, even an error about a nested value. Hidden inputs and values that are still
  // masked do not block submitting.
  const transformErrors = (errors: RJSFValidationError[]): RJSFValidationError[] =>
    errors.flatMap((error) => {
      const input = form.inputs.find(({ name }) => name === error.property?.split('.').find(Boolean));
      if (!input || !isInputShown(input, values) || isStillMasked(input, values, form.values)) return [];
      const message = validationMessage(error.name, error.params as object);
      return {
        ...error,
        property: input.name,
        message: t('{title}：{message}', { title: input.title, message }),
      };
    });
  const edit = (data: Values): void => {
    const changed = map(form.inputs, 'name').filter((name) => !isEqual(data[name], values[name]));
    changed.forEach(onEdit);
    onChanged?.(form.inputs.some(({ name }) => !isEqual(data[name] ?? null, form.values[name] ?? null)));
    setValues(clearStaleValues(form.inputs, data, changed));
  };
  // An empty input is sent as null: left out, it would take its default or keep its old value.
  const submit = (data: Values): void =>
    onSubmit(
      Object.fromEntries(
        form.inputs.filter(({ disabled }) => !disabled).map(({ name }) => [name, data[name] ?? null]),
      ),
    );
  return (
    <Form
      id={id}
      idPrefix={id}
      className="schema-form"
      schema={form.schema}
      uiSchema={uiSchema}
      fields={FIELDS}
      templates={TEMPLATES}
      formContext={layout}
      validator={validator}
      formData={values}
      extraErrors={extraErrors}
      transformErrors={transformErrors}
      experimental_defaultFormStateBehavior={{ emptyObjectFields: 'skipDefaults' }}
      showErrorList={false}
      noHtml5Validate
      focusOnFirstError
      onError={() => undefined}
      onChange={({ formData }) => edit(formData as Values)}
      onSubmit={({ formData }) => submit(formData as Values)}
    />
  );
}
