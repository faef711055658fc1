import Form, { Templates } from '@rjsf/antd';
import type { FieldTemplateProps, RJSFSchema, UiSchema } from '@rjsf/utils';
import { get, map, memoize } from 'lodash-es';
import { type ComponentType, type ReactNode, useCallback } from 'react';
import {
  type Choice,
  type Design,
  type DraftProblem,
  ErrorAlert,
  type FormName,
  FORMS,
  inputNameOf,
  type Json,
  type JsonObject,
  loadValidator,
  t,
  useRequest,
  useStableCallback,
  validationMessage,
  VALUE_TITLES,
  type Values,
} from 'qiping/web';
import { Problems, problemsUnder } from './Problems.tsx';
import { type Binding, META_FIELDS } from './MetaFields.tsx';

interface Props {
  design: Design;
  name: FormName;
  value: JsonObject;
  /** The JSON pointer of the value in the page, and the problems under it. */
  pointer: string;
  problems: DraftProblem[];
  /** By path: what may be picked, or false to leave the input out. */
  choices: Partial<Record<string, Choice[] | false>>;
  onChange: (path: string, value: Json | undefined) => void;
}

const ThemedField = Templates.FieldTemplate as ComponentType<FieldTemplateProps>;

/**
 * RJSF draws no label for a custom field, so this adds one, with the meta-schema's description as its tooltip. The
 * server's problems are passed as a UI option, because a form with live validation keeps `extraErrors` after they are
 * removed.
 */
function LabelledField(props: FieldTemplateProps): ReactNode {
  const label = <span title={props.schema.description}>{props.label}</span>;
  const problems = (props.uiSchema?.['ui:problems'] ?? []) as string[];
  const found = problems.length > 0 && {
    rawErrors: problems,
    errors: <div role="alert">{problems.join(' ')}</div>,
  };
  return (
    <ThemedField
      {...props}
      {...found}
      label={label as never}
      rawDescription=""
      displayLabel={props.label !== ''}
    />
  );
}

const TEMPLATES = { FieldTemplate: LabelledField };
const LAYOUT = {
  colSpan: { json: 24, multiSelect: 24, objectToggle: 12, select: 12, string: 12, numberText: 12 },
  rowGutter: 12,
};

const validatorOf = memoize(loadValidator);

function inputOf(name: string, { type, enum: values }: RJSFSchema, given: Choice[] | undefined): UiSchema {
  if (type === 'object') return { 'ui:field': name === 'export' ? 'objectToggle' : 'json' };
  if (type === 'integer' || type === 'number') return { 'ui:field': 'numberText' };
  const named = (type === 'boolean' ? [true, false] : values)?.map(String);
  const choices = given ?? named?.map((value) => ({ value, label: t(VALUE_TITLES[value] ?? value) }));
  return choices
    ? { 'ui:field': type === 'array' ? 'multiSelect' : 'select', 'ui:options': { choices } }
    : {};
}

/** One part of a page in a form that RJSF draws from the meta-schema. */
export function MetaForm({ design, name, value, pointer, problems, choices, onChange }: Props): ReactNode {
  const form = design.forms[name];
  // RJSF does not re-render a field when a callback changes, so an unstable one would write to a stale draft.
  const change = useStableCallback(onChange);
  const { data: validator, error, reload } = useRequest(useCallback(() => validatorOf(form), [form]));
  if (!validator) return <ErrorAlert error={error} retry={reload} />;
  const inputs = Object.entries(FORMS[name]).map(([path, title]) => {
    const key = inputNameOf(path);
    const given = choices[path];
    const ui =
      given === false
        ? { 'ui:widget': 'hidden', 'ui:field': 'objectToggle' }
        : inputOf(key, get(form.schema, ['properties', key]) as RJSFSchema, given);
    const own = given === false ? [] : problemsUnder(problems, `${pointer}/${path.replace('.', '/')}`);
    const binding: Binding = { value: get(value, path), set: (next) => change(path, next) };
    return {
      path,
      key,
      own,
      ui: { ...ui, 'ui:title': t(title), 'ui:problems': map(own, 'message'), 'ui:binding': binding },
      value: binding.value,
    };
  });
  const byKey = <T,>(valueOf: (input: (typeof inputs)[number]) => T): Record<string, T> =>
    Object.fromEntries(inputs.map((input) => [input.key, valueOf(input)]));
  const edit = (data: Values, id: string | undefined): void => {
    const changed = inputs.find(({ key }) => id === `design-${name}_${key}`);
    if (changed) onChange(changed.path, data[changed.key]);
  };
  return (
    <>
      <Problems problems={problems.filter((problem) => !inputs.some(({ own }) => own.includes(problem)))} />
      <Form
        idPrefix={`design-${name}`}
        className="design-form"
        schema={form.schema}
        uiSchema={{ ...byKey(({ ui }) => ui), 'ui:submitButtonOptions': { norender: true } }}
        fields={META_FIELDS}
        templates={TEMPLATES}
        formContext={LAYOUT}
        validator={validator}
        formData={byKey((input) => input.value)}
        transformErrors={(errors) =>
          errors.map((each) => ({ ...each, message: t(validationMessage(each.name, each.params as object)) }))
        }
        experimental_defaultFormStateBehavior={{
          emptyObjectFields: 'skipDefaults',
          arrayMinItems: { populate: 'never' },
        }}
        liveValidate="onChange"
        showErrorList={false}
        noHtml5Validate
        onError={() => undefined}
        onChange={({ formData }, id) => edit(formData as Values, id)}
      />
    </>
  );
}
