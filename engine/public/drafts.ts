/**
 * The steps of a write, for save rules and effects. They work on a whole batch of drafts at once, so an import of
 * 100,000 rows needs only a few statements. A hook is simpler, and is enough for most entities.
 *
 * @example
 * const loanRule: SaveRule = eachDraft((draft) => {
 *   if (changesAny(draft, 'days') && Number(draft.values.days) > 30)
 *     draft.problems.push({ field: 'days', message: msg('At most 30') });
 * });
 */

// A draft, and what it changes.
export {
  type Draft,
  type FieldProblem,
  type WriteContext,
  isValidDraft,
  changesAny,
  changedValues,
  entersState,
} from '../server/write/draft.ts';
export { eachDraft } from '../server/plugin.ts';

// Checking values.
export { checkNotInFuture, throwIfProblems } from '../server/write/draft.ts';
export { validationMessage, formSchema } from '../schema/field-types/form-schema.ts';
export { rejectMaskedValues } from '../server/write/validate.ts';
export { looksMasked } from '../schema/masks.ts';
export { findStoredDuplicates } from '../server/write/duplicates.ts';
export { createValidator } from '../server/write/input-values.ts';
export { splitCodes } from '../server/write/submission.ts';

// Changing another entity's rows as part of a write.
export { switchEntity, validateUpdates, applyUpdates } from '../server/write/related-rows.ts';
export { addMissingRows } from '../server/write/missing-rows.ts';

// Putting a write together from its steps.
export { inWriteTransaction, createDraft } from '../server/write/draft.ts';
export { draftFromForm } from '../server/write/form-draft.ts';
export { applySaveRules } from '../server/write/validate.ts';
export { saveAndLog } from '../server/write/save.ts';
export { logWrittenRows, createValueFormatter } from '../server/write/log-entries.ts';
