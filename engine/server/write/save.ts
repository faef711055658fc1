/** Saves validated drafts to their table, or passes them to their row store. */
import { compact, groupBy, map, partition, pick, uniq } from 'lodash-es';
import { getOrThrow, storedFields } from '../../schema/fields.ts';
import type { Row } from '../../schema/json.ts';
import type { Entity, Field } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { issueDocuments } from '../documents/issued-documents.ts';
import { RequestError } from '../errors.ts';
import { storeOf } from '../row-store.ts';
import { runAutomations } from './automations.ts';
import { encryptDrafts } from './encrypt-drafts.ts';
import { logWrittenRows, type LogSubject, type WrittenRow } from './log-entries.ts';
import { withDeferredRules } from './deferred-rules.ts';
import { assignNumbers } from './sequences.ts';
import { changedTables, type Draft, hasChanged, type WriteContext } from './draft.ts';
import { insertRows, stampsOf, updateRows } from './statements.ts';
import { touchParentsOfDrafts } from './parents.ts';
import { saveLines, validateLines } from './save-lines.ts';
import { runAfterSaveHooks } from './run-hooks.ts';

export const cannotWrite = (): RequestError => new RequestError('forbidden', msg('这类记录不能这样修改'));

const changedFields = (entity: Entity, draft: Draft): Field[] =>
  storedFields(entity).filter((field) => hasChanged(draft, field));

/** Rows that change in the same fields go in one statement, and so do all the lines of a table. */
async function writeDrafts(context: WriteContext, drafts: Draft[]): Promise<void> {
  const { db, entity } = context;
  const store = storeOf(entity, context);
  if (store) {
    for (const draft of drafts)
      draft.values.id = await (store.save?.(draft, context) ?? Promise.reject(cannotWrite()));
    return;
  }
  const [updates, inserts] = partition(drafts, 'before');
  await assignNumbers(context, entity, map(inserts, 'values'));
  const ids = await insertRows(db, entity, map(inserts, 'values'));
  inserts.forEach(({ values }, index) => (values.id = ids[index]));
  const groups = groupBy(updates, (draft) =>
    draft.parent ? '' : String(map(changedFields(entity, draft), 'name')),
  );
  for (const group of Object.values(groups)) {
    const fields = uniq(group.flatMap((draft) => changedFields(entity, draft)));
    await updateRows(db, entity, fields, map(group, 'values') as Row[]);
  }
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
    const tables = changedTables(draft);
    if (before && changed.length + tables.length === 0) return undefined;
    const row = Object.assign(values, before ? onWrite : onCreate) as Row;
    return before
      ? { row, before: pick(before, changed), after: pick(values, changed), tables }
      : { row, after: values, tables };
  });
  const changedDrafts = drafts.filter((_, index) => written[index]);
  await withDeferredRules(context, changedDrafts, (transaction) => writeDrafts(transaction, changedDrafts));
  return written;
}

/** Runs the entity's `afterSave` effects, the hooks and the automations. The drafts have been saved and have their ids. */
export async function runAfterSave(context: WriteContext, drafts: Draft[]): Promise<void> {
  const { entity, runtime } = context;
  await touchParentsOfDrafts(context, drafts);
  for (const name of entity.afterSave ?? [])
    await getOrThrow(runtime.registry.effects, name)(
      drafts.map(({ values }) => values as Row),
      context,
      drafts,
    );
  await runAfterSaveHooks(context, drafts);
  await runAutomations(context, drafts);
}

/** The last steps of a write, once its drafts are valid: saves them, logs the changes, and runs what follows a save. */
export async function saveAndLog(context: WriteContext, drafts: Draft[], entry: LogSubject): Promise<void> {
  const written = compact(await saveDrafts(context, drafts));
  await validateLines(context, drafts);
  await saveLines(context, drafts, entry);
  await logWrittenRows(context, written, entry);
  await runAfterSave(context, drafts);
  await issueDocuments(context, drafts);
}
