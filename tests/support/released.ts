import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { sql } from 'kysely';
import { filter } from 'lodash-es';
import { openBackup, restoreFrom } from '../../engine/server/backup/restore.ts';
import { runMigrations } from '../../engine/server/database/migrate.ts';
import { readBuiltInMigrations, readMigrations } from '../../engine/server/database/migration-scripts.ts';
import { LOCAL_MODULE } from '../../engine/server/modules.ts';
import { useCity } from './city.ts';
import { withStorage } from './database-contents.ts';

export const STORED = 'tests/samples/stored/0025';

/** Turns the baselines' tables into those of the release: all in one schema, with its two history tables. */
const AS_RELEASED = `
  create table folder_migration (name text primary key, hash text not null, time timestamptz not null default now());
  insert into folder_migration select name, hash from qiping.migration where module = '${LOCAL_MODULE}';
  drop table qiping.migration;
  create or replace function qiping.raise_revision() returns trigger language plpgsql as $$
    begin update revision set number = number + 1; return null; end $$;
  do $$ declare object text; begin
    for object in
      select 'table ' || oid::regclass from pg_class where relnamespace = 'qiping'::regnamespace and relkind = 'r'
      union all select 'function ' || oid::regprocedure from pg_proc where pronamespace = 'qiping'::regnamespace
    loop execute 'alter ' || object || ' set schema public'; end loop;
  end $$;
  drop schema qiping;
  create table migration (name text primary key, time timestamptz not null default now());
  insert into migration values ('0001-system.sql'), ('0025-last-fillings.sql');`;

/** Leaves an empty database as the release before modules did, with the rows that `script` adds. */
export function storeReleased(db, script = '') {
  const modules = readBuiltInMigrations();
  const baselines = modules.flatMap(({ scripts }) => filter(scripts, 'isBaseline'));
  return db.transaction().execute(async (transaction) => {
    await runMigrations(transaction, modules, baselines);
    await sql
      .raw(
        `insert into qiping.installation (region, is_demo) values ('110100', true); ${script}; ${AS_RELEASED}`,
      )
      .execute(transaction);
  });
}

/** A city that was upgraded from such a database. */
export function useUpgradedCity(script) {
  return useCity({
    fill: (copy) => withStorage(copy, ({ database }) => storeReleased(database.sql, script)),
  });
}

/** Unpacks the stored city's data folder, with its embedded database. */
export function unpackStoredFolder(data) {
  execFileSync('tar', ['x'], {
    cwd: data,
    input: brotliDecompressSync(readFileSync(`${STORED}-folder.tar.br`)),
  });
}

/** Gives an empty copy the stored city, not yet upgraded. On PostgreSQL, its rows come from the release's backup. */
export async function storeReleasedCity(copy) {
  if (!copy.databaseUrl) return unpackStoredFolder(copy.data);
  const folder = readMigrations({ name: LOCAL_MODULE, folder: `${STORED}-schemas` });
  const backup = await openBackup(`${STORED}.backup`, [folder]);
  await withStorage(copy, async ({ database, files }) => {
    await restoreFrom({ ...backup, modules: [] }, database.sql, files, false);
    await sql.raw(AS_RELEASED).execute(database.sql);
  });
}
