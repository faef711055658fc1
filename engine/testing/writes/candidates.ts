/** The values to try in a form's input, most promising first. */
import assert from 'node:assert/strict';
import { isEqual, map, pick, some, uniqWith } from 'lodash-es';
import type { Caller } from '../../schema/caller.ts';
import { allOf } from '../../schema/conditions.ts';
import { isFile, isNumber } from '../../schema/field-types/index.ts';
import { isEmpty, type Json, type Row, type Values } from '../../schema/json.ts';
import { containsFullMask } from '../../schema/masks.ts';
import type { Example, Input } from '../../schema/model.ts';
import { type PickerPage, SEARCH } from '../../schema/picker-protocol.ts';
import { type UrlParams, withParams } from '../../schema/url.ts';
import type { DropdownView, FormView } from '../../schema/view/views.ts';
import { generateValues } from './generate-values.ts';
import type { SandboxServer } from './sandbox-server.ts';
import type { WriteStart } from './submission.ts';

export interface OpenForm extends WriteStart {
  form: FormView;
  /** For a create, an existing row to imitate, since its values are known to be valid together. */
  model?: Values;
}

export type FormInput = Input & { view: FormView['inputs'][number]; example?: Example };

const MAX_ROWS = 12;
/** An optional input is left empty after this many tries. */
const MAX_OPTIONAL_TRIES = 2;
const ONE_PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==',
  'base64',
);

/** Whether the input's value is picked from a list. Such inputs are changed first when an error names no input. */
export function isChoice({ field, example }: FormInput): boolean {
  return example ? 'among' in example : field.options !== undefined || field.dropdown !== undefined;
}

async function examplesOf(
  server: SandboxServer,
  { caller, row }: OpenForm,
  { example }: FormInput,
): Promise<unknown[]> {
  if (!example || 'value' in example) return [example?.value];
  const { field, among } = example;
  if (!among) return [row?.[field.name]];
  const where = allOf(among.where, { kind: 'not', of: { kind: 'isNull', path: [field] } });
  const query = { entity: among.entity, where, select: { value: field } };
  return map(await server.rows(caller, query, MAX_ROWS, 'asc'), 'value');
}

/** The first options of a picker, which must also find the first of them by its label. */
async function readPicker(
  server: SandboxServer,
  caller: Caller,
  { url, label }: DropdownView,
): Promise<Row[]> {
  const read = async (params: UrlParams): Promise<Row[]> =>
    (await server.expectOk<PickerPage>(caller, withParams(url, { PageIndex: 1, ...params }))).list;
  const options = await read({});
  const [id, text] = [options[0]?.id, options[0]?.[label]];
  if (typeof text === 'string' && !containsFullMask(text))
    assert.ok(some(await read({ [SEARCH]: text }), { id }), `${url} does not find its option "${text}"`);
  return options;
}

async function dropdownValues(
  server: SandboxServer,
  { caller }: OpenForm,
  { view, field }: FormInput,
  values: Values,
): Promise<unknown[]> {
  const { dropdown, dependsOn = [] } = view;
  if (!dropdown) return [];
  const flatten = (options: Values[]): Values[] =>
    options.flatMap((option) => [option, ...flatten((option.children ?? []) as Values[])]);
  const url = withParams(dropdown.url, pick(values, dependsOn) as UrlParams);
  const options = dropdown.isTree
    ? flatten(await server.expectOk(caller, url))
    : await readPicker(server, caller, { ...dropdown, url });
  return map(options, dropdown.value ?? (field.target ? 'id' : dropdown.label));
}

async function upload(
  server: SandboxServer,
  { caller }: OpenForm,
  { field, view }: FormInput,
): Promise<Json> {
  const body = new FormData();
  body.set('file', new Blob([ONE_PIXEL]), 'smoke.png');
  const { key } = await server.expectOk<{ key: string }>(caller, view.uploadUrl ?? '', body);
  return field.type === 'files' ? [key] : key;
}

/**
 * A create imitates an existing row. An update keeps the row's references, and changes every other value that it can.
 */
async function likelyValues(
  server: SandboxServer,
  openForm: OpenForm,
  input: FormInput,
  values: Values,
): Promise<unknown[]> {
  const { row, model, carried, form } = openForm;
  const { field, view, example } = input;
  const { name } = field;
  const [shown, like] = [form.values[name], (row ?? model)?.[name]];
  const isEdited = row !== undefined && shown !== undefined;
  if (view.locked || !isEmpty(carried?.[name])) return [carried?.[name] ?? shown];
  if (isEdited && (field.dropdown || (example && 'among' in example))) return [like];
  if (example) return [...(await examplesOf(server, openForm, input)), isEdited ? like : undefined];
  if (isFile(field)) return [await upload(server, openForm, input)];
  const fresh = field.dropdown
    ? await dropdownValues(server, openForm, input, values)
    : generateValues(field, view, like);
  if (row) return [...fresh.filter((value) => !isEqual(value, like)), like];
  return isChoice(input) || isNumber(field) ? [shown, like, ...fresh] : [fresh[0], like, ...fresh];
}

export async function candidatesFor(
  server: SandboxServer,
  openForm: OpenForm,
  input: FormInput,
  values: Values,
): Promise<Json[]> {
  const likely = (await likelyValues(server, openForm, input, values)).filter((value) => !isEmpty(value));
  const distinct = uniqWith(likely.slice(0, 2 * MAX_ROWS), isEqual) as Json[];
  return input.required && distinct.length > 0 ? distinct : [...distinct.slice(0, MAX_OPTIONAL_TRIES), null];
}
