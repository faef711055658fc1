import { sql } from 'kysely';
import { pick, uniqBy } from 'lodash-es';
import { dayOf } from '../../schema/calendar.ts';
import type { Row, Scalar, Values } from '../../schema/json.ts';
import type { Entity, Field } from '../../schema/model.ts';
import { type Message, msg } from '../../schema/messages.ts';
import { runInTransaction } from '../audit-log.ts';
import { type Fragment, acquireAdvisoryLock } from '../database/database.ts';
import { catalogFor, type Context, isSharded } from '../runtime.ts';
import type { FieldProblem, Draft, WriteContext } from '../write-types.ts';
import { RequestError } from '../errors.ts';

export type { FieldProblem, Draft, WriteContext } from '../write-types.ts';

/** A draft of a new row or, with `before`, of a change to a stored one. */
export function createDraft(values: Values, before?: Row): Draft {
  return { values, before, problems: [], warnings: [] };
}

export const isValidDraft = (draft: Draft): boolean => draft.problems.length === 0;

export function hasChanged({ values, before }: Draft, field: Pick<Field, 'name'>): boolean {
  return !before || JSON.stringify(values[field.name] ?? null) !== JSON.stringify(before[field.name] ?? null);
}

/** Prefixes the message with the title of its field. */
export function formatProblem({ field, message }: FieldProblem, entity: Entity): Message {
  const title = field && entity.fields.get(field)?.title;
  return title ? msg('{title}：{message}', { title: msg(title), message }) : message;
}

/**
 * Runs a write as one transaction. Writes to an entity with unique keys are serialized by an advisory lock. No index
 * can enforce an identity, so two concurrent writes could each miss the other's row.
 */
export function inWriteTransaction<T>(
  context: Context,
  entity: Entity,
  work: (transaction: WriteContext) => Promise<T>,
): Promise<T> {
  if (context.hook?.isReadOnly)
    throw new Error('A beforeSave hook cannot write, since its row may never be saved. Write in afterSave.');
  return runInTransaction(context, async ({ db }) => {
    if (entity.identity || [...entity.fields.values()].some(({ unique }) => unique)) {
      await acquireAdvisoryLock(db, entity.table);
    }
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

/** Throws the problems, if there are any, as one error that lists them by field. */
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
