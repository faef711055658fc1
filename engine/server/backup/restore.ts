import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { sql } from 'kysely';
import { difference, intersection, intersectionBy, map, noop, some } from 'lodash-es';
import { type Sql, takeTurn } from '../database/database.ts';
import { runScripts } from '../database/migrate.ts';
import type { Script } from '../database/migration-scripts.ts';
import { shardedTablesOf } from '../database/shards.ts';
import type { FileStore } from '../file-store.ts';
import { SetupError } from '../refusal.ts';
import { readArchive } from './archive.ts';
import { SETTINGS, tablesOf } from './catalog.ts';
import { clear, expectAlone, objectsOf, tablesWithRows } from './clear.ts';
import { withoutFittings } from './fittings.ts';
import { loadRows, prepareFor, settle } from './load.ts';
import { FILES, folderOf, type Manifest, type Tally, verify } from './manifest.ts';

/** A verified backup file, with the migrations that can create its tables. */
export interface Backup {
  path: string;
  manifest: Manifest;
  builtIn: Script[];
  own: Script[];
}

export async function openBackup(path: string, builtIn: Script[], own: Script[]): Promise<Backup> {
  const manifest = await verify(path);
  const [unknown] = difference(manifest.migrations, map(builtIn, 'name'));
  if (unknown) throw new SetupError(`${path} is from a later release (it has ${unknown}). Upgrade qiping.`);
  const lost = manifest.folderMigrations.find((script) => !some(own, script));
  if (lost)
    throw new SetupError(
      `${path} needs the migration ${lost.name}, as it was when it ran. Give the --schemas folder that has it.`,
    );
  return { path, manifest, builtIn, own };
}

async function loadEntries(db: Sql, files: FileStore, backup: Backup, written: string[]): Promise<Tally> {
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
async function rebuild(db: Sql, files: FileStore, backup: Backup, written: string[]): Promise<Tally> {
  const { manifest, builtIn, own } = backup;
  await runScripts(
    db,
    builtIn.filter(({ name }) => manifest.migrations.includes(name)),
    intersectionBy(own, manifest.folderMigrations, 'name'),
  );
  const tally = await withoutFittings(db, async () => {
    await prepareFor(db, manifest);
    return loadEntries(db, files, backup, written);
  });
  await settle(db, manifest);
  await runScripts(db, builtIn, own);
  return tally;
}

function refuseToLose(names: string[], type = 'table'): void {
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
): Promise<Tally> {
  return db.transaction().execute(async (transaction) => {
    await SETTINGS.execute(transaction);
    await takeTurn(transaction, 'migration');
    if ((await shardedTablesOf(transaction)).length > 0)
      throw new SetupError(
        'The database is spread over a cluster. Restore into a new one, and distribute that.',
      );
    const names = async (): Promise<string[]> => map(await tablesOf(transaction), 'name');
    const isOurs = (await names()).includes('installation');
    const held = force ? [] : await tablesWithRows(transaction);
    // Until `init` has run, our tables hold only what the migrations inserted.
    if (!force) refuseToLose(isOurs ? intersection(held, ['installation']) : await names());
    const [other] = force || isOurs ? [] : await objectsOf(transaction);
    if (other) refuseToLose([other.identity], other.type);
    await expectAlone(transaction);
    const [kept, written] = [await files.keys(), [] as string[]];
    try {
      // The job queues are recreated at the next start, and their runs belong to the data that is being replaced.
      if (isOurs) await sql`drop schema if exists pgboss cascade`.execute(transaction);
      await clear(transaction);
      const tally = await rebuild(transaction, files, backup, written);
      // Only after the rebuild is it known which of the old tables were not ours.
      refuseToLose(difference(held, await names()));
      await beforeCommit?.(transaction);
      return tally;
    } catch (error) {
      for (const key of written) if (!kept.has(key)) await files.remove(key).catch(noop);
      throw new SetupError(`The restore failed, so nothing was changed: ${(error as Error).message}`);
    }
  });
}
