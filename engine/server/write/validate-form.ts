/** Validates the drafts that a form has submitted. */
import { every, uniqBy } from 'lodash-es';
import { ALWAYS, type Input, type WriteEndpoint } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';
import { applySaveRules, findOutOfScope, rejectMaskedValues } from './validate.ts';
import { checkCarriedRows, rejectCarriedMasks } from './carried-row.ts';
import { checkDependentChoices } from './dependent-choices.ts';
import {
  type Draft,
  hasChanged,
  isValidDraft,
  type FieldProblem,
  formatProblem,
  type WriteContext,
} from './draft.ts';
import { ownUnitValue } from './form.ts';
import { checkChosenRefs } from './offered-refs.ts';
import { addMissingRows, assertRefInScope, assertInDropdown, RefLookup } from './refs.ts';
import { findDuplicates } from './duplicates.ts';

export function throwIfProblems(
  { entity, t }: WriteContext,
  code: RequestError['code'],
  problems: FieldProblem[],
): void {
  if (problems.length === 0) return;
  const distinct = uniqBy(problems, (problem) => t(formatProblem(problem, entity)));
  const message = distinct.map((problem) => t(formatProblem(problem, entity))).join(t('；'));
  const details = distinct.map(({ field, message: text }) => ({ field, Message: t(text) }));
  throw new RequestError(code, msg('{message}', { message }), { problems: details });
}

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
function checkOwnUnitInputs(context: WriteContext, inputs: Input[], drafts: Draft[]): void {
  for (const { field } of inputs.filter((input) => input.field.own?.[context.caller.kind] === 'locked')) {
    const own = ownUnitValue(field, context);
    const isOtherUnit = (draft: Draft): boolean =>
      hasChanged(draft, field) && draft.values[field.name] !== own;
    if (own !== undefined && drafts.some(isOtherUnit))
      throw new RequestError('forbidden', msg('{title}只能是本单位', { title: msg(field.title) }));
  }
}

/**
 * Runs every check on new or changed rows, and throws at the first step that fails. Afterwards the drafts are ready to
 * save.
 */
export async function validateFormDrafts(
  context: WriteContext,
  writer: WriteEndpoint,
  inputs: Input[],
  drafts: Draft[],
): Promise<void> {
  const { page, action } = writer;
  rejectMaskedValues(context, drafts);
  rejectCarriedMasks(writer, drafts.filter(isValidDraft));
  await resolveRefs(context, inputs, drafts);
  // This check runs before the save rules change the inputs. Its result is reported after theirs, which is more
  // specific.
  const carriedProblems = await checkCarriedRows(context, writer, drafts.filter(isValidDraft));
  const refProblems = await checkChosenRefs(context, writer, inputs, drafts.filter(isValidDraft));
  const isFormValid = drafts.every(isValidDraft);
  await applySaveRules(context, drafts);
  const problems = drafts.flatMap((draft) => draft.problems);
  // A transition's form has few inputs. If they are valid, a rule's objection is about the stored rows, so it is a
  // conflict.
  throwIfProblems(
    context,
    (action.transition && isFormValid) || every(problems, 'isConflict') ? 'conflict' : 'invalid',
    problems,
  );
  // An action that sets values, such as an approval, may move its rows off the page.
  const mayLeave =
    action.kind === 'update' ? Object.keys(action.set).length > 0 : action.entity !== page.list.entity;
  const pageCondition = action.kind === 'update' ? page.list.where : page.insertableWhere;
  const mustStayInScope = action.transition?.leavesScope ? [] : drafts;
  if ((await findOutOfScope(context, mayLeave ? ALWAYS : pageCondition, mustStayInScope)).length > 0) {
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
    action.each
      ? {
          ...problem,
          message: msg('{title}：{message}', {
            title: String(values[action.each.field.name]),
            message: problem.message,
          }),
        }
      : problem,
  );
  throwIfProblems(context, 'conflict', duplicates);
  await addMissingRows(context, drafts);
}
