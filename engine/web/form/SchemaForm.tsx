import Form, { Templates } from '@rjsf/antd';
import type {
  ErrorSchema,
  FieldProps,
  FieldTemplateProps,
  RJSFValidationError,
  UiSchema,
  ValidatorType,
} from '@rjsf/utils';
import { type ComponentType, type ReactNode, useMemo, useState } from 'react';
import { complaint } from '../../schema/form-schema.ts';
import type { Values } from '../../schema/json.ts';
import type { FieldMessage, FormView } from '../../schema/view/views.ts';
import type { InputValue } from '../inputs/input.ts';
import { ValueInput } from '../inputs/ValueInput.tsx';
import { t } from '../language.ts';

interface Props {
  id: string;
  form: FormView;
  validator: ValidatorType;
  /** What the server found wrong with the last submission. */
  problems?: FieldMessage[];
  onEdit: (field: string) => void;
  onSubmit: (values: Values) => void;
}

/** Every field is drawn by the same inputs as the filters. RJSF lays them out, validates, and shows the errors. */
function ValueField({ uiSchema, fieldPathId, formData, onChange }: FieldProps): ReactNode {
  const input = uiSchema?.['ui:options']?.input as FormView['inputs'][number];
  return (
    <div className="value-input">
      <ValueInput
        id={fieldPathId.$id}
        input={input}
        disabled={input.disabled}
        value={formData as InputValue}
        onChange={(value) => onChange(value, fieldPathId.path)}
      />
    </div>
  );
}

const ThemedField = Templates.FieldTemplate as ComponentType<FieldTemplateProps>;

/** RJSF leaves the label off a custom field, expecting it to draw its own. */
function LabelledField(props: FieldTemplateProps): ReactNode {
  return <ThemedField {...props} displayLabel={props.uiSchema?.['ui:field'] !== undefined} />;
}

const FIELDS = { value: ValueField };
const TEMPLATES = { FieldTemplate: LabelledField };

function uiSchemaOf({ inputs }: FormView): UiSchema {
  const fields = inputs.map((input): [string, UiSchema] => [
    input.name,
    {
      'ui:field': 'value',

      'ui:title': input.title,
      'ui:description': input.disabled ? undefined : input.help,
      'ui:options': { input },
    },
  ]);
  return { ...Object.fromEntries(fields), 'ui:submitButtonOptions': { norender: true } };
}

export function SchemaForm({ id, form, validator, problems, onEdit, onSubmit }: Props): ReactNode {
  const [values, setValues] = useState(form.values);
  const uiSchema = useMemo(() => uiSchemaOf(form), [form]);
  const layout = useMemo(() => ({ colSpan: form.inputs.length > 4 ? 8 : 24, rowGutter: 16 }), [form]);
  const extraErrors = useMemo(
    () =>
      Object.fromEntries(
        (problems ?? []).map(({ field = '', Message }) => [field, { __errors: [Message] }]),
      ) as ErrorSchema,
    [problems],
  );
  const translate = (errors: RJSFValidationError[]): RJSFValidationError[] =>
    errors.map((error) => {
      const title = form.inputs.find(({ name }) => name === error.property?.replace(/^\./, ''))?.title ?? '';
      return {
        ...error,
        message: t('{title}：{message}', { title, message: complaint(error.name, error.params as object) }),
      };
    });
  const edit = (data: Values): void => {
    for (const { name } of form.inputs) if (data[name] !== values[name]) onEdit(name);
    setValues(data);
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
      transformErrors={translate}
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
