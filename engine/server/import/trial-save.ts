/** Finds the rows of a file that break a rule which reads a many. Only stored rows can be judged by one. */
import { sql } from 'kysely';
import type { Field } from '../../schema/model.ts';
import { checkDeferredRules, hasDeferredRules } from '../write/deferred-rules.ts';
import { type Draft, inWriteTransaction, type WriteContext } from '../write/draft.ts';
import { addMissingRows } from '../write/missing-rows.ts';
import { saveDrafts } from '../write/save.ts';

/** Saves copies of the drafts, adds their problems to the drafts, and rolls the save back. */
export async function checkByTrialSave(
  context: WriteContext,
  drafts: Draft[],
  issued: Field[],
): Promise<void> {
  if (drafts.length === 0 || !hasDeferredRules(context.entity)) return;
  // A copy shares its draft's list of problems.
  const copies = drafts.map((draft) => ({ ...draft, values: { ...draft.values } }));
  // What an issuer hands out may not come back with a rollback.
  for (const { name } of issued) copies.forEach(({ values }, index) => (values[name] ??= `…${index}`));
  await inWriteTransaction(context, context.entity, async (transaction) => {
    await sql`savepoint trial`.execute(transaction.db);
    await addMissingRows(transaction, copies);
    await saveDrafts(transaction, copies);
    await checkDeferredRules(transaction, copies);
    await sql`rollback to savepoint trial`.execute(transaction.db);
  });
}
