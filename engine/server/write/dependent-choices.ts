/** `dependsOn` filters a dropdown in the browser. This file enforces the same filter on API calls and imports. */
import { groupBy, map, pick, uniq } from 'lodash-es';
import { dropdownContext } from '../../schema/access.ts';
import { allOf } from '../../schema/conditions.ts';
import { getOrThrow } from '../../schema/fields.ts';
import { isEmpty, type Scalar } from '../../schema/json.ts';
import type { Catalog, Condition, Entity, Input } from '../../schema/model.ts';
import { type Message, msg } from '../../schema/messages.ts';
import { getDropdown } from '../../schema/view/value-view.ts';
import { filterConditions } from '../query/list-query.ts';
import { Params } from '../params.ts';
import { readRows } from '../query/read.ts';
import { type Draft, isValidDraft, changesAny, type WriteContext } from './draft.ts';

/** Checks drafts that have the same values in the inputs that this input depends on. */
async function checkGroup(
  context: WriteContext,
  { field, dependsOn = [] }: Input,
  drafts: Draft[],
): Promise<void> {
  const dropdown = getDropdown(context.catalog, field.dropdown ?? '');
  const chosen = field.target ? dropdown.entity.id : dropdown.value;
  if (!chosen) return;
  const given = pick(drafts[0]?.values, dependsOn);
  const titlesOf = (names: string[]): Message[] =>
    names.map((name) => msg(getOrThrow(context.entity.fields, name).title));
  const missing = field.target ? dependsOn.filter((name) => isEmpty(given[name])) : [];
  const values = uniq(drafts.map((draft) => draft.values[field.name] as Scalar));
  const isChosen: Condition = { kind: 'in', path: [chosen], values };
  const where = allOf(isChosen, ...filterConditions(dropdown.filters, new Params(given), context));
  const rows = await readRows(dropdownContext(dropdown, context), {
    entity: dropdown.entity,
    where,
    select: { chosen },
  });
  const offered = new Set(missing.length > 0 ? [] : map(rows, 'chosen'));
  const message =
    missing.length > 0
      ? msg('请先填写{titles}', { titles: titlesOf(missing) })
      : msg('与所填的{titles}不符，请重新选择', { titles: titlesOf(dependsOn) });
  for (const draft of drafts)
    if (!offered.has(draft.values[field.name])) draft.problems.push({ field: field.name, message });
}

/** Adds a problem to each draft with a choice that its dropdown would not have offered. Unchanged values pass. */
export async function checkDependentChoices(
  context: WriteContext,
  inputs: Input[],
  drafts: Draft[],
): Promise<void> {
  for (const input of inputs) {
    const { field, dependsOn } = input;
    if (!field.dropdown || !dependsOn?.length) continue;
    const changed = drafts.filter(
      (draft) =>
        isValidDraft(draft) &&
        !isEmpty(draft.values[field.name]) &&
        // A row that `addMissing` is about to add has a negative id.
        !(field.addMissing && Number(draft.values[field.name]) < 0) &&
        changesAny(draft, field.name, ...dependsOn),
    );
    const groups = groupBy(changed, ({ values }) => JSON.stringify(dependsOn.map((name) => values[name])));
    for (const group of Object.values(groups)) await checkGroup(context, input, group);
  }
}

/** The inputs of the create forms on the pages that import this entity. */
export function createInputsForImport({ pages }: Catalog, entity: Entity): Input[] {
  const actions = [...pages.values()]
    .filter((page) => page.list.entity === entity && page.actions.some(({ kind }) => kind === 'import'))
    .flatMap((page) => page.actions);
  return uniq(
    actions.flatMap((action) => (action.kind === 'create' && action.entity === entity ? action.inputs : [])),
  );
}
