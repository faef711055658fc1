/** Checks what the lines of a table have picked, with one statement for each column. */
import { map, uniq } from 'lodash-es';
import { dropdownContext } from '../../schema/access.ts';
import { allOf } from '../../schema/conditions.ts';
import { isEmpty, type Json, type Scalar } from '../../schema/json.ts';
import { msg } from '../../schema/messages.ts';
import type { Field, Input } from '../../schema/model.ts';
import { getDropdown } from '../../schema/view/value-view.ts';
import { readRows } from '../query/read.ts';
import type { Context } from '../runtime.ts';
import { type Draft, hasChanged, type WriteContext } from './draft.ts';
import { RefLookup } from './refs.ts';

/** Those of the values that the field's dropdown offers to the caller. */
export async function findOffered(
  context: Context,
  field: Field,
  values: Scalar[],
): Promise<Set<Json | undefined>> {
  const dropdown = getDropdown(context.catalog, field.dropdown ?? '');
  const { entity, where } = dropdown;
  const chosen = field.target ? entity.id : dropdown.value;
  // A dropdown without a value only suggests.
  if (!chosen || values.length === 0) return new Set(values);
  const rows = await readRows(dropdownContext(dropdown, context), {
    entity,
    where: allOf(where, { kind: 'in', path: [chosen], values: uniq(values) }),
    select: { chosen },
  });
  return new Set(map(rows, 'chosen'));
}

/** Adds a problem to each line that has picked what its dropdown does not offer. A stored choice that stays passes. */
export async function checkLineChoices(
  context: WriteContext,
  inputs: Input[],
  drafts: Draft[],
): Promise<void> {
  for (const { field } of inputs.filter((input) => input.field.dropdown ?? input.field.target)) {
    const valueOf = ({ values }: Draft): Scalar => values[field.name] as Scalar;
    const picking = drafts.filter((draft) => hasChanged(draft, field) && !isEmpty(valueOf(draft)));
    // With `addMissing`, a ref may be given by name.
    const named = picking.filter((draft) => field.target && typeof valueOf(draft) === 'string');
    const picked = picking.filter((draft) => !field.target || typeof valueOf(draft) === 'number');
    const offered = await findOffered(context, field, picked.map(valueOf));
    for (const draft of picked.filter((each) => !offered.has(valueOf(each))))
      draft.problems.push({ field: field.name, message: msg('不存在，或不在您的可选范围内') });
    if (named.length === 0) continue;
    const names = await RefLookup.load(context, field);
    for (const draft of named) names.resolve(draft);
  }
}
