import { differenceBy, map, some, toLower, union } from 'lodash-es';
import { pathsReadBy } from '../conditions.ts';
import { isFile, isTypeable } from '../field-types/index.ts';
import { isRequiredInput, isRequiredWithoutDefault, targetOf } from '../fields.ts';
import { tryLink, type SourceLocation } from '../load/source-location.ts';
import type { Entity, Field, Form, FormItem, Input, LineTable } from '../model.ts';
import type { InputSpec, InputsSpec, WriteSpec } from '../spec.generated.ts';
import { linkDefault } from './default.ts';
import { linkExamples } from './example.ts';
import { linkStoredField } from './field.ts';
import type { Linker } from './linker.ts';
import { isEditable } from '../field-types/editable-fields.ts';

export const NO_FORM: Form = { inputs: [], tables: [], layout: [] };

const LAYOUT_KEYS = ['title', 'after', 'section', 'step'];
const TABLE_KEYS = ['fields', 'scan', 'add', 'remove'];

const isFormula = ({ origin }: Field): boolean => origin.kind === 'formula';

/** A number is left out, since the server gives it. An import may still bring its own. */
const isOfferedByDefault = (field: Field): boolean =>
  (isEditable(field) && !field.sequence) || isFormula(field);

/** Warns about a name in `dependsOn` that is not a filter of the dropdown, because it would have no effect. */
function checkDependsOn(
  linker: Linker,
  { dropdown = '' }: Field,
  dependsOn: string[],
  location: SourceLocation,
): void {
  const [entity = '', name = ''] = dropdown.split('/');
  const filters = Object.keys(linker.documents.find('entity', entity)?.spec.dropdowns?.[name]?.filters ?? {});
  const unknown = dropdown && differenceBy(dependsOn, filters, toLower)[0];
  if (unknown)
    location.report(`The dropdown ${dropdown} has no filter "${unknown}". Add it there.`, 'warning');
}

function rejectKeys(
  spec: InputSpec,
  isRejected: (key: string) => boolean,
  why: string,
  at: SourceLocation,
): void {
  const key = Object.keys(spec).find(isRejected);
  if (key) at.at(key).fail(`${why} Remove "${key}".`);
}

function linkInput(
  linker: Linker,
  entity: Entity,
  { field: { name }, title }: FormItem,
  input: InputSpec,
  siblings: string[],
  at: SourceLocation,
): Input {
  if (linker.field(entity, name, at).origin.kind === 'many')
    at.fail(`"${name}" is a many. Mark it as "owned" to edit its rows in this form.`);
  const field = linkStoredField(linker, entity, name, at);
  if (field.stamp || !(isTypeable(field) || isFile(field) || field.outline || field.answers))
    at.fail(`"${name}" cannot be typed into a form.`);
  rejectKeys(input, (key) => TABLE_KEYS.includes(key), `"${name}" is not an owned many.`, at);
  if (input.input !== undefined) at.at('input').expect(input.input, linker.parts.inputs, 'input');
  for (const other of [...Object.keys(input.when ?? {}), ...(input.dependsOn ?? [])])
    at.expect(other, siblings, 'input');
  if (input.dependsOn) checkDependsOn(linker, field, input.dependsOn, at.at('dependsOn'));
  if (input.when && isRequiredWithoutDefault(field))
    at.at('when').report(
      `No row may lack "${name}", so a new one is refused while this input is hidden. Give the field a default, or make only the input required.`,
      'warning',
    );
  return {
    field,
    also: input.also,
    input: input.input,
    when: input.when,
    dependsOn: input.dependsOn,
    title,
    required: input.required ?? isRequiredInput(field),
    default:
      input.default === undefined
        ? field.default
        : linkDefault(linker, input.default, field, at.at('default')),
  };
}

/** The entity's fields in order. Unlike `entity.fields`, it does not wait for the entity to be linked. */
export function declaredFields(linker: Linker, entity: Entity, location: SourceLocation): Field[] {
  return union([...entity.fields.keys()], linker.fieldNames(entity)).flatMap(
    (name) => tryLink(() => linker.field(entity, name, location)) ?? [],
  );
}

const specsOf = (fields: Field[]): InputsSpec => Object.fromEntries(fields.map(({ name }) => [name, {}]));

function checkTableColumns(columns: Form, ref: string, location: SourceLocation): void {
  for (const { field, section, step } of columns.layout) {
    const at = location.at(field.name);
    if (field.name === ref) at.fail(`A line gets "${ref}" from its parent. Remove it.`);
    if (section ?? step) at.fail('A table has no sections or steps. Remove the key.');
    if (field.owned || field.outline || field.answers || ['grants', 'columns'].includes(field.type))
      at.fail(`"${field.name}" does not fit into a cell. Edit it on a page of its own.`);
  }
}

function linkTable(
  linker: Linker,
  { field, title }: FormItem,
  spec: InputSpec,
  at: SourceLocation,
): LineTable {
  const allowed = [...LAYOUT_KEYS, ...TABLE_KEYS, 'required'];
  rejectKeys(spec, (key) => !allowed.includes(key), `"${field.name}" is a table of lines.`, at);
  const entity = targetOf(field);
  const fields = declaredFields(linker, entity, at).filter(({ name }) => name !== field.by);
  const specs = spec.fields ?? specsOf(fields.filter(isOfferedByDefault));
  const columns = linkForm(linker, entity, specs, at.at('fields'));
  checkTableColumns(columns, field.by ?? '', at.at('fields'));
  const { add: canAdd = true, remove: canRemove = true } = spec;
  const missing = fields.find(
    (each) => isEditable(each) && isRequiredWithoutDefault(each) && !(each.name in specs),
  );
  if (canAdd && missing)
    at.at('fields').report(`A new line needs "${missing.name}". Add it, or say "add": false.`);
  const scannable = map(columns.inputs, 'field').filter(({ type }) => ['ref', 'code', 'text'].includes(type));
  // A column that is declared but not linked has reported its own problem.
  const isBroken = (name: string): boolean => name in specs && !some(columns.layout, { field: { name } });
  if (spec.scan && !isBroken(spec.scan))
    at.at('scan').expect(spec.scan, map(scannable, 'name'), 'ref, code or text column');
  // A gun most likely reads the first column, if that identifies something.
  const first = columns.inputs[0]?.field;
  const scan = spec.scan ?? (first && ['ref', 'code'].includes(first.type) && first.name);
  const required = spec.required ?? field.required ?? false;
  const examples = linkExamples(linker, entity, columns.inputs, {}, at);
  return { field, title, required, scan: scan || undefined, canAdd, canRemove, examples, ...columns };
}

/** The formulas that follow from what the form asks for. A form that names no formula shows these at its end. */
function resultsOf(linker: Linker, entity: Entity, { layout }: Form, location: SourceLocation): FormItem[] {
  const asked = map(layout, 'field');
  const followsFromForm = (field: Field | undefined): boolean =>
    field !== undefined &&
    (asked.includes(field) || pathsReadBy(field).some(([first]) => followsFromForm(first)));
  const specs = Object.entries(linker.documentOf(entity)?.spec.fields ?? {});
  return specs
    .flatMap(([name, { formula }]) => (formula && tryLink(() => linker.field(entity, name, location))) || [])
    .filter(followsFromForm)
    .map((field) => ({ field, title: field.title }));
}

export function linkForm(
  linker: Linker,
  entity: Entity,
  specs: InputsSpec | undefined,
  location: SourceLocation,
): Form {
  const form: Form = { inputs: [], tables: [], layout: [] };
  form.layout = location.each(specs, (spec, name, at): FormItem => {
    linker.skipIfRemoved(entity, name, at);
    const field = linker.field(entity, name, at);
    const [title = field.title, section, step] = (['title', 'section', 'step'] as const).map((key) =>
      linker.text(spec[key], at.at(key)),
    );
    const item = { field, title, section, step };
    if (field.owned && field.origin.kind === 'many') form.tables.push(linkTable(linker, item, spec, at));
    else if (isFormula(field))
      rejectKeys(spec, (key) => !LAYOUT_KEYS.includes(key), `"${name}" is a formula, and is only shown.`, at);
    else form.inputs.push(linkInput(linker, entity, item, spec, Object.keys(specs ?? {}), at));
    return item;
  });
  if (!form.layout.some(({ field }) => isFormula(field)))
    form.layout.push(...resultsOf(linker, entity, form, location));
  return form;
}

/**
 * The form of an action: a named form of the entity, the action's own `fields`, or else every editable field, table of
 * lines and formula.
 */
export function linkActionForm(
  linker: Linker,
  entity: Entity,
  spec: WriteSpec,
  location: SourceLocation,
): Form {
  const document = linker.documentOf(entity);
  if (spec.form && spec.fields) location.at('fields').fail('Give "form" or "fields", not both.');
  if (spec.form && document) {
    const { forms = {} } = document.spec;
    const name = location.at('form').expect(spec.form, Object.keys(forms), `form of ${entity.name}`);
    return linker.linkOncePerEntity(forms[name], entity, () =>
      linkForm(linker, entity, forms[name], document.location.at('forms', name)),
    );
  }
  const isOffered = (field: Field): boolean =>
    isOfferedByDefault(field) || (field.owned === true && !field.readOnly);
  const derived = spec.set || spec.clear || spec.effect ? [] : [...entity.fields.values()].filter(isOffered);
  return linkForm(linker, entity, spec.fields ?? specsOf(derived), location.at('fields'));
}
