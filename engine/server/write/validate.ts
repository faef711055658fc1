/** The checks that every row passes, whether it comes from a form or from a spreadsheet. */
import { sql } from 'kysely';
import { filter, groupBy } from 'lodash-es';
import { scopeOf } from '../../schema/access.ts';
import { allOf, conjunctsOf } from '../../schema/conditions.ts';
import { getOrThrow, storedFields } from '../../schema/fields.ts';
import { validationMessage } from '../../schema/field-types/form-schema.ts';
import { isEmpty } from '../../schema/json.ts';
import { looksMasked, MASKED_TEXT, mayHoldMask } from '../../schema/masks.ts';
import { msg } from '../../schema/messages.ts';
import type { Condition, Field } from '../../schema/model.ts';
import { queryRows } from '../database/database.ts';
import { type Draft, hasChanged, isValidDraft, changesAny, type WriteContext } from './draft.ts';
import { rowSet } from '../database/row-set.ts';
import { checkPatterns, checkRules } from './declared-checks.ts';
import { checkMissingRows } from './missing-rows.ts';
import { runBeforeSaveHooks } from './run-hooks.ts';
import { clausesOf } from '../query/query.ts';
import { columnsRead } from '../query/tree/columns-read.ts';

function runValueChecks({ entity, runtime, catalog }: WriteContext, drafts: Draft[]): void {
  for (const { name: field, check } of filter(storedFields(entity), 'check')) {
    for (const draft of drafts.filter((each) => each.values[field] && changesAny(each, field))) {
      const { value, problem, warning } = getOrThrow(runtime.registry.checks, check ?? '')(
        String(draft.values[field]),
        catalog,
      );
      draft.values[field] = value;
      if (problem) draft.problems.push({ field, message: problem });
      if (warning) draft.warnings.push({ field, message: warning });
    }
  }
}

/**
 * Rejects masked text, such as 138****0000. By default only changed fields are checked, so that a stored row that
 * contains a mask can still be edited.
 */
export function rejectMaskedValues(
  { entity }: WriteContext,
  drafts: Draft[],
  { alsoUnchanged = false } = {},
): void {
  for (const field of storedFields(entity).filter((each) => mayHoldMask(each, entity)))
    for (const draft of drafts)
      if (looksMasked(draft.values[field.name], field, entity) && (alsoUnchanged || hasChanged(draft, field)))
        draft.problems.push({ field: field.name, message: MASKED_TEXT });
}

/** A row that is moved below itself would drop out of its tree, together with all the rows below it. */
async function rejectParentCycles(context: WriteContext, drafts: Draft[]): Promise<void> {
  const { parent, table } = context.entity;
  if (!table || parent?.origin.kind !== 'column') return;
  for (const draft of drafts) {
    if (!draft.before || !draft.values[parent.name] || !hasChanged(draft, parent)) continue;
    const isBelow: Condition = { kind: 'under', path: [parent], values: [draft.before.id] };
    if ((await findNotMatching(context, isBelow, [draft])).length === 0)
      draft.problems.push({ field: parent.name, message: msg('不能是它自己或它的下级') });
  }
}

/**
 * Runs the `beforeSave` hooks, the value checks and the entity's rule, which may all fill in values. Hooks come first,
 * so that what they set is checked too. Afterwards every required field must have a value, except those in `pending`,
 * and the row must keep its patterns and `validate` rules, as must a row that it adds by `addMissing`.
 */
export async function applySaveRules(
  context: WriteContext,
  drafts: Draft[],
  pending: Field[] = [],
): Promise<void> {
  const { entity, runtime } = context;
  rejectMaskedValues(context, drafts.filter(isValidDraft));
  await runBeforeSaveHooks(context, drafts);
  runValueChecks(context, drafts.filter(isValidDraft));
  if (entity.onSave)
    await getOrThrow(runtime.registry.saveRules, entity.onSave)(drafts.filter(isValidDraft), context);
  await rejectParentCycles(context, drafts.filter(isValidDraft));
  const required = storedFields(entity).filter(
    (field) => field.required && !field.stamp && !pending.includes(field),
  );
  const completed = drafts.filter(isValidDraft);
  for (const { values, before, problems } of completed) {
    for (const { name, sequence } of required) {
      // A new row is numbered as it is saved.
      if (isEmpty(values[name]) && (before || !sequence))
        problems.push({ field: name, message: validationMessage('required') });
    }
  }
  checkPatterns(context, completed);
  await checkRules(context, completed);
  await checkMissingRows(context, completed);
}

/** The drafts that, once stored, would be outside the caller's scope or outside `where`. */
export function findOutOfScope<D extends Draft>(
  context: WriteContext,
  where: Condition,
  drafts: D[],
): Promise<D[]> {
  return findNotMatching(context, allOf(scopeOf(context.entity, context.caller), where), drafts);
}

/** The drafts that, once stored, would not meet the condition. */
export async function findNotMatching<D extends Draft>(
  context: WriteContext,
  condition: Condition,
  drafts: D[],
): Promise<D[]> {
  if (drafts.length === 0 || conjunctsOf(condition).length === 0) return [];
  const { source, where: test } = clausesOf({ entity: context.entity, where: condition }, context);
  const fields = [...columnsRead(context.entity, [condition]).keys()];
  // The rows of a file mostly agree in the few fields that the condition reads, so each combination is tested once.
  const groups = Object.values(
    groupBy(drafts, ({ values }) => JSON.stringify(fields.map(({ name }) => values[name]))),
  );
  const examples = rowSet(
    fields,
    groups.map(([draft]) => draft?.values ?? {}),
  );
  const failed = await queryRows<{ position: number }>(
    context.db,
    sql`
    select "@position" as position from ${source.from(examples)} where ${test} is not true`,
  );
  return failed.flatMap(({ position }) => groups[position - 1] ?? []);
}
