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
import { Faults, faultsUnder } from './Faults.tsx';
import { type Binding, META_FIELDS } from './MetaFields.tsx';

interface Props {
  design: Design;
  name: FormName;
  value: JsonObject;
  /** Where the value is in the page, and the faults there. */
  pointer: string;
  faults: DraftProblem[];
  /** By path: what may be picked, or false to leave the input out. */
  choices: Partial<Record<string, Choice[] | false>>;
  onChange: (path: string, value: Json | undefined) => void;
}

const ThemedField = Templates.FieldTemplate as ComponentType<FieldTemplateProps>;

/**
 * RJSF leaves the label off a custom field; its hint is the meta-schema's description. The server's faults come as an
 * option, since a form that validates as it is typed keeps its `extraErrors` after they are withdrawn.
 */
function Labelled(props: FieldTemplateProps): ReactNode {
  const label = <span title={props.schema.description}>{props.label}</span>;
  const faults = (props.uiSchema?.['ui:faults'] ?? []) as string[];
  const found = faults.length > 0 && {
    rawErrors: faults,
    errors: <div role="alert">{faults.join(' ')}</div>,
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

const TEMPLATES = { FieldTemplate: Labelled };
const LAYOUT = {
  colSpan: { piece: 24, picks: 24, presence: 12, pick: 12, string: 12, numeral: 12 },
  rowGutter: 12,
};

const validatorOf = memoize(loadValidator);

function inputOf(name: string, { type, enum: values }: RJSFSchema, given: Choice[] | undefined): UiSchema {
  if (type === 'object') return { 'ui:field': name === 'export' ? 'presence' : 'piece' };
  if (type === 'integer' || type === 'number') return { 'ui:field': 'numeral' };
  const named = (type === 'boolean' ? [true, false] : values)?.map(String);
  const choices = given ?? named?.map((value) => ({ value, label: t(VALUE_TITLES[value] ?? value) }));
  return choices ? { 'ui:field': type === 'array' ? 'picks' : 'pick', 'ui:options': { choices } } : {};
}

/** One part of a page in a form that RJSF draws from the meta-schema. */
export function MetaForm({ design, name, value, pointer, faults, choices, onChange }: Props): ReactNode {
  const form = design.forms[name];
  // RJSF does not draw a field again for a new function, so a box would write to an earlier draft.
  const change = useStableCallback(onChange);
  const { data: validator, error, reload } = useRequest(useCallback(() => validatorOf(form), [form]));
  if (!validator) return <ErrorAlert error={error} retry={reload} />;
  const inputs = Object.entries(FORMS[name]).map(([path, title]) => {
    const key = inputNameOf(path);
    const given = choices[path];
    const ui =
      given === false
        ? { 'ui:widget': 'hidden', 'ui:field': 'presence' }
        : inputOf(key, get(form.schema, ['properties', key]) as RJSFSchema, given);
    const own = given === false ? [] : faultsUnder(faults, `${pointer}/${path.replace('.', '/')}`);
    const binding: Binding = { value: get(value, path), set: (next) => change(path, next) };
    return {
      path,
      key,
      own,
      ui: { ...ui, 'ui:title': t(title), 'ui:faults': map(own, 'message'), 'ui:binding': binding },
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
      <Faults faults={faults.filter((fault) => !inputs.some(({ own }) => own.includes(fault)))} />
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
