/** What the browser needs to draw an action's form. */
import { map, uniq } from 'lodash-es';
import { notRetired } from '../../schema/conditions.ts';
import { formSchema } from '../../schema/field-types/form-schema.ts';
import { isFile } from '../../schema/field-types/index.ts';
import type { JsonObject, Values } from '../../schema/json.ts';
import type { Input, LineTable, WriteEndpoint } from '../../schema/model.ts';
import { itemViews, stepViews } from '../../schema/view/form-layout.ts';
import { inputView } from '../../schema/view/value-view.ts';
import type { FormInputView, FormView, TableView } from '../../schema/view/views.ts';
import type { Params } from '../params.ts';
import { storeOf } from '../row-store.ts';
import type { Context } from '../runtime.ts';
import type { WriteContext } from './draft.ts';
import { currentChoices, presetRefs } from './form-refs.ts';
import { publishValidator } from './form-validators.ts';
import { asMultilineInput, initialFormValues, prefillRow, visibleInputs, visibleTables } from './form.ts';
import { lineContext, reasonToKeep } from './line-drafts.ts';
import { requiredConditions } from './required-inputs.ts';
import { loadLines, lockActionRows, type StoredRow } from './stored-rows.ts';

const formUrlOf = ({ page, action }: WriteEndpoint): string => `/api/forms/${page.id}/${action.name}`;

function formInputView(
  context: Context,
  writer: WriteEndpoint,
  { field, title, when, dependsOn, input }: Input,
): FormInputView {
  return {
    ...inputView(field, writer.page, context, { ...field, title }),
    when,
    dependsOn,
    input,
    uploadUrl: isFile(field) ? `${formUrlOf(writer)}?Field=${field.name}` : undefined,
    addsMissing: field.addMissing !== undefined,
    help: field.help && context.t(field.help),
    disabled: false,
  };
}

/** Returns the table, and its stored lines as a call would send them back. */
async function buildTableView(
  parentContext: WriteContext,
  writer: WriteEndpoint,
  table: LineTable,
  parent: StoredRow | undefined,
): Promise<{ view: TableView; lines: Values[] }> {
  const { field, required, scan, canAdd, canRemove } = table;
  const context = lineContext(parentContext, field);
  const { caller, entity, t } = context;
  const inputs = visibleInputs(table, caller);
  const stored = parent ? await loadLines(context, [parent.row.id], notRetired(entity)) : [];
  const lines = stored.map((line) => ({ id: line.row.id, ...initialFormValues(inputs, context, line) }));
  const blank = initialFormValues(inputs, context);
  const [blankChoices, ...choices] = await currentChoices(context, [blank, ...lines]);
  const view: TableView = {
    name: field.name,
    help: field.help && t(field.help),
    required,
    scan: inputs.find((input) => input.field.name === scan)?.field.name,
    canAdd,
    canRemove,
    disabled: parent?.lockedFields.has(field) ?? false,
    pasteUrl: `${formUrlOf(writer)}/${field.name}`,
    columns: itemViews(table.layout, context),
    inputs: inputs.map((input) => ({
      ...formInputView(context, writer, input),
      required: input.required,
      labelPatterns: input.field.labelPatterns,
      current: blankChoices?.[input.field.name],
    })),
    blank,
    lines: stored.map((line, index) => ({
      current: choices[index] ?? {},
      locked: map([...line.lockedFields.keys()], 'name'),
      mustStay: reasonToKeep(line) !== undefined,
    })),
  };
  return { view, lines };
}

/**
 * Builds an action's form for the row `id`. It is blank for a new row or for several rows. `params` may preset its
 * refs.
 */
export async function buildFormView(
  readContext: Context,
  writer: WriteEndpoint,
  id: number | undefined,
  params?: Params,
): Promise<FormView> {
  const { page, action } = writer;
  const context = { ...readContext, entity: action.entity };
  const { caller, t } = context;
  const inputs = visibleInputs(action, caller).map((input) =>
    input === action.each ? asMultilineInput(input) : input,
  );
  const schema = formSchema(inputs);
  // The row is read before its lines. If they change in between, its version is stale and the save is refused.
  const [stored] = id === undefined ? [] : await lockActionRows(context, writer, [id]);
  const presets = await presetRefs(context, writer, inputs, params);
  const values = { ...initialFormValues(inputs, context, prefillRow(action, stored)), ...presets.values };
  const [current] = await currentChoices(context, [values]);
  const required = await requiredConditions(context, action, inputs, stored?.row);
  const tables: TableView[] = [];
  for (const table of visibleTables(action, caller)) {
    const { view, lines } = await buildTableView(context, writer, table, stored);
    tables.push(view);
    values[view.name] = lines as JsonObject[];
  }
  const reasons = [...inputs, ...visibleTables(action, caller)].flatMap(
    ({ field }) => stored?.lockedFields.get(field) || [],
  );
  const steps = stepViews(action, context);
  const items = [...itemViews(action.layout, context), ...tables.flatMap(({ columns }) => columns)];
  return {
    schema,
    validatorUrl: await publishValidator(context.db, schema),
    inputs: inputs.map((input) => ({
      ...formInputView(context, writer, input),
      current: current?.[input.field.name],
      requiredWhen: required[input.field.name],
      disabled: stored?.lockedFields.has(input.field) ?? false,
      ...storeOf(action.entity, context)?.hint?.(stored?.row, input.field, context),
    })),
    tables,
    steps,
    formulasUrl: items.some(({ result }) => result) ? `/api/formulas/${page.id}/${action.name}` : undefined,
    values,
    version: stored && Number(stored.row.version),
    notes: [...uniq(reasons), ...presets.notes].map((reason) => t(reason)),
  };
}
