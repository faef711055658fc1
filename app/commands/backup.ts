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
import { MIGRATIONS, openStorage, type Setup } from '../assemble.ts';
import { modulesOf } from '../project.ts';
import type { Command } from './command.ts';
import { builtInRegistry } from '../plugins.ts';

const counted = ({ rows, files }: BackupCounts): string => `${rows} rows and ${files} files`;

const hasEmbedded = ({ data = '' }: Setup): boolean => existsSync(join(data, 'database'));

function expectRoomAt(path: string, force: boolean): void {
  if (!existsSync(dirname(path))) throw new SetupError(`There is no folder ${dirname(path)}.`);
  const there = lstatSync(path, { throwIfNoEntry: false });
  if (there && !there.isFile()) throw new SetupError(`${path} is not a plain file. Name another.`);
  if (there && !force)
    throw new SetupError(`${path} exists, so it was left as it is. To replace it, add --force.`);
}

export const backup: Command = {
  usage: 'FILE [--force]',
  summary: 'Saves the database, as it is and without migrating it, and the files. --force replaces FILE.',
  positionals: [1, 1],
  flags: ['force'],
  async run({ setup, positionals: [path = ''], flag }) {
    expectRoomAt(path, flag('force'));
    if (!setup.databaseUrl && !hasEmbedded(setup))
      throw new SetupError(`There is no database in ${setup.data}. Give its --data, or set DATABASE_URL.`);
    const storage = await openStorage(setup);
    const stop = new AbortController();
    for (const signal of ['SIGINT', 'SIGTERM'])
      process.once(signal, () => stop.abort(new Error(`it was stopped by ${signal}`)));
    const tally = await writeArchive(
      path,
      async (add) => {
        const tally = await backUp(storage.database.sql, storage.files, add);
        expectRoomAt(path, flag('force'));
        return tally;
      },
      stop.signal,
    )
      .catch(({ message }: Error) => {
        throw new SetupError(`${path} was not written: ${message}`);
      })
      .finally(() => storage.close());
    console.log(`Saved ${counted(tally)} in ${path}.`);
  },
};

/** The credentials of the database that is replaced or, in a move to PostgreSQL, of the embedded one that is left. */
async function credentialsBefore(
  setup: Setup,
  target: Sql,
  manifest: Manifest,
  hooks: RestoreHook[],
): Promise<Credentials | undefined> {
  const replaced = await readCredentials(target, manifest, hooks).catch(() => undefined);
  if (replaced || !setup.databaseUrl || !hasEmbedded(setup)) return replaced;
  // A database that cannot be read vouches for nothing, and must not keep a restore from running.
  return openStorage({ data: setup.data })
    .then((left) => readCredentials(left.database.sql, manifest, hooks).finally(() => left.close()))
    .catch(() => undefined);
}

export const restore: Command = {
  usage: 'FILE [--force] [--keep-tokens]',
  summary:
    "Fills an empty database and the files from a backup. --force replaces all that the database holds. --keep-tokens vouches that no script's or device's token was ended since the backup.",
  positionals: [1, 1],
  flags: ['force', 'keep-tokens'],
  async run({ setup, positionals: [path = ''], flag }) {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile())
      throw new SetupError(`There is no file ${path}.`);
    const folder = setup.schemas && modulesOf(setup).at(-1)?.folder;
    const own = folder ? readMigrations(join(folder, 'migrations')) : [];
    const source = await openBackup(path, readMigrations(MIGRATIONS), own);
    const storage = await openStorage(setup);
    const hooks = (setup.registry ?? builtInRegistry(setup)).restoreHooks;
    const known = await credentialsBefore(setup, storage.database.sql, source.manifest, hooks);
    let notes: string[] = [];
    const tally = await restoreFrom(
      source,
      storage.database.sql,
      storage.files,
      flag('force'),
      async (db) => {
        const vouched = flag('keep-tokens') ? await readCredentials(db, source.manifest, hooks) : undefined;
        notes = await revokeStaleCredentials(db, hooks, known ?? vouched);
      },
    ).finally(() => storage.close());
    console.log(`Restored ${counted(tally)}, as they were at ${source.manifest.time}.`);
    for (const note of notes) console.log(note);
  },
};
