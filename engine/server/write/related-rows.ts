/** Lets rules and effects read and change the rows of another entity, in the transaction of the current write. */
import { sql } from 'kysely';
import { map, uniq } from 'lodash-es';
import { getOrThrow } from '../../schema/fields.ts';
import { isEmpty, type Row, type Values } from '../../schema/json.ts';
import { msg } from '../../schema/messages.ts';
import { queryRows, acquireAdvisoryLock } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../runtime.ts';
import { typedParameter, comparable, comparableOperand } from '../query/comparison.ts';
import { applySaveRules } from './validate.ts';
import {
  createDraft,
  type Draft,
  formatProblem,
  isValidDraft,
  lockingClause,
  throwIfProblems,
  type WriteContext,
} from './draft.ts';
import { saveAndLog } from './save.ts';
import { defaultsOf, insertRows, stampsOf, decodeStoredRow } from './statements.ts';
import { findDuplicates } from './duplicates.ts';

/**
 * Returns a context for writing to another entity in the same transaction. The log shows `auditAction` as the action.
 */
export function switchEntity(
  context: WriteContext,
  name: string,
  auditAction: string | undefined,
): WriteContext {
  return { ...context, entity: getOrThrow(context.catalog.entities, name), action: undefined, auditAction };
}

/** The rows that have one of these values, retired or not, unmasked and whatever the caller's scope. */
export async function findUnscoped(
  context: Context,
  name: string,
  fieldName: string,
  values: unknown[],
  { isLocking = false } = {},
): Promise<Row[]> {
  const entity = getOrThrow(context.catalog.entities, name);
  const field = getOrThrow(entity.fields, fieldName);
  const wanted = uniq(values.map((value) => comparableOperand(value, field))).filter(
    (value) => !isEmpty(value),
  );
  if (wanted.length === 0) return [];
  const rows = await queryRows(
    context.db,
    sql`
    select * from ${sql.id(entity.table)} where ${comparable(sql.id(columnOf(field)), field)} = any (${typedParameter(wanted, field)}[])
    order by id ${isLocking ? await lockingClause(context, entity) : sql``}`,
  );
  return rows.map((raw) => decodeStoredRow(entity, raw));
}

/** Returns the stored rows by id. In a transaction it locks them, and takes the table's advisory lock first. */
export async function lockRows(context: Context, name: string, ids: unknown[]): Promise<Map<unknown, Row>> {
  const isLocking = context.db.isTransaction && ids.length > 0;
  if (isLocking) await acquireAdvisoryLock(context.db, getOrThrow(context.catalog.entities, name).table);
  return new Map((await findUnscoped(context, name, 'id', ids, { isLocking })).map((row) => [row.id, row]));
}

/** Validates the changes and returns them as drafts. Nothing is written. */
export async function validateUpdates(context: WriteContext, changes: Row[]): Promise<Draft[]> {
  const stored = await lockRows(context, context.entity.name, map(changes, 'id'));
  const drafts = changes.map((change) =>
    createDraft({ ...stored.get(change.id), ...change }, stored.get(change.id)),
  );
  await applySaveRules(context, drafts);
  for (const [draft, problem] of await findDuplicates(context, drafts.filter(isValidDraft)))
    draft.problems.push(problem);
  return drafts;
}

/**
 * Changes rows as an edit would: validated, logged, and followed by the entity's `afterSave`. A problem in any row
 * rejects all.
 */
export async function applyUpdates(context: WriteContext, changes: Row[]): Promise<void> {
  if (changes.length === 0) return;
  const { entity, auditAction } = context;
  const drafts = await validateUpdates(context, changes);
  throwIfProblems(
    context,
    'conflict',
    drafts.flatMap(({ values, problems }) =>
      problems.map((problem) => ({
        message: msg('{title}：{message}', {
          title: String(values[entity.label.name]),
          message: formatProblem(problem, entity),
        }),
      })),
    ),
  );
  await saveAndLog(context, drafts, { action: 'effect', place: entity.title, deed: auditAction });
}

/** Inserts rows with the entity's defaults and stamps. They are neither validated nor logged. */
export function insertUnchecked(context: Context, name: string, rows: Values[]): Promise<number[]> {
  const entity = getOrThrow(context.catalog.entities, name);
  const base = { ...defaultsOf(entity), ...stampsOf(entity, context, 'create') };
  return insertRows(
    context.db,
    entity,
    rows.map((row) => ({ ...base, ...row })),
  );
}
