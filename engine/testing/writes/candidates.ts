/** The values to try in a form's input, most promising first. */
import { isEqual, map, pick, uniqWith } from 'lodash-es';
import { allOf } from '../../schema/conditions.ts';
import { isFile, isNumber } from '../../schema/field-types/index.ts';
import { isEmpty, type Json, type Values } from '../../schema/json.ts';
import type { Example, Input } from '../../schema/model.ts';
import { type UrlParams, withParams } from '../../schema/url.ts';
import type { FormView } from '../../schema/view/views.ts';
import { madeUp } from './made-up.ts';
import type { Stage } from './stage.ts';
import type { Opening } from './submission.ts';

export interface Filling extends Opening {
  form: FormView;
  /** For a create, an existing row to imitate, since its values are known to be valid together. */
  model?: Values;
}

export type Blank = Input & { view: FormView['inputs'][number]; example?: Example };

const MOST_ROWS = 12;
/** An optional input is left empty after this many tries. */
const MOST_OPTIONAL = 2;
const ONE_PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==',
  'base64',
);

/** Whether the input's value is picked from a list. Such inputs are changed first when an error names no input. */
export function isChoice({ field, example }: Blank): boolean {
  return example ? 'among' in example : field.options !== undefined || field.dropdown !== undefined;
}

async function examplesOf(stage: Stage, { caller, row }: Filling, { example }: Blank): Promise<unknown[]> {
  if (!example || 'value' in example) return [example?.value];
  const { field, among } = example;
  if (!among) return [row?.[field.name]];
  const where = allOf(among.where, { kind: 'not', of: { kind: 'isNull', path: [field] } });
  const query = { entity: among.entity, where, select: { value: field } };
  return map(await stage.rows(caller, query, MOST_ROWS, 'asc'), 'value');
}

async function offered(
  stage: Stage,
  { caller }: Filling,
  { view, field }: Blank,
  values: Values,
): Promise<unknown[]> {
  const { dropdown, dependsOn = [] } = view;
  if (!dropdown) return [];
  const flatten = (options: Values[]): Values[] =>
    options.flatMap((option) => [option, ...flatten((option.children ?? []) as Values[])]);
  const url = withParams(dropdown.url, pick(values, dependsOn) as UrlParams);
  return map(flatten(await stage.ask(caller, url)), dropdown.value ?? (field.target ? 'id' : dropdown.label));
}

async function upload(stage: Stage, { caller }: Filling, { field, view }: Blank): Promise<Json> {
  const body = new FormData();
  body.set('file', new Blob([ONE_PIXEL]), 'smoke.png');
  const { key } = await stage.ask<{ key: string }>(caller, view.uploadUrl ?? '', body);
  return field.type === 'files' ? [key] : key;
}

/**
 * A create imitates an existing row. An update keeps the row's references, and changes every other value that it can.
 */
async function likelyValues(
  stage: Stage,
  filling: Filling,
  blank: Blank,
  values: Values,
): Promise<unknown[]> {
  const { row, model, carried, form } = filling;
  const { field, view, example } = blank;
  const { name } = field;
  const [shown, like] = [form.values[name], (row ?? model)?.[name]];
  const isEdited = row !== undefined && shown !== undefined;
  if (view.locked || !isEmpty(carried?.[name])) return [carried?.[name] ?? shown];
  if (isEdited && (field.dropdown || (example && 'among' in example))) return [like];
  if (example) return [...(await examplesOf(stage, filling, blank)), isEdited ? like : undefined];
  if (isFile(field)) return [await upload(stage, filling, blank)];
  const fresh = field.dropdown ? await offered(stage, filling, blank, values) : madeUp(field, view, like);
  if (row) return [...fresh.filter((value) => !isEqual(value, like)), like];
  return isChoice(blank) || isNumber(field) ? [shown, like, ...fresh] : [fresh[0], like, ...fresh];
}

export async function candidatesFor(
  stage: Stage,
  filling: Filling,
  blank: Blank,
  values: Values,
): Promise<Json[]> {
  const likely = (await likelyValues(stage, filling, blank, values)).filter((value) => !isEmpty(value));
  const distinct = uniqWith(likely.slice(0, 2 * MOST_ROWS), isEqual) as Json[];
  return blank.required && distinct.length > 0 ? distinct : [...distinct.slice(0, MOST_OPTIONAL), null];
}
