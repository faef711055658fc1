/**
 * A rule that reads a many, such as one about an order's lines, may be broken halfway through a write and hold again at
 * its end. So the rows that a transaction touches are noted, and judged just before it commits.
 */
import { filter, sortBy, uniq } from 'lodash-es';
import type { Entity, Field, ValidationRule } from '../../schema/model.ts';
import { runInTransaction } from '../audit-log.ts';
import { type CommitChecks, commitChecksOf } from '../before-commit.ts';
import { acquireAdvisoryLock } from '../database/database.ts';
import { nameRow, refuseAutomation } from './automation-refusals.ts';
import { type Breaches, findStoredBreaches, newlyBroken, problemOf } from './breaches.ts';
import { type Draft, type FieldProblem, throwIfProblems, type WriteContext } from './draft.ts';
import { collectFromLines } from './line-drafts.ts';

/** An entity whose deferred rules a write can break, with the written row's field that holds the id of the row to judge. */
interface Judged {
  entity: Entity;
  by: Field;
}

/** A row to judge, with what it broke before the transaction touched it, and the write that touched it first. */
interface WatchedRow {
  before?: Breaches;
  context: WriteContext;
  draft: Draft;
  by: Field;
}

type WatchedRows = Map<Entity, Map<number, WatchedRow>>;

const watchedByTransaction = new WeakMap<CommitChecks, WatchedRows>();

const deferredRules = ({ validations }: Entity): ValidationRule[] => filter(validations, 'isDeferred');

/** The entity itself, and the entity that owns its rows as lines. */
function judgedAfter(entity: Entity): Judged[] {
  const { id, owner } = entity;
  return [{ entity, by: id }, ...(owner ? [{ entity: owner.entity, by: owner.ref }] : [])].filter(
    (each) => deferredRules(each.entity).length > 0,
  );
}

export const hasDeferredRules = (entity: Entity): boolean => judgedAfter(entity).length > 0;

/** A line that moves to another parent affects both. */
function idsOf({ values, before }: Draft, { name }: Field): number[] {
  return uniq([values[name], before?.[name]]).filter((id) => typeof id === 'number');
}

/** The problems of those rows that now break a rule. The form of a line has none of its parent's inputs but the ref. */
async function judge(
  context: WriteContext,
  rows: Map<number, WatchedRow>,
): Promise<Map<number, FieldProblem[]>> {
  const { entity } = context;
  const rules = deferredRules(entity);
  const breaches = await findStoredBreaches(context, rules, [...rows.keys()]);
  return new Map(
    [...rows].map(([id, { before, by }]) => [
      id,
      newlyBroken(rules, breaches.get(id), before).map((rule) => ({
        ...problemOf(rule, context),
        ...(by !== entity.id && { field: by.name }),
      })),
    ]),
  );
}

/** Throws a row's problems so that the user can tell which row has them. Those of a form's lines go to their cells. */
async function rejectRow(entity: Entity, id: number, { context, draft }: WatchedRow): Promise<void> {
  const automation = context.automationChain?.at(-1)?.automation;
  const { owner } = context.entity;
  if (automation) refuseAutomation(context, automation, await nameRow(context, entity, id), draft.problems);
  else if (owner && draft.parent?.lines) {
    const problems = draft.parent.lines.flatMap((lines) => collectFromLines(lines, 'problems'));
    throwIfProblems({ ...context, entity: owner.entity }, 'invalid', problems);
  } else throwIfProblems(context, 'invalid', draft.problems);
}

/**
 * Two transactions could each keep a limit alone, and exceed it together. The lock, which lasts until the commit, makes
 * the second see the rows of the first. Taking the locks last and in order keeps them from deadlocking.
 */
async function rejectBrokenRules(context: WriteContext, watched: WatchedRows): Promise<void> {
  for (const [entity, rows] of sortBy([...watched], ([{ name }]) => name)) {
    await acquireAdvisoryLock(context.db, `rules of ${entity.name}`);
    const problems = await judge({ ...context, entity }, rows);
    const broken = [...rows].filter(([id]) => problems.get(id)?.length);
    for (const [id, { draft }] of broken) draft.problems.push(...(problems.get(id) ?? []));
    if (broken[0]) await rejectRow(entity, ...broken[0]);
  }
}

function watchedRowsOf(context: WriteContext, entity: Entity): Map<number, WatchedRow> {
  const checks = commitChecksOf(context.db);
  const watched = watchedByTransaction.get(checks) ?? new Map<Entity, Map<number, WatchedRow>>();
  if (watched.size === 0) checks.push(() => rejectBrokenRules(context, watched));
  const rows = watched.get(entity) ?? new Map<number, WatchedRow>();
  watchedByTransaction.set(checks, watched.set(entity, rows));
  return rows;
}

async function watchRows(context: WriteContext, drafts: Draft[], { areStored = true } = {}): Promise<void> {
  for (const { entity, by } of judgedAfter(context.entity)) {
    const rows = watchedRowsOf(context, entity);
    const touched = new Map(drafts.flatMap((draft) => idsOf(draft, by).map((id) => [id, draft])));
    const ids = [...touched.keys()].filter((id) => !rows.has(id));
    if (ids.length === 0) continue;
    const before = areStored
      ? await findStoredBreaches({ ...context, entity }, deferredRules(entity), ids)
      : undefined;
    for (const id of ids)
      rows.set(id, { before: before?.get(id), context, draft: touched.get(id) as Draft, by });
  }
}

/** Runs `write`, which saves or deletes the drafts' rows, and has the deferred rules judged before the commit. */
export function withDeferredRules<T>(
  context: WriteContext,
  drafts: Draft[],
  write: (context: WriteContext) => Promise<T>,
): Promise<T> {
  if (drafts.length === 0 || !hasDeferredRules(context.entity)) return write(context);
  return runInTransaction(context, async (transaction) => {
    await watchRows(transaction, drafts);
    const result = await write(transaction);
    // New rows have their ids only now.
    await watchRows(transaction, drafts, { areStored: false });
    return result;
  });
}

/** Judges saved drafts at once, instead of at the commit, and adds to each the problems of its row and of its parent. */
export async function checkDeferredRules(context: WriteContext, drafts: Draft[]): Promise<void> {
  for (const { entity, by } of judgedAfter(context.entity)) {
    const problems = await judge({ ...context, entity }, watchedRowsOf(context, entity));
    for (const draft of drafts)
      draft.problems.push(...idsOf(draft, by).flatMap((id) => problems.get(id) ?? []));
  }
}
