import { sql } from 'kysely';
import { pick, uniqBy } from 'lodash-es';
import { dayOf } from '../../schema/calendar.ts';
import { targetOf } from '../../schema/fields.ts';
import type { Row, Scalar, Values } from '../../schema/json.ts';
import { ownedFields, parseCellAddress } from '../../schema/lines.ts';
import type { Entity, Field } from '../../schema/model.ts';
import { type Message, msg } from '../../schema/messages.ts';
import { runInTransaction } from '../audit-log.ts';
import { type Fragment, acquireAdvisoryLock } from '../database/database.ts';
import { catalogFor, type Context, isSharded } from '../runtime.ts';
import type { FieldProblem, Draft, LinesDraft, WriteContext } from '../write-types.ts';
import { RequestError } from '../errors.ts';

export type { FieldProblem, Draft, WriteContext } from '../write-types.ts';

/** A draft of a new row or, with `before`, of a change to a stored one. */
export function createDraft(values: Values, before?: Row): Draft {
  return { values, before, problems: [], warnings: [] };
}

export const isValidDraft = (draft: Draft): boolean => draft.problems.length === 0;

/** The tables in which the draft adds, changes or removes a line. */
export function changedTables({ lines = [] }: Draft): LinesDraft[] {
  return lines.filter(({ changed, removed }) => changed.length + removed.length > 0);
}

export function hasChanged(draft: Draft, field: Pick<Field, 'name'>): boolean {
  const { values, before } = draft;
  if (draft.lines && changedTables(draft).some(({ table }) => table.field.name === field.name)) return true;
  return !before || JSON.stringify(values[field.name] ?? null) !== JSON.stringify(before[field.name] ?? null);
}

/** Prefixes the message with the title of its field, and in a table with the number of its line. */
export function formatProblem({ field, message }: FieldProblem, entity: Entity): Message {
  const cell = parseCellAddress(field);
  const many = cell && entity.fields.get(cell.table);
  if (many?.target && cell)
    return msg('{title}第 {number} 行，{message}', {
      title: msg(many.title),
      number: cell.index + 1,
      message: formatProblem({ field: cell.column, message }, many.target),
    });
  const title = field && entity.fields.get(field)?.title;
  return title ? msg('{title}：{message}', { title: msg(title), message }) : message;
}

/**
 * Runs a write as one transaction. Writes to an entity with unique keys are serialized by an advisory lock. No index
 * can enforce an identity, so two concurrent writes could each miss the other's row. An automation that changes rows
 * takes that lock too, and taking it after a row's lock could deadlock.
 */
export function inWriteTransaction<T>(
  context: Context,
  entity: Entity,
  work: (transaction: WriteContext) => Promise<T>,
): Promise<T> {
  if (context.hook?.isReadOnly)
    throw new Error('A beforeSave hook cannot write, since its row may never be saved. Write in afterSave.');
  return runInTransaction(context, async ({ db }) => {
    // The locks of the lines' tables come before any row lock, as they do when a line is written on its own.
    for (const { identity, fields, table, automations } of [entity, ...ownedFields(entity).map(targetOf)])
      if (
        identity ||
        [...fields.values()].some(({ unique }) => unique) ||
        automations.some(({ updates }) => updates.length > 0)
      )
        await acquireAdvisoryLock(db, table);
    if (!entity.store) return work({ ...context, db, entity });
    // A store reads the configuration in memory, so its writes are serialized and each reloads the configuration first.
    await sql`select from qiping.revision for update`.execute(db);
    await context.runtime.configuration.refresh(db);
    return work({ ...context, db, entity, catalog: catalogFor(context.runtime, context.caller.region) });
  });
}

/**
 * The clause that makes a SELECT lock its rows. A cluster cannot lock rows across shards, so there the table's advisory
 * lock is taken instead.
 */
export async function lockingClause(context: Context, entity: Entity): Promise<Fragment> {
  if (!isSharded(entity, context)) return sql`for no key update`;
  if (context.db.isTransaction) await acquireAdvisoryLock(context.db, entity.table);
  return sql``;
}

/** Whether the draft changes one of these fields. In a new row, all count as changed. */
export function changesAny(draft: Draft, ...names: string[]): boolean {
  return names.some((name) => hasChanged(draft, { name }));
}

/** Returns the new values of those named fields that the draft changes. */
export function changedValues(draft: Draft, ...names: string[]): Values {
  return pick(
    draft.values,
    names.filter((name) => hasChanged(draft, { name })),
  );
}

/** Whether the draft's `state` is one of these, and was not before. */
export function entersState(draft: Draft, ...states: Scalar[]): boolean {
  return changesAny(draft, 'state') && states.includes(draft.values.state as Scalar);
}

/** Returns a problem if the field, which records a past event, is later than today. */
export function checkNotInFuture({ now }: Context, values: Values, field: string): FieldProblem | undefined {
  const day = String(values[field] ?? '').slice(0, 10);
  return day > dayOf(now) ? { field, message: msg('不能晚于今天') } : undefined;
}

/** A table may have thousands of problems. The reply's `problems` has them all. */
const MAX_PROBLEMS_IN_MESSAGE = 20;

/** Throws the problems, if there are any, as one error that lists them by field. */
export function throwIfProblems(
  { entity, t }: WriteContext,
  code: RequestError['code'],
  problems: FieldProblem[],
): void {
  if (problems.length === 0) return;
  const distinct = uniqBy(problems, (problem) => t(formatProblem(problem, entity)));
  const texts = distinct
    .slice(0, MAX_PROBLEMS_IN_MESSAGE)
    .map((problem) => t(formatProblem(problem, entity)));
  if (distinct.length > texts.length)
    texts.push(t('另有 {count} 条未列出', { count: distinct.length - texts.length }));
  const message = texts.join(t('；'));
  const details = distinct.map(({ field, message: text }) => ({ field, Message: t(text) }));
  throw new RequestError(code, msg('{message}', { message }), { problems: details });
}
