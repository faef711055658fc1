/** Runs migrations. The built-in ones and those of a --schemas folder have separate numbers and history tables. */
import { sql } from 'kysely';
import { differenceBy, find, map, sortBy } from 'lodash-es';
import { SetupError } from '../errors.ts';
import { queryRows, type Sql, acquireAdvisoryLock } from './database.ts';
import { afterLine, readMigrations, type MigrationScript } from './migration-scripts.ts';
import { ALLOW_TRIGGERS } from './shards.ts';

type AppliedMigration = Pick<MigrationScript, 'name' | 'hash'>;

/** PostgreSQL's codes for a table, a column, a constraint and a function that exist already. */
const NAME_TAKEN = ['42P07', '42701', '42710', '42723'];

const CREATE_HISTORY_TABLES = sql`
  create table if not exists migration (name text primary key, time timestamptz not null default now());
  create table if not exists folder_migration (
    name text primary key, hash text not null, time timestamptz not null default now())`;

/** Running processes compare the revision on every request, so raising it makes them notice the migration. */
const RAISE_REVISION = sql`
  do $$ begin if to_regclass('revision') is not null then update revision set number = number + 1; end if; end $$`;

/** The folder's migrations that have not run yet. Throws if the folder's history differs from the database's. */
function findPending(
  own: MigrationScript[],
  applied: AppliedMigration[],
  builtIn: MigrationScript[],
): MigrationScript[] {
  const edited = own.find(({ name, hash }) => (find(applied, { name })?.hash ?? hash) !== hash);
  if (edited)
    throw new SetupError(
      `${edited.path} has been edited since this database ran it. Restore it, and put the change in a new migration.`,
    );
  const pending = differenceBy(own, applied, 'name');
  const [missing] = differenceBy(applied, own, 'name');
  if (missing && pending[0])
    throw new SetupError(
      `This database has run ${missing.name}, which is not beside ${pending[0].path}. Put it back, or use another database for this folder.`,
    );
  const early = pending.find(({ after }) => after && !find(builtIn, { name: after }));
  if (early)
    throw new SetupError(
      `${early.path} comes after ${early.after}, which this release lacks. Upgrade qiping.`,
    );
  return pending;
}

/**
 * Places each of the folder's migrations after the built-in one that it was drafted against, so that it finds the
 * tables that it was written for. A migration without an `-- after:` line comes last.
 */
function sortMigrations(builtIn: MigrationScript[], own: MigrationScript[]): MigrationScript[] {
  const positions = new Map(builtIn.map((script) => [script, script.name]));
  let reached = '';
  for (const script of own) {
    const { after = builtIn.at(-1)?.name ?? '' } = script;
    if (after > reached) reached = after;
    positions.set(script, reached);
  }
  return sortBy([...positions.keys()], (script) => positions.get(script));
}

function adviceOnClash(previous: MigrationScript | undefined): string {
  return [
    "If the name is your --schemas folder's, rename it in the entity, and in a new migration of the folder that starts with:",
    afterLine(previous?.name),
  ].join('\n');
}

/** Applies the pending migrations. Returns the names of a folder's applied migrations that are missing from `own`. */
export async function runMigrations(
  transaction: Sql,
  builtIn: MigrationScript[],
  own: MigrationScript[],
): Promise<string[]> {
  await acquireAdvisoryLock(transaction, 'migration');
  await ALLOW_TRIGGERS.execute(transaction);
  await CREATE_HISTORY_TABLES.execute(transaction);
  const applied = await queryRows<{ name: string }>(transaction, sql`select name from migration`);
  const [unknown] = differenceBy(applied, builtIn, 'name');
  if (unknown)
    throw new SetupError(`The database is from a later release (it has ${unknown.name}). Upgrade qiping.`);
  const ownApplied = await queryRows<AppliedMigration>(
    transaction,
    sql`select * from folder_migration order by name`,
  );
  const pending = sortMigrations(
    differenceBy(builtIn, applied, 'name'),
    findPending(own, ownApplied, builtIn),
  );

  for (const script of pending) {
    const { name, path, text, hash } = script;
    const index = builtIn.indexOf(script);
    await sql
      .raw(text)
      .execute(transaction)
      .catch(({ message, code = '' }: Error & { code?: string }) => {
        const advice = index > 0 && NAME_TAKEN.includes(code) ? `\n${adviceOnClash(builtIn[index - 1])}` : '';
        throw new SetupError(`${path} failed, so the database is as it was: ${message}${advice}`);
      });
    const record =
      index < 0
        ? sql`insert into folder_migration (name, hash) values (${name}, ${hash})`
        : sql`insert into migration (name) values (${name})`;
    await record.execute(transaction);
  }
  if (pending.length > 0 && applied.length > 0) await RAISE_REVISION.execute(transaction);
  return map(differenceBy(ownApplied, own, 'name'), 'name');
}

/** Runs the migrations of both folders in one transaction. */
export async function migrate(db: Sql, folder: string, ownFolder?: string): Promise<string[]> {
  const builtIn = readMigrations(folder);
  const own = ownFolder ? readMigrations(ownFolder) : [];
  return db.transaction().execute((transaction) => runMigrations(transaction, builtIn, own));
}
