/**
 * A backup cannot know which sessions, tokens and keys were revoked after it was made, so they are read from the newer
 * database.
 */
import { sql } from 'kysely';
import { compact } from 'lodash-es';
import { LOG_TABLE } from '../audit-log.ts';
import { queryRows, type Sql } from '../database/database.ts';
import { adoptReleasedDatabase, findReleasedSchema } from '../database/released-database.ts';
import type { RestoreHook } from '../plugin.ts';
import { listSequences, qualifiedName } from './catalog.ts';
import type { Manifest } from './manifest.ts';

/** The rows of each hook's query, as JSON. */
export type Credentials = Map<RestoreHook, string>;

function logPosition({ sequences }: Pick<Manifest, 'sequences'>): number {
  const sequence = sequences.find((each) => qualifiedName(each) === `${LOG_TABLE}_id_seq`);
  return sequence?.isCalled ? Number(sequence.value) : 0;
}

async function queryCredentials(
  db: Sql,
  manifest: Manifest,
  hooks: RestoreHook[],
): Promise<Credentials | undefined> {
  if (logPosition({ sequences: await listSequences(db) }) < Math.max(logPosition(manifest), 1))
    return undefined;
  const credentials: Credentials = new Map();
  for (const hook of hooks) {
    const query = sql`select json_agg(found)::text as json from (${hook.current}) found`;
    credentials.set(hook, (await queryRows<{ json: string | null }>(db, query))[0]?.json ?? '[]');
  }
  return credentials;
}

/**
 * Returns undefined if the database is empty or older than the backup. Every revocation is logged, so the audit log's
 * position tells which is newer.
 */
export async function readCredentials(
  db: Sql,
  manifest: Manifest,
  hooks: RestoreHook[],
): Promise<Credentials | undefined> {
  const releasedSchema = await findReleasedSchema(db);
  if (!releasedSchema) return queryCredentials(db, manifest, hooks);
  // The hooks name core's tables by their schema. The move into it is rolled back, since the restore may yet be refused.
  const transaction = await db.startTransaction().execute();
  try {
    await adoptReleasedDatabase(transaction, releasedSchema);
    return await queryCredentials(transaction, manifest, hooks);
  } finally {
    await transaction.rollback().execute();
  }
}

/** Returns the hooks' messages for the operator. */
export async function revokeStaleCredentials(
  db: Sql,
  hooks: RestoreHook[],
  current: Credentials | undefined,
): Promise<string[]> {
  const notes = [];
  for (const hook of hooks) notes.push(await hook.apply(db, current?.get(hook)));
  return compact(notes);
}
