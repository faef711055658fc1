/** Lets rules and effects read and change the rows of another entity, in the transaction of the current write. */
import { sql } from 'kysely';
import { map, uniq } from 'lodash-es';
import { getOrThrow } from '../../schema/fields.ts';
import { isEmpty, type Row } from '../../schema/json.ts';
import { msg } from '../../schema/messages.ts';
import { queryRows, acquireAdvisoryLock } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../runtime.ts';
import { typedParameter, comparable, comparableOperand } from '../query/sql/comparison.ts';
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
import { decodeStoredRow } from './statements.ts';
import { findDuplicates } from './duplicates.ts';
import { type Unscoped, withoutScope } from '../../schema/access.ts';
import type { EntityName, EntityRow } from '../../schema/entity-rows.ts';

/**
 * Returns a context for writing to another entity in the same transaction. The log shows `auditAction` as the action.
 */
export function switchEntity(context: Context, name: string, auditAction: string | undefined): WriteContext {
  return { ...context, entity: getOrThrow(context.catalog.entities, name), action: undefined, auditAction };
}

/**
 * The rows whose field has one of these values, as they are stored: retired or not, and unmasked. It applies no scope,
 * so it takes only a context from `withoutScope`.
 *
 * @example
 * findStoredRows(withoutScope(context, 'a code is unique across branches'), 'book', 'code', codes)
 */
export async function findStoredRows<Name extends EntityName>(
  context: Unscoped<Context>,
  name: Name,
  fieldName: string,
  values: unknown[],
  { isLocking = false } = {},
): Promise<EntityRow<Name>[]> {
  if (!context.caller.unscopedReason) throw new Error('findStoredRows takes a context from withoutScope.');
  const entity = getOrThrow(context.catalog.entities, name);
  const field = getOrThrow(entity.fields, fieldName);
  const wanted = uniq(values.map((value) => comparableOperand(value, field))).filter(
    (value) => !isEmpty(value),
  );
  if (wanted.length === 0) return [];
  const rows = await queryRows(
    context.db,
    sql`
    select * from ${sql.table(entity.table)} where ${comparable(sql.id(columnOf(field)), field)} = any (${typedParameter(wanted, field)}[])
    order by id ${isLocking ? await lockingClause(context, entity) : sql``}`,
  );
  return rows.map((raw) => decodeStoredRow(entity, raw) as EntityRow<Name>);
}

/** Returns the stored rows by id. In a transaction it locks them, and takes the table's advisory lock first. */
export async function lockRows<Name extends EntityName>(
  context: Unscoped<Context>,
  name: Name,
  ids: unknown[],
): Promise<Map<unknown, EntityRow<Name>>> {
  const isLocking = context.db.isTransaction && ids.length > 0;
  if (isLocking) await acquireAdvisoryLock(context.db, getOrThrow(context.catalog.entities, name).table);
  const rows = await findStoredRows(context, name, 'id', ids, { isLocking });
  return new Map(rows.map((row) => [(row as Row).id, row]));
}

/** Adds to the drafts what the entity's rules and its duplicate check find. */
export async function validateDrafts(context: WriteContext, drafts: Draft[]): Promise<void> {
  await applySaveRules(context, drafts);
  for (const [draft, problem] of await findDuplicates(context, drafts.filter(isValidDraft)))
    draft.problems.push(problem);
}

/** Validates the changes and returns them as drafts. Nothing is written. */
export async function validateUpdates(context: WriteContext, changes: Row[]): Promise<Draft[]> {
  const stored = await lockRows(
    withoutScope(context, 'the change follows from a write that the caller may make'),
    context.entity.name,
    map(changes, 'id'),
  );
  const drafts = changes.map((change) =>
    createDraft({ ...stored.get(change.id), ...change }, stored.get(change.id)),
  );
  await validateDrafts(context, drafts);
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
  // The context may be that of a transition, whose automations must not run for these changes too.
  const subject = { action: 'effect', pageTitle: entity.title, auditAction };
  await saveAndLog({ ...context, action: undefined }, drafts, subject);
}
