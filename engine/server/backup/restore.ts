import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { sql } from 'kysely';
import { difference, intersection, noop, some, unionBy } from 'lodash-es';
import { type Sql, acquireAdvisoryLock } from '../database/database.ts';
import { runMigrations } from '../database/migrate.ts';
import { hasMigrationHistory } from '../database/migration-history.ts';
import { migrationId, type ModuleMigrations, readBuiltInMigrations } from '../database/migration-scripts.ts';
import { findReleasedSchema } from '../database/released-database.ts';
import { listShardedTables } from '../database/shards.ts';
import type { FileStore } from '../file-store.ts';
import { SetupError } from '../errors.ts';
import { LOCAL_MODULE } from '../modules.ts';
import { readArchive } from './archive.ts';
import { listTables, qualifiedName, SESSION_SETTINGS } from './catalog.ts';
import { dropSchemaObjects, assertNoOtherServers, listSchemaObjects, listNonEmptyTables } from './clear.ts';
import { withoutIndexesAndConstraints } from './indexes-and-constraints.ts';
import { loadRows, prepareTables, finishLoad } from './load.ts';
import { FILES, type Manifest, type BackupCounts, verifyBackup } from './manifest.ts';

/** Today's, and that of the release before modules. */
const INSTALLATION_TABLES = ['qiping.installation', 'installation'];

/** A verified backup file, with the migrations that can create its tables. */
export interface Backup {
  path: string;
  manifest: Manifest;
  /** The project's modules. */
  modules: ModuleMigrations[];
  /** Those, and the built-in modules that the project leaves out but whose tables are in the backup. */
  storedModules: ModuleMigrations[];
}

function assertHasMigrations(path: string, { migrations }: Manifest, modules: ModuleMigrations[]): void {
  const scripts = modules.flatMap((module) => module.scripts);
  const missing = migrations.find((record) => !some(scripts, record));
  if (!missing) return;
  if (some(modules, { module: missing.module, isBuiltIn: true }))
    throw new SetupError(`${path} is from a later release (it has ${migrationId(missing)}). Upgrade qiping.`);
  const advice =
    missing.module === LOCAL_MODULE
      ? 'Give the --schemas folder that has it.'
      : `List the module ${missing.module} in qiping.json.`;
  throw new SetupError(`${path} needs the migration ${missing.name}, as it was when it ran. ${advice}`);
}

export async function openBackup(path: string, modules: ModuleMigrations[]): Promise<Backup> {
  const manifest = await verifyBackup(path);
  const builtIn = readBuiltInMigrations().filter(
    ({ module }) => some(manifest.migrations, { module }) && !some(modules, { module, isBuiltIn: false }),
  );
  const storedModules = unionBy(builtIn, modules, 'module');
  assertHasMigrations(path, manifest, storedModules);
  return { path, manifest, modules, storedModules };
}

async function loadEntries(
  db: Sql,
  files: FileStore,
  backup: Backup,
  written: string[],
): Promise<BackupCounts> {
  const tables = new Map(backup.manifest.tables.map((table) => [table.folder, table]));
  let rows = backup.manifest.historyRows;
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
  const { manifest } = backup;
  await runMigrations(db, backup.storedModules, manifest.migrations);
  const counts = await withoutIndexesAndConstraints(db, async () => {
    await prepareTables(db, manifest);
    return loadEntries(db, files, backup, written);
  });
  await finishLoad(db, manifest);
  await runMigrations(db, backup.modules);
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
    const names = async (): Promise<string[]> => (await listTables(transaction)).map(qualifiedName);
    const isOurs = (await hasMigrationHistory(transaction)) || Boolean(await findReleasedSchema(transaction));
    const nonEmpty = force ? [] : await listNonEmptyTables(transaction);
    // Until `init` has run, our tables hold only what the migrations inserted.
    if (!force) assertEmpty(isOurs ? intersection(nonEmpty, INSTALLATION_TABLES) : await names());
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
