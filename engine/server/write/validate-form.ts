/** Validates the drafts that a form has submitted. */
import { ALWAYS, type Condition, type Input, type WriteEndpoint } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';
import { applySaveRules, findOutOfScope, rejectMaskedValues } from './validate.ts';
import { checkCarriedRows, rejectCarriedMasks } from './carried-row.ts';
import { checkDependentChoices } from './dependent-choices.ts';
import { type Draft, hasChanged, isValidDraft, throwIfProblems, type WriteContext } from './draft.ts';
import { ownUnitValue } from './form.ts';
import { checkChosenRefs } from './offered-refs.ts';
import { checkParents } from './parents.ts';
import { addMissingRows } from './missing-rows.ts';
import { assertRefInScope, assertInDropdown, RefLookup } from './refs.ts';
import { findDuplicates } from './duplicates.ts';

/** Checks the ids and looks up the names that the form gives for refs. */
async function resolveRefs(context: WriteContext, inputs: Input[], drafts: Draft[]): Promise<void> {
  for (const { field } of inputs.filter((input) => input.field.target)) {
    const value = drafts.find((draft) => hasChanged(draft, field))?.values[field.name];
    if (typeof value === 'number') await assertRefInScope(context, field, value);
    if (typeof value !== 'string') continue;
    const names = await RefLookup.load(context, field);
    for (const draft of drafts) names.resolve(draft);
  }
}

/** An input that is locked to the caller's own unit takes no other unit, even one that the scope allows. */
export function checkOwnUnitInputs(context: WriteContext, inputs: Input[], drafts: Draft[]): void {
  for (const { field } of inputs.filter((input) => input.field.own?.[context.caller.kind] === 'locked')) {
    const own = ownUnitValue(field, context);
    const isOtherUnit = (draft: Draft): boolean =>
      hasChanged(draft, field) && draft.values[field.name] !== own;
    if (own !== undefined && drafts.some(isOtherUnit))
      throw new RequestError('forbidden', msg('{title}只能是本单位', { title: msg(field.title) }));
  }
}

/** The condition that a saved row must meet to be on the action's page. */
function pageConditionOf({ page, action }: WriteEndpoint): Condition {
  // An action that sets values, such as an approval, may move its rows off the page.
  if (action.kind === 'update') return Object.keys(action.set).length > 0 ? ALWAYS : page.list.where;
  return action.entity === page.list.entity ? page.insertableWhere : ALWAYS;
}

/**
 * Runs every check on new or changed rows, and throws at the first step that fails. Afterwards the drafts are ready to
 * save. There is no `writer` when a plugin writes a row without a page.
 */
export async function validateFormDrafts(
  context: WriteContext,
  writer: WriteEndpoint | undefined,
  inputs: Input[],
  drafts: Draft[],
): Promise<void> {
  const { transition, each } = writer?.action ?? {};
  rejectMaskedValues(context, drafts);
  if (writer) rejectCarriedMasks(writer, drafts.filter(isValidDraft));
  await resolveRefs(context, inputs, drafts);
  // This check runs before the save rules change the inputs. Its result is reported after theirs, which is more
  // specific.
  const carriedProblems = writer ? await checkCarriedRows(context, writer, drafts.filter(isValidDraft)) : [];
  const refProblems = await checkChosenRefs(context, writer, inputs, drafts.filter(isValidDraft));
  const isFormValid = drafts.every(isValidDraft);
  await applySaveRules(context, drafts);
  await checkParents(context, drafts.filter(isValidDraft));
  const problems = drafts.flatMap((draft) => draft.problems);
  // A transition's form has few inputs. If they are valid, a rule's objection is about the stored rows, so it is a
  // conflict.
  const isConflict = problems.every((problem) => problem.isConflict ?? (transition && isFormValid));
  throwIfProblems(context, isConflict ? 'conflict' : 'invalid', problems);
  const mustStayInScope = transition?.leavesScope ? [] : drafts;
  if (
    (await findOutOfScope(context, writer ? pageConditionOf(writer) : ALWAYS, mustStayInScope)).length > 0
  ) {
    throw new RequestError('forbidden', msg('这样填写的记录不属于本页面，或不在您的权限范围内'));
  }
  for (const input of inputs.filter(({ field }) => field.dropdown && !field.target)) {
    const changed = drafts.find((draft) => hasChanged(draft, input.field));
    if (changed) await assertInDropdown(context, input, changed.values);
  }
  throwIfProblems(context, 'conflict', carriedProblems);
  checkOwnUnitInputs(context, inputs, drafts);
  throwIfProblems(context, 'invalid', refProblems);
  await checkDependentChoices(context, inputs, drafts);
  throwIfProblems(
    context,
    'invalid',
    drafts.flatMap((draft) => draft.problems),
  );
  const duplicates = [...(await findDuplicates(context, drafts))].map(([{ values }, problem]) =>
    each
      ? {
          ...problem,
          message: msg('{title}：{message}', {
            title: String(values[each.field.name]),
            message: problem.message,
          }),
        }
      : problem,
  );
  throwIfProblems(context, 'conflict', duplicates);
  await addMissingRows(context, drafts);
}
