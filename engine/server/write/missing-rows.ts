/** Checks and adds the new rows that refs with `addMissing` name. Until it is added, such a row has a negative id. */
import { groupBy, map, pick } from 'lodash-es';
import { storedFields, targetOf } from '../../schema/fields.ts';
import type { Field } from '../../schema/model.ts';
import { checkPatterns, checkRules } from './declared-checks.ts';
import { defaultsOf } from './defaults.ts';
import { withDeferredRules } from './deferred-rules.ts';
import {
  createDraft,
  type Draft,
  type FieldProblem,
  formatProblem,
  throwIfProblems,
  type WriteContext,
} from './draft.ts';
import { logWrittenRows } from './log-entries.ts';
import { assignNumbers } from './sequences.ts';
import { insertRows, stampsOf } from './statements.ts';

interface MissingRow extends Draft {
  namedBy: Draft[];
}

const addingRefsOf = ({ entity }: WriteContext): Field[] =>
  storedFields(entity).filter(({ addMissing }) => addMissing);

/** The rows that the drafts name in this ref, each checked against the patterns and rules of its own entity. */
async function draftMissingRows(context: WriteContext, field: Field, drafts: Draft[]): Promise<MissingRow[]> {
  const { name, addMissing: { set, copy = [] } = {} } = field;
  const entity = targetOf(field);
  const pending = drafts.filter(({ values }) => Number(values[name]) < 0);
  if (pending.length === 0) return [];
  const base = { ...defaultsOf(entity, context), ...stampsOf(entity, context, 'create'), ...set };
  const rows = Object.values(groupBy(pending, ({ values }) => values[name])).map((namedBy) => {
    const { values, typedNames } = namedBy[0] as Draft;
    return {
      ...createDraft({ ...base, ...pick(values, copy), [entity.label.name]: typedNames?.[name] }),
      namedBy,
    };
  });
  checkPatterns({ ...context, entity }, rows);
  await checkRules({ ...context, entity }, rows);
  return rows;
}

/** The new row has no inputs of its own, so its problems are shown at the ref. */
function atRef(field: Field, problems: FieldProblem[]): FieldProblem[] {
  return problems.map((problem) => ({
    ...problem,
    field: field.name,
    message: formatProblem(problem, targetOf(field)),
  }));
}

/** Gives each draft the problems and warnings of the rows that it would add. */
export async function checkMissingRows(context: WriteContext, drafts: Draft[]): Promise<void> {
  for (const field of addingRefsOf(context))
    for (const { namedBy, problems, warnings } of await draftMissingRows(context, field, drafts))
      for (const draft of namedBy) {
        draft.problems.push(...atRef(field, problems));
        draft.warnings.push(...atRef(field, warnings));
      }
}

/** Adds a row for each negative id that the drafts have in a ref with `addMissing`, and points the drafts at it. */
export async function addMissingRows(context: WriteContext, drafts: Draft[]): Promise<void> {
  for (const field of addingRefsOf(context)) {
    const rows = await draftMissingRows(context, field, drafts);
    if (rows.length === 0) continue;
    // A plugin may call this without having applied the save rules.
    throwIfProblems(
      context,
      'invalid',
      rows.flatMap(({ problems }) => atRef(field, problems)),
    );
    const entity = targetOf(field);
    await withDeferredRules({ ...context, entity }, rows, async (adding) => {
      await assignNumbers(adding, entity, map(rows, 'values'));
      const ids = await insertRows(adding.db, entity, map(rows, 'values'));
      const written = rows.map(({ values }, index) => ({
        row: { ...values, id: ids[index] ?? 0 },
        after: values,
      }));
      await logWrittenRows(adding, written, {
        action: 'addMissing',
        pageTitle: entity.title,
        auditAction: '新增',
      });
      for (const [index, { values, namedBy }] of rows.entries()) {
        values.id = ids[index];
        for (const draft of namedBy) draft.values[field.name] = values.id;
      }
    });
  }
}
