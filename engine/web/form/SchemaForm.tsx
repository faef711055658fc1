import Form, { Templates } from '@rjsf/antd';
import type {
  ErrorSchema,
  FieldProps,
  FieldTemplateProps,
  RJSFValidationError,
  UiSchema,
  ValidatorType,
} from '@rjsf/utils';
import { Spin } from 'antd';
import { find, isEqual, map, pick } from 'lodash-es';
import { type ComponentType, lazy, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { validationMessage, isInputShown } from '../../schema/field-types/form-schema.ts';
import { meetsCondition } from '../../schema/input-condition.ts';
import type { Json, Values } from '../../schema/json.ts';
import type { FieldMessage, FormInputView, FormItemView, FormView } from '../../schema/view/views.ts';
import { t } from '../language.ts';
import { LazyBoundary } from '../LazyBoundary.tsx';
import { Control } from './Control.tsx';
import { isStillMasked, applyDependencies, clearStaleValues, stepOf } from './form-inputs.ts';
import { FormLayout, LayoutContext } from './FormLayout.tsx';
import { FormulaResult } from './FormulaResult.tsx';
import { unreadCells } from './lines/lines.ts';
import { useTables } from './lines/useTables.ts';
import { useErrorFocus } from './useErrorFocus.ts';
import { useFormulaResults } from './useFormulaResults.ts';

const LinesTable = lazy(() => import('./lines/LinesTable.tsx'));

interface Props {
  id: string;
  form: FormView;
  validator: ValidatorType;
  /** The row that is being edited. */
  rowId?: number;
  step: number;
  onStep: (step: number) => void;
  /** What the server found wrong with the last submission. */
  problems?: FieldMessage[];
  onEdit: (fields: string[]) => void;
  /** Called after each edit with whether the values differ from the initial ones. */
  onChanged: (isChanged: boolean) => void;
  onSubmit: (values: Values) => void;
}

/** RJSF validates the inputs, and shows their labels and errors. */
function ValueField({ uiSchema, fieldPathId, formData, onChange }: FieldProps): ReactNode {
  return (
    <Control
      id={fieldPathId.$id}
      input={uiSchema?.['ui:options']?.input as FormInputView}
      value={formData as Json | undefined}
      onChange={(value) => onChange(value, fieldPathId.path)}
    />
  );
}

const ThemedField = Templates.FieldTemplate as ComponentType<FieldTemplateProps>;

/** RJSF leaves the label off a custom field, expecting it to draw its own. */
function LabelledField(props: FieldTemplateProps): ReactNode {
  const required = props.required || props.uiSchema?.['ui:options']?.isRequired === true;
  return (
    <ThemedField {...props} required={required} displayLabel={props.uiSchema?.['ui:field'] !== undefined} />
  );
}

const FIELDS = { value: ValueField };
const TEMPLATES = { FieldTemplate: LabelledField, ObjectFieldTemplate: FormLayout };

function buildUiSchema(inputs: FormInputView[], values: Values): UiSchema {
  const fields = inputs.map((input): [string, UiSchema] => [
    input.name,
    {
      'ui:field': 'value',
      ...(!isInputShown(input, values) && { 'ui:widget': 'hidden' }),
      'ui:title': input.title,
      'ui:description': input.disabled ? undefined : input.help,
      'ui:options': {
        input: applyDependencies(input, values),
        isRequired: input.requiredWhen && meetsCondition(values, input.requiredWhen),
      },
    },
  ]);
  return { ...Object.fromEntries(fields), 'ui:submitButtonOptions': { norender: true } };
}

export function SchemaForm(props: Props): ReactNode {
  const { id, form, validator, rowId, step, onStep, problems, onEdit, onChanged, onSubmit } = props;
  const [initial] = useState(() => pick(form.values, map(form.inputs, 'name')));
  const [values, setValues] = useState<Values>(initial);
  const lines = useTables(form, problems);
  const { tables, placeOf } = lines;
  // An empty input is sent as null: left out, it would take its default or keep its old value.
  const sentValues = useMemo(
    () =>
      Object.fromEntries(
        form.inputs.filter(({ disabled }) => !disabled).map(({ name }) => [name, values[name] ?? null]),
      ),
    [form, values],
  );
  const results = useFormulaResults(form.formulasUrl, rowId, sentValues, tables);
  const uiSchema = useMemo(() => buildUiSchema(form.inputs, values), [form, values]);
  const extraErrors = useMemo(
    () =>
      Object.fromEntries(
        (problems ?? []).flatMap(({ field = '', Message }) =>
          find(form.inputs, { name: field }) ? [[field, { __errors: [Message] }]] : [],
        ),
      ) as ErrorSchema,
    [form, problems],
  );
  const isChanged =
    lines.isChanged || form.inputs.some(({ name }) => !isEqual(values[name] ?? null, initial[name] ?? null));
  useEffect(() => onChanged(isChanged), [onChanged, isChanged]);

  const goToError = useErrorFocus(id, form, onStep);
  // The problems also change as the user mends them, which must not move the focus.
  const isAwaitingReply = useRef(false);
  useEffect(() => {
    if (!problems || !isAwaitingReply.current) return;
    isAwaitingReply.current = false;
    goToError(problems.map(({ field = '' }) => placeOf(field)));
  }, [problems, goToError, placeOf]);

  // Shows each error under its input, even an error about a nested value. Hidden inputs, values that are still masked
  // and later steps do not block submitting.
  const transformErrors = (errors: RJSFValidationError[]): RJSFValidationError[] =>
    errors.flatMap((error) => {
      const input = form.inputs.find(({ name }) => name === error.property?.split('.').find(Boolean));
      if (!input || !isInputShown(input, values) || isStillMasked(input, values, form.values)) return [];
      if (stepOf(form, input.name) > step) return [];
      const message = validationMessage(error.name, error.params as object);
      return {
        ...error,
        property: input.name,
        message: t('{title}：{message}', { title: input.title, message }),
      };
    });
  const edit = (data: Values): void => {
    const changed = map(form.inputs, 'name').filter((name) => !isEqual(data[name], values[name]));
    if (changed.length > 0) onEdit(changed);
    setValues(clearStaleValues(form.inputs, data, changed));
  };
  const submit = (): void => {
    const unread = unreadCells(tables);
    if (unread.length > 0) return goToError(unread);
    if (step < form.steps.length - 1) return onStep(step + 1);
    isAwaitingReply.current = true;
    onSubmit({ ...sentValues, ...lines.takeForCall() });
  };
  const renderOther = ({ name, title, result }: FormItemView): ReactNode => {
    const table = tables[name];
    const problem = find(problems, { field: name })?.Message;
    if (result)
      return (
        <FormulaResult
          id={`${id}_${name}`}
          title={title}
          kind={result}
          value={results.values[name]}
          problem={problem}
        />
      );
    return (
      table && (
        <LazyBoundary fallback={<Spin className="waiting" />}>
          <LinesTable
            {...table}
            id={`${id}_${name}`}
            title={title}
            results={results.lines[name]}
            problems={lines.problems[name]}
            problem={problem}
            update={(change) => lines.update(name, change)}
            onEdit={(edits) => onEdit([name, ...edits.flatMap((each) => lines.fieldsOf(name, each))])}
          />
        </LazyBoundary>
      )
    );
  };
  return (
    <LayoutContext.Provider value={{ form, step, renderOther }}>
      <Form
        id={id}
        idPrefix={id}
        className="schema-form"
        schema={form.schema}
        uiSchema={uiSchema}
        fields={FIELDS}
        templates={TEMPLATES}
        validator={validator}
        formData={values}
        extraErrors={extraErrors}
        transformErrors={transformErrors}
        experimental_defaultFormStateBehavior={{ emptyObjectFields: 'skipDefaults' }}
        showErrorList={false}
        noHtml5Validate
        onError={(errors) => goToError(errors.map(({ property = '' }) => ({ name: property })))}
        onChange={({ formData }) => edit(formData as Values)}
        onSubmit={submit}
      />
    </LayoutContext.Provider>
  );
}
