/** Deletes rows for good, together with their lines. */
import { sql } from 'kysely';
import { map } from 'lodash-es';
import { withoutScope } from '../../schema/access.ts';
import type { Row } from '../../schema/json.ts';
import { ownedFields } from '../../schema/lines.ts';
import { msg } from '../../schema/messages.ts';
import { ALWAYS } from '../../schema/model.ts';
import { RequestError } from '../errors.ts';
import { storeOf } from '../row-store.ts';
import { withDeferredRules } from './deferred-rules.ts';
import { createDraft, type WriteContext } from './draft.ts';
import { lineContext } from './line-drafts.ts';
import { logWrittenRows, type LogSubject, type WrittenRow } from './log-entries.ts';
import { assertParentAllowsRemoval, touchParents } from './parents.ts';
import { runDeleteHooks } from './run-hooks.ts';
import { cannotWrite } from './save.ts';
import { loadLines } from './stored-rows.ts';

const FOREIGN_KEY_VIOLATION = '23503';

/** The 409 for deleting a row that others refer to. */
export function stillInUse(label: string): RequestError {
  return new RequestError('conflict', msg('{label} 仍被其他记录使用，不能删除', { label }));
}

/** `label` names the rows if one of them is still in use. */
async function deleteRows(
  context: WriteContext,
  rows: Row[],
  label: string,
  subject: LogSubject,
): Promise<void> {
  const { db, entity } = context;
  const store = storeOf(entity, context);
  const ids = map(rows, 'id');
  await runDeleteHooks(context, 'beforeDelete', rows);
  for (const many of ownedFields(entity)) {
    const ofLines = lineContext(context, many);
    const lines = await loadLines(withoutScope(ofLines, 'every line goes with its parent'), ids, ALWAYS);
    await removeLines(ofLines, map(lines, 'row'), subject);
  }
  if (store) for (const row of rows) await (store.remove?.(row, context) ?? Promise.reject(cannotWrite()));
  else
    await sql`delete from ${sql.table(entity.table)} where id = any (${ids}::bigint[])`
      .execute(db)
      .catch((error: { code?: string }) => {
        throw error.code === FOREIGN_KEY_VIOLATION ? stillInUse(label) : (error as Error);
      });
  await runDeleteHooks(context, 'afterDelete', rows);
}

/** Deletes and logs lines in their parent's write. */
export async function removeLines(context: WriteContext, lines: Row[], subject: LogSubject): Promise<void> {
  if (lines.length === 0) return;
  await deleteRows(context, lines, context.t(context.entity.title), subject);
  await logWrittenRows(
    context,
    lines.map((row) => ({ row, before: row })),
    subject,
  );
}

/** Deletes a row, which the caller then logs. Its lines are logged here, under `subject`. */
export async function removeRow(context: WriteContext, row: Row, subject: LogSubject): Promise<WrittenRow> {
  await assertParentAllowsRemoval(context, row);
  const label = String(row[context.entity.label.name] ?? row.id);
  await withDeferredRules(context, [createDraft(row, row)], (transaction) =>
    deleteRows(transaction, [row], label, subject),
  );
  await touchParents(context, [row]);
  return { row, before: row };
}
