import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { sql } from 'kysely';
import { difference, intersection, intersectionBy, map, noop, some } from 'lodash-es';
import { type Sql, acquireAdvisoryLock } from '../database/database.ts';
import { runMigrations } from '../database/migrate.ts';
import type { MigrationScript } from '../database/migration-scripts.ts';
import { listShardedTables } from '../database/shards.ts';
import type { FileStore } from '../file-store.ts';
import { SetupError } from '../errors.ts';
import { readArchive } from './archive.ts';
import { SESSION_SETTINGS, listTables } from './catalog.ts';
import { dropSchemaObjects, assertNoOtherServers, listSchemaObjects, tablesWithRows } from './clear.ts';
import { withoutIndexesAndConstraints } from './indexes-and-constraints.ts';
import { loadRows, prepareTables, finishLoad } from './load.ts';
import { FILES, folderOf, type Manifest, type BackupCounts, verifyBackup } from './manifest.ts';

/** A verified backup file, with the migrations that can create its tables. */
export interface Backup {
  path: string;
  manifest: Manifest;
  builtIn: MigrationScript[];
  own: MigrationScript[];
}

export async function openBackup(
  path: string,
  builtIn: MigrationScript[],
  own: MigrationScript[],
): Promise<Backup> {
  const manifest = await verifyBackup(path);
  const [unknown] = difference(manifest.migrations, map(builtIn, 'name'));
  if (unknown) throw new SetupError(`${path} is from a later release (it has ${unknown}). Upgrade qiping.`);
  const missing = manifest.folderMigrations.find((script) => !some(own, script));
  if (missing)
    throw new SetupError(
      `${path} needs the migration ${missing.name}, as it was when it ran. Give the --schemas folder that has it.`,
    );
  return { path, manifest, builtIn, own };
}

async function loadEntries(
  db: Sql,
  files: FileStore,
  backup: Backup,
  written: string[],
): Promise<BackupCounts> {
  const tables = new Map(backup.manifest.tables.map((table) => [folderOf(table), table]));
  let rows = 0;
  for await (const entry of readArchive(backup.path)) {
    const table = tables.get(posix.dirname(entry.name));
    if (table) rows += await loadRows(db, table, await text(entry.stream));
    else if (entry.name.startsWith(FILES))
      written.push(await files.putAs(entry.name.slice(FILES.length), entry));
  }
  return { rows, files: written.length };
}

/** Creates the tables of the backup's release, loads them, and then runs the newer migrations. */
async function rebuild(db: Sql, files: FileStore, backup: Backup, written: string[]): Promise<BackupCounts> {
  const { manifest, builtIn, own } = backup;
  await runMigrations(
    db,
    builtIn.filter(({ name }) => manifest.migrations.includes(name)),
    intersectionBy(own, manifest.folderMigrations, 'name'),
  );
  const counts = await withoutIndexesAndConstraints(db, async () => {
    await prepareTables(db, manifest);
    return loadEntries(db, files, backup, written);
  });
  await finishLoad(db, manifest);
  await runMigrations(db, builtIn, own);
  return counts;
}

function assertEmpty(names: string[], type = 'table'): void {
  if (names.length > 0)
    throw new SetupError(
      `The database is not empty (see its ${type} ${names[0]}), so it was left as it is. To replace all that it holds, add --force.`,
    );
}

/** All or nothing: the database changes in one transaction, and files are only added. */
export function restoreFrom(
  backup: Backup,
  db: Sql,
  files: FileStore,
  force: boolean,
  beforeCommit?: (transaction: Sql) => Promise<void>,
): Promise<BackupCounts> {
  return db.transaction().execute(async (transaction) => {
    await SESSION_SETTINGS.execute(transaction);
    await acquireAdvisoryLock(transaction, 'migration');
    if ((await listShardedTables(transaction)).length > 0)
      throw new SetupError(
        'The database is spread over a cluster. Restore into a new one, and distribute that.',
      );
    const names = async (): Promise<string[]> => map(await listTables(transaction), 'name');
    const isOurs = (await names()).includes('installation');
    const nonEmpty = force ? [] : await tablesWithRows(transaction);
    // Until `init` has run, our tables hold only what the migrations inserted.
    if (!force) assertEmpty(isOurs ? intersection(nonEmpty, ['installation']) : await names());
    const [other] = force || isOurs ? [] : await listSchemaObjects(transaction);
    if (other) assertEmpty([other.identity], other.type);
    await assertNoOtherServers(transaction);
    const [existingKeys, written] = [await files.keys(), [] as string[]];
    try {
      // The job queues are recreated at the next start, and their runs belong to the data that is being replaced.
      if (isOurs) await sql`drop schema if exists pgboss cascade`.execute(transaction);
      await dropSchemaObjects(transaction);
      const counts = await rebuild(transaction, files, backup, written);
      // Only after the rebuild is it known which of the old tables were not ours.
      assertEmpty(difference(nonEmpty, await names()));
      await beforeCommit?.(transaction);
      return counts;
    } catch (error) {
      for (const key of written) if (!existingKeys.has(key)) await files.remove(key).catch(noop);
      throw new SetupError(`The restore failed, so nothing was changed: ${(error as Error).message}`);
    }
  });
}
