/** Files that were uploaded for a form but that no saved row refers to yet. They count against a quota, and expire. */
import { sql } from 'kysely';
import { msg } from '../../schema/messages.ts';
import { queryRows, type Sql, acquireAdvisoryLock } from '../database/database.ts';
import { contentKeyOf, isFileKey } from '../file-store.ts';
import type { Context, Runtime } from '../runtime.ts';
import { RequestError } from '../errors.ts';

/** For one account. */
export const PENDING_LIMITS = { megabytes: 200, files: 500, hours: 24 };

const REMOVAL_BATCH_SIZE = 100;

async function assertWithinQuota(db: Sql, login: string): Promise<void> {
  const [excess] = await queryRows(
    db,
    sql`select from qiping.pending_upload where login = ${login}
      having count(*) > ${PENDING_LIMITS.files} or sum(bytes) > ${PENDING_LIMITS.megabytes * 2 ** 20}`,
  );
  if (excess)
    throw new RequestError(
      'tooManyRequests',
      msg(
        '已上传但未提交的文件最多 {files} 个、{megabytes} MB。请先提交表单；未提交的文件 {hours} 小时后清除',
        PENDING_LIMITS,
      ),
    );
}

/** Stores a file as pending until a form is saved with it, and returns its key. */
export async function storePending(
  { db, runtime: { files }, caller: { login = '' } }: Context,
  content: Buffer,
  extension: string,
): Promise<string> {
  const key = contentKeyOf(content, extension);
  await db.transaction().execute(async (transaction) => {
    await acquireAdvisoryLock(transaction, `pending uploads of ${login}`);
    await acquireAdvisoryLock(transaction, `upload of ${key}`);
    const [renewed] = await queryRows(
      transaction,
      sql`update qiping.pending_upload set time = now() where key = ${key} returning key`,
    );
    // An existing file that is not pending may belong to a row, so it must never expire.
    if (renewed || (await files.has(key))) return;
    await sql`insert into qiping.pending_upload (key, login, bytes) values (${key}, ${login}, ${content.length})`.execute(
      transaction,
    );
    await assertWithinQuota(transaction, login);
  });
  return files.put(content, extension);
}

/** Avoids repeating the delete, since a bulk write refers to the same files for each of its rows. */
const keptBy = new WeakMap<Context, Set<string>>();

/**
 * Marks uploads as permanent. Call it in the transaction that saves the keys and before checking that the files exist,
 * because it waits for a running clean-up. Outside a transaction a form is only being validated, so it does nothing.
 */
export async function keepUploads(context: Context, keys: string[]): Promise<void> {
  const kept = keptBy.get(context) ?? new Set();
  const fresh = keys.filter((key) => isFileKey(key) && !kept.has(key));
  if (fresh.length === 0 || !context.db.isTransaction) return;
  await sql`delete from qiping.pending_upload where key = any (${fresh}::text[])`.execute(context.db);
  for (const key of fresh) kept.add(key);
  keptBy.set(context, kept);
}

export async function removeAbandonedUploads({ database, files }: Runtime): Promise<void> {
  const expired = sql`
    select key from qiping.pending_upload where time < now() - ${sql.lit(PENDING_LIMITS.hours)} * interval '1 hour'
    limit ${sql.lit(REMOVAL_BATCH_SIZE)}`;
  if ((await queryRows(database.sql, expired)).length === 0) return;
  await database.sql.transaction().execute(async (transaction) => {
    const removed = await queryRows<{ key: string }>(
      transaction,
      sql`delete from qiping.pending_upload where key in (${expired} for update skip locked) returning key`,
    );
    for (const { key } of removed) await files.remove(key);
  });
}
