/** Saves validated drafts to their table, or passes them to their row store. */
import { sql } from 'kysely';
import { compact, groupBy, map, partition, pick } from 'lodash-es';
import { getOrThrow, storedFields } from '../../schema/fields.ts';
import type { Row } from '../../schema/json.ts';
import type { Entity, Field } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';
import { storeOf } from '../row-store.ts';
import { encryptDrafts } from './encrypt-drafts.ts';
import { logWrittenRows, type WrittenRow } from './log-entries.ts';
import { type Draft, hasChanged, type WriteContext } from './draft.ts';
import { insertRows, stampsOf, updateRows } from './statements.ts';
import type { LogEntry } from '../audit-log.ts';
import { runAfterSaveHooks, runDeleteHooks } from './run-hooks.ts';

const FOREIGN_KEY_VIOLATION = '23503';

const cannotWrite = (): RequestError => new RequestError('forbidden', msg('这类记录不能这样修改'));

const changedFields = (entity: Entity, draft: Draft): Field[] =>
  storedFields(entity).filter((field) => hasChanged(draft, field));

/** Rows that change in the same fields go in one statement. */
async function writeDrafts(context: WriteContext, drafts: Draft[]): Promise<void> {
  const { db, entity } = context;
  const store = storeOf(entity, context);
  if (store) {
    for (const draft of drafts)
      draft.values.id = await (store.save?.(draft, context) ?? Promise.reject(cannotWrite()));
    return;
  }
  const [updates, inserts] = partition(drafts, 'before');
  const ids = await insertRows(db, entity, map(inserts, 'values'));
  inserts.forEach(({ values }, index) => (values.id = ids[index]));
  for (const group of Object.values(
    groupBy(updates, (draft) => String(map(changedFields(entity, draft), 'name'))),
  ))
    await updateRows(db, entity, changedFields(entity, group[0] as Draft), map(group, 'values') as Row[]);
}

/** Saves the drafts and returns what changed in each, or undefined for a draft that changed nothing. */
export async function saveDrafts(
  context: WriteContext,
  drafts: Draft[],
): Promise<(WrittenRow | undefined)[]> {
  const { entity } = context;
  await encryptDrafts(context, drafts);
  const [onCreate, onWrite] = [stampsOf(entity, context, 'create'), stampsOf(entity, context, 'write')];
  const written = drafts.map((draft): WrittenRow | undefined => {
    const { before, values } = draft;
    const changed = map(changedFields(entity, draft), 'name');
    if (before && changed.length === 0) return undefined;
    const row = Object.assign(values, before ? onWrite : onCreate) as Row;
    return before
      ? { row, before: pick(before, changed), after: pick(values, changed) }
      : { row, after: values };
  });
  await writeDrafts(
    context,
    drafts.filter((_, index) => written[index]),
  );
  return written;
}

export async function removeRow(context: WriteContext, row: Row): Promise<WrittenRow> {
  const { db, entity } = context;
  const store = storeOf(entity, context);
  await runDeleteHooks(context, 'beforeDelete', row);
  if (store) await (store.remove?.(row, context) ?? Promise.reject(cannotWrite()));
  else
    await sql`delete from ${sql.table(entity.table)} where id = ${row.id}`
      .execute(db)
      .catch((error: { code?: string }) => {
        throw error.code === FOREIGN_KEY_VIOLATION
          ? stillInUse(String(row[entity.label.name] ?? row.id))
          : (error as Error);
      });
  await runDeleteHooks(context, 'afterDelete', row);
  return { row, before: row };
}

/** The 409 for deleting a row that others refer to. */
export function stillInUse(label: string): RequestError {
  return new RequestError('conflict', msg('{label} 仍被其他记录使用，不能删除', { label }));
}

/** Runs the entity's `afterSave` effects, then the hooks. The drafts have been saved and have their ids. */
export async function runAfterSave(context: WriteContext, drafts: Draft[]): Promise<void> {
  const { entity, runtime } = context;
  for (const name of entity.afterSave ?? [])
    await getOrThrow(runtime.registry.effects, name)(
      drafts.map(({ values }) => values as Row),
      context,
      drafts,
    );
  await runAfterSaveHooks(context, drafts);
}

/** The last steps of a write, once its drafts are valid: saves them, logs the changes, and runs what follows a save. */
export async function saveAndLog(
  context: WriteContext,
  drafts: Draft[],
  entry: Pick<LogEntry, 'action' | 'pageTitle' | 'auditAction'>,
): Promise<void> {
  await logWrittenRows(context, compact(await saveDrafts(context, drafts)), entry);
  await runAfterSave(context, drafts);
}
