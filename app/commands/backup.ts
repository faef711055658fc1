import { existsSync, lstatSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeArchive } from '../../engine/server/backup/archive.ts';
import { backUp } from '../../engine/server/backup/back-up.ts';
import {
  type Credentials,
  revokeStaleCredentials,
  readCredentials,
} from '../../engine/server/backup/credentials.ts';
import type { Manifest, BackupCounts } from '../../engine/server/backup/manifest.ts';
import { openBackup, restoreFrom } from '../../engine/server/backup/restore.ts';
import type { Sql } from '../../engine/server/database/database.ts';
import { readMigrations } from '../../engine/server/database/migration-scripts.ts';
import type { RestoreHook } from '../../engine/server/plugin.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { openStorage, type Setup } from '../assemble.ts';
import { modulesOf } from '../project.ts';
import type { Command } from './command.ts';

const formatCounts = ({ rows, files }: BackupCounts): string => `${rows} rows and ${files} files`;

const hasEmbeddedDatabase = ({ data = '' }: Setup): boolean => existsSync(join(data, 'database'));

function assertCanWrite(path: string, force: boolean): void {
  if (!existsSync(dirname(path))) throw new SetupError(`There is no folder ${dirname(path)}.`);
  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) throw new SetupError(`${path} is not a plain file. Name another.`);
  if (existing && !force)
    throw new SetupError(`${path} exists, so it was left as it is. To replace it, add --force.`);
}

export const backup: Command = {
  usage: 'FILE [--force]',
  summary: 'Saves the database, as it is and without migrating it, and the files. --force replaces FILE.',
  positionals: [1, 1],
  flags: ['force'],
  async run({ setup, positionals: [path = ''], flag }) {
    assertCanWrite(path, flag('force'));
    if (!setup.databaseUrl && !hasEmbeddedDatabase(setup))
      throw new SetupError(`There is no database in ${setup.data}. Give its --data, or set DATABASE_URL.`);
    const storage = await openStorage(setup);
    const stop = new AbortController();
    for (const signal of ['SIGINT', 'SIGTERM'])
      process.once(signal, () => stop.abort(new Error(`it was stopped by ${signal}`)));
    const counts = await writeArchive(
      path,
      async (add) => {
        const counts = await backUp(storage.database.sql, storage.files, add);
        assertCanWrite(path, flag('force'));
        return counts;
      },
      stop.signal,
    )
      .catch(({ message }: Error) => {
        throw new SetupError(`${path} was not written: ${message}`);
      })
      .finally(() => storage.close());
    console.log(`Saved ${formatCounts(counts)} in ${path}.`);
  },
};

/** The credentials of the database that is replaced or, in a move to PostgreSQL, of the embedded one that is left. */
async function readCurrentCredentials(
  setup: Setup,
  target: Sql,
  manifest: Manifest,
  hooks: RestoreHook[],
): Promise<Credentials | undefined> {
  const replaced = await readCredentials(target, manifest, hooks).catch(() => undefined);
  if (replaced || !setup.databaseUrl || !hasEmbeddedDatabase(setup)) return replaced;
  // A database that cannot be read confirms no credential, and must not stop the restore.
  return openStorage({ data: setup.data })
    .then((old) => readCredentials(old.database.sql, manifest, hooks).finally(() => old.close()))
    .catch(() => undefined);
}

export const restore: Command = {
  usage: 'FILE [--force] [--keep-tokens]',
  summary:
    'Fills an empty database and the files from a backup. --force replaces all that the database holds. --keep-tokens confirms that no long-lived token was revoked since the backup.',
  positionals: [1, 1],
  flags: ['force', 'keep-tokens'],
  async run({ setup, positionals: [path = ''], flag }) {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile())
      throw new SetupError(`There is no file ${path}.`);
    const source = await openBackup(path, modulesOf(setup).map(readMigrations));
    const storage = await openStorage(setup);
    const hooks = setup.registry.restoreHooks;
    const current = await readCurrentCredentials(setup, storage.database.sql, source.manifest, hooks);
    let notes: string[] = [];
    const counts = await restoreFrom(
      source,
      storage.database.sql,
      storage.files,
      flag('force'),
      async (db) => {
        const kept = flag('keep-tokens') ? await readCredentials(db, source.manifest, hooks) : undefined;
        notes = await revokeStaleCredentials(db, hooks, current ?? kept);
      },
    ).finally(() => storage.close());
    console.log(`Restored ${formatCounts(counts)}, as they were at ${source.manifest.time}.`);
    for (const note of notes) console.log(note);
  },
};
