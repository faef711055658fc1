import { sql } from 'kysely';
import { pick } from 'lodash-es';
import { dayOf } from '../../schema/calendar.ts';
import type { Row, Scalar, Values } from '../../schema/json.ts';
import type { Action, Entity, Field, WriteAction } from '../../schema/model.ts';
import { type Message, msg } from '../../schema/messages.ts';
import { runInTransaction } from '../audit-log.ts';
import { type Fragment, acquireAdvisoryLock } from '../database/database.ts';
import { catalogFor, type Context, isSharded } from '../runtime.ts';

export interface FieldProblem {
  /** The name of the field that it is about. */
  field?: string;
  message: Message;
  /** Nothing is wrong with what was typed: the state of some row is in the way. */
  isConflict?: boolean;
}

/** A row on its way to the table. */
export interface Draft {
  /** Every stored field, as it will be. */
  values: Values;
  /** The row as it is stored now, in an update. */
  before?: Row;
  /** By ref: the name that was given for it, where `addMissing` lets that be a new one. */
  typedNames?: Record<string, string>;
  /** Any of these refuses the row. */
  problems: FieldProblem[];
  /** The user is told of these, and the row is stored. */
  warnings: FieldProblem[];
}

/** A context inside the transaction that writes to an entity. */
export interface WriteContext extends Context {
  entity: Entity;
  /** The action that writes; absent in an import. */
  action?: Action & WriteAction;
  /** What the write is called, where it follows from a write to another entity. */
  auditAction?: string;
}

export function createDraft(values: Values, before?: Row): Draft {
  return { values, before, problems: [], warnings: [] };
}

export const isValidDraft = (draft: Draft): boolean => draft.problems.length === 0;

export function hasChanged({ values, before }: Draft, field: Pick<Field, 'name'>): boolean {
  return !before || JSON.stringify(values[field.name] ?? null) !== JSON.stringify(before[field.name] ?? null);
}

/** A remark with its field's title before it. */
export function formatProblem({ field, message }: FieldProblem, entity: Entity): Message {
  const title = field && entity.fields.get(field)?.title;
  return title ? msg('{title}：{message}', { title: msg(title), message }) : message;
}

/**
 * Runs a write as one transaction. Writes to an entity with keys take turns, because an identity is data
 * that no index can enforce: two at once could each find the other's row absent.
 */
export function inWriteTransaction<T>(
  context: Context,
  entity: Entity,
  work: (writing: WriteContext) => Promise<T>,
): Promise<T> {
  return runInTransaction(context, async ({ db }) => {
    if (entity.identity || [...entity.fields.values()].some(({ unique }) => unique)) {
      await acquireAdvisoryLock(db, entity.table);
    }
    if (!entity.store) return work({ ...context, db, entity });
    // A store reads the configuration in memory, so its writers take turns, and each starts from the last one's.
    await sql`select from revision for update`.execute(db);
    await context.runtime.configuration.refresh(db);
    return work({ ...context, db, entity, catalog: catalogFor(context.runtime, context.caller.region) });
  });
}

/** What makes a SELECT hold its rows. A cluster cannot lock rows across shards, so there the entity's turn does it. */
export async function lockingClause(context: Context, entity: Entity): Promise<Fragment> {
  if (!isSharded(entity, context)) return sql`for no key update`;
  if (context.db.isTransaction) await acquireAdvisoryLock(context.db, entity.table);
  return sql``;
}

export function changesAny(draft: Draft, ...names: string[]): boolean {
  return names.some((name) => hasChanged(draft, { name }));
}

/** Those of these fields that the draft changes. */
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

/** For a day on which something has happened. */
export function checkNotInFuture({ now }: Context, values: Values, field: string): FieldProblem | undefined {
  return String(values[field] ?? '') > dayOf(now) ? { field, message: msg('不能晚于今天') } : undefined;
}
