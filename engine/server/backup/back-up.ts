import { sql } from 'kysely';
import { CORE_SCHEMA } from '../database/core-schema.ts';
import { queryRows, type Sql } from '../database/database.ts';
import { hasMigrationHistory, readMigrationHistory } from '../database/migration-history.ts';
import { findReleasedSchema, readReleasedHistory } from '../database/released-database.ts';
import { listShardedTables } from '../database/shards.ts';
import type { FileStore } from '../file-store.ts';
import { SetupError } from '../errors.ts';
import type { AddEntry } from './archive.ts';
import { listSequences, relationSql, SESSION_SETTINGS, type Table, listTables } from './catalog.ts';
import { assertNoOtherServers } from './clear.ts';
import { FILES, folderOf, FORMAT, MANIFEST, type StoredManifest, type BackupCounts } from './manifest.ts';

const ROWS_PER_FETCH = 1000;
const ENTRY_CHARACTERS = 2 ** 21;
const CONTENT_KEY = /\b[0-9a-f]{64}\.[a-z]+/g;

/** A database that has not been upgraded yet gets a backup of version 1, which its own release can restore too. */
async function buildManifest(db: Sql, releasedSchema: string | undefined): Promise<StoredManifest> {
  if (releasedSchema) await sql`set local search_path = ${sql.id(releasedSchema)}`.execute(db);
  const history = releasedSchema
    ? { version: 1 as const, ...(await readReleasedHistory(db, releasedSchema)) }
    : { version: 2 as const, migrations: await readMigrationHistory(db) };
  return {
    format: FORMAT,
    ...history,
    time: new Date().toISOString(),
    tables: await listTables(db),
    sequences: await listSequences(db),
  };
}

/** Yields the rows as JSON arrays of text, in batches that each fill one archive entry. */
async function* readBatches(db: Sql, table: Table): AsyncIterable<string[]> {
  const { columns, isPartitioned } = table;
  const cells = sql.join(columns.map((column) => sql`${sql.id(column.name)}::text`));
  await sql`
    declare backup no scroll cursor for
    select array_to_json(array[${cells}])::text as line from ${sql.raw(isPartitioned ? '' : 'only')} ${relationSql(table)}`.execute(
    db,
  );
  let [batch, size] = [[] as string[], 0];
  for (;;) {
    const rows = await queryRows<{ line: string }>(db, sql`fetch ${sql.lit(ROWS_PER_FETCH)} from backup`);
    for (const { line } of rows) {
      batch.push(line);
      if ((size += line.length) < ENTRY_CHARACTERS) continue;
      yield batch;
      [batch, size] = [[], 0];
    }
    if (rows.length < ROWS_PER_FETCH) break;
  }
  if (batch.length > 0) yield batch;
  await sql`close backup`.execute(db);
}

/**
 * Adds a consistent snapshot of the database. Returns the number of rows, and the keys of the files that they refer to.
 */
async function addDatabase(db: Sql, add: AddEntry): Promise<{ rows: number; fileKeys: Set<string> }> {
  const releasedSchema = await findReleasedSchema(db);
  if (!releasedSchema && !(await hasMigrationHistory(db)))
    throw new SetupError('the database has no tables of qiping');
  const tables = await listTables(db);
  // Citus has no snapshot across its machines, so nobody else may be writing.
  if ((await listShardedTables(db)).length > 0) await assertNoOtherServers(db);
  const transaction = db.transaction().setIsolationLevel('repeatable read').setAccessMode('read only');
  return transaction.execute(async (snapshot) => {
    await SESSION_SETTINGS.execute(snapshot);
    // A table that is truncated or rewritten looks empty to an older snapshot, so lock the tables before the first
    // read.
    await sql`lock ${sql.join(tables.map(relationSql))} in access share mode`.execute(snapshot);
    const manifest = await buildManifest(snapshot, releasedSchema);
    await add(MANIFEST, JSON.stringify(manifest));
    const found = { rows: 0, fileKeys: new Set<string>() };
    for (const table of manifest.tables) {
      let number = 0;
      for await (const batch of readBatches(snapshot, table)) {
        const json = `[\n${batch.join(',\n')}\n]\n`;
        await add(`${folderOf(table)}/${String(++number).padStart(6, '0')}.json`, json);
        found.rows += batch.length;
        // Copy the key: a match is a slice that would keep the whole entry in memory.
        for (const key of json.match(CONTENT_KEY) ?? []) found.fileKeys.add(Buffer.from(key).toString());
      }
    }
    return found;
  });
}

async function warnOfOtherSchemas(db: Sql): Promise<void> {
  const others = await queryRows<{ name: string }>(
    db,
    sql`
    select distinct schemaname as name from pg_tables
    where tableowner = current_user and schemaname not in (current_schema(), ${CORE_SCHEMA}, 'pgboss', 'information_schema')
      and schemaname !~ '^pg_' order by 1`,
  );
  for (const { name } of others) console.warn(`warning: The tables of the schema ${name} are not backed up.`);
}

/**
 * Files are copied after the rows. A file is stored before any row refers to it, so none that the snapshot needs can be
 * missed.
 */
export async function backUp(db: Sql, files: FileStore, add: AddEntry): Promise<BackupCounts> {
  const { rows, fileKeys: referencedFiles } = await addDatabase(db, add);
  await warnOfOtherSchemas(db);
  const counts = { rows, files: 0 };
  for (const key of await files.keys()) {
    const content = await files.backend.read(key);
    if (!content) continue;
    await add(FILES + key, content);
    referencedFiles.delete(key);
    counts.files++;
  }
  const [missing] = referencedFiles;
  if (missing)
    console.warn(
      `warning: Rows name files that are not in ${files.backend.location}: ${referencedFiles.size}, such as ${missing}. Are --data and the QIPING_S3_ settings the server's?`,
    );
  return counts;
}
