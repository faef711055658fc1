/**
 * Validates and saves the lines of a parent that has just been stored, so that their hooks and rules can read it. Each
 * step takes all lines at once.
 */
import { map } from 'lodash-es';
import { storedFields } from '../../schema/fields.ts';
import { msg } from '../../schema/messages.ts';
import { ALWAYS } from '../../schema/model.ts';
import type { LinesDraft } from '../write-types.ts';
import { checkDependentChoices } from './dependent-choices.ts';
import { type Draft, isValidDraft, throwIfProblems, type WriteContext } from './draft.ts';
import { findDuplicates } from './duplicates.ts';
import { visibleInputs } from './form.ts';
import { checkLineChoices } from './line-choices.ts';
import { collectFromLines, lineContext } from './line-drafts.ts';
import type { LogSubject } from './log-entries.ts';
import { addMissingRows } from './missing-rows.ts';
import { removeLines } from './remove.ts';
import { saveAndLog } from './save.ts';
import { checkOwnUnitInputs } from './validate-form.ts';
import { applySaveRules, findOutOfScope } from './validate.ts';

async function checkDuplicateLines(
  context: WriteContext,
  { drafts, changed, removed }: LinesDraft,
): Promise<void> {
  const { entity } = context;
  // Lines may swap their keys, unless a unique index would refuse that halfway through the statement.
  const maySwap = !storedFields(entity).some(({ unique }) => unique);
  const vacated = map([...removed, ...(maySwap ? changed.flatMap(({ before }) => before ?? []) : [])], 'id');
  const ref = entity.owner?.ref.name;
  for (const [draft, problem] of await findDuplicates(context, drafts, new Set(vacated))) {
    // The ref to the parent has no cell, so the problem goes to the next field of the key.
    const field = problem.field === ref ? entity.identity?.fields[1]?.name : problem.field;
    draft.problems.push({ ...problem, field, isConflict: true });
  }
}

async function validateTable(parentContext: WriteContext, parent: Draft, lines: LinesDraft): Promise<void> {
  const context = lineContext(parentContext, lines.table.field);
  const inputs = visibleInputs(lines.table, context.caller);
  const valid = (): Draft[] => lines.changed.filter(isValidDraft);
  for (const { values } of lines.changed) values[context.entity.owner?.ref.name ?? ''] = parent.values.id;
  await checkLineChoices(context, inputs, valid());
  await applySaveRules(context, valid());
  if (!parentContext.action?.transition?.leavesScope)
    for (const draft of await findOutOfScope(context, ALWAYS, valid()))
      draft.problems.push({ message: msg('这一行不在您的权限范围内') });
  checkOwnUnitInputs(context, inputs, valid());
  await checkDependentChoices(context, inputs, valid());
  await checkDuplicateLines(context, { ...lines, drafts: lines.drafts.filter(isValidDraft) });
}

/** Throws the problems of all the parents' lines, and passes their warnings on to the parents. */
export async function validateLines(context: WriteContext, parents: Draft[]): Promise<void> {
  for (const parent of parents) {
    const tables = parent.lines ?? [];
    for (const lines of tables) await validateTable(context, parent, lines);
    const problems = tables.flatMap((lines) => collectFromLines(lines, 'problems'));
    throwIfProblems(
      context,
      problems.every(({ isConflict }) => isConflict) ? 'conflict' : 'invalid',
      problems,
    );
    parent.warnings.push(...tables.flatMap((lines) => collectFromLines(lines, 'warnings')));
  }
}

/** Removes, changes and adds the lines that `validateLines` has passed. */
export async function saveLines(
  parentContext: WriteContext,
  parents: Draft[],
  subject: LogSubject,
): Promise<void> {
  for (const { table, changed, removed } of parents.flatMap(({ lines = [] }) => lines)) {
    const context = lineContext(parentContext, table.field);
    await removeLines(context, removed, subject);
    if (changed.length === 0) continue;
    await addMissingRows(context, changed);
    await saveAndLog(context, changed, subject);
  }
}
