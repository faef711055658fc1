/** A dropdown's `where` narrows a picker in the browser. This file enforces the same condition on every call. */
import { find } from 'lodash-es';
import { dropdownContext } from '../../schema/access.ts';
import { allOf, conjunctsOf } from '../../schema/conditions.ts';
import type { Field, Input, WriteEndpoint } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { getDropdown } from '../../schema/view/value-view.ts';
import type { Context } from '../runtime.ts';
import { withIds } from '../query/query.ts';
import { countRows } from '../query/read.ts';
import { type Draft, hasChanged, type FieldProblem } from './draft.ts';

/** Whether the ref's picker offers this row, which is known to be in the caller's scope. */
export async function isOffered(context: Context, field: Field, id: number): Promise<boolean> {
  if (!field.dropdown) return true;
  const dropdown = getDropdown(context.catalog, field.dropdown);
  const { entity, where } = dropdown;
  if (conjunctsOf(where).length === 0) return true;
  const picker = dropdownContext(dropdown, context);
  return (await countRows(picker, { entity, where: withIds(entity, [id], where), select: {} })) > 0;
}

/** A form also offers what it carries from a row of its page, such as an order's customer that has since been disabled. */
export async function isOfferedInForm(
  context: Context,
  writer: WriteEndpoint | undefined,
  field: Field,
  id: number,
): Promise<boolean> {
  if (await isOffered(context, field, id)) return true;
  // A plugin may refer to a retired row, such as in its history, unless the schemas have declared what can be picked.
  if (!writer) return getDropdown(context.catalog, field.dropdown ?? '').isImplicit;
  const { page, action } = writer;
  const source = find(page.list.columns, { name: action.carry?.[field.name] ?? '' })?.field;
  if (!source) return false;
  const where = allOf(page.list.where, action.when, { kind: 'in', path: [source], values: [id] });
  return (await countRows(context, { entity: page.list.entity, where, select: {} })) > 0;
}

export function notOffered({ name }: Field): FieldProblem {
  return { field: name, message: msg('已不在可选之列，请重新选择') };
}

/** Returns the problems with the refs that the form sets or changes. A stored value that stays as it is passes. */
export async function checkChosenRefs(
  context: Context,
  writer: WriteEndpoint | undefined,
  inputs: Input[],
  drafts: Draft[],
): Promise<FieldProblem[]> {
  const problems: FieldProblem[] = [];
  for (const { field } of inputs.filter((input) => input.field.target)) {
    // All drafts of one form have the same refs. A row that `addMissing` is about to add has a negative id.
    const id = Number(drafts.find((draft) => hasChanged(draft, field))?.values[field.name]);
    if (id > 0 && !(await isOfferedInForm(context, writer, field, id))) problems.push(notOffered(field));
  }
  return problems;
}
