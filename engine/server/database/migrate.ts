/** Runs migrations. The built-in ones and those of a --schemas folder have separate numbers and history tables. */
import { sql } from 'kysely';
import { differenceBy, find, map, sortBy } from 'lodash-es';
import { SetupError } from '../refusal.ts';
import { rowsOf, type Sql, takeTurn } from './database.ts';
import { afterLine, readScripts, type Script } from './migration-scripts.ts';
import { ALLOW_TRIGGERS } from './shards.ts';

type Applied = Pick<Script, 'name' | 'hash'>;

/** PostgreSQL's codes for a table, a column, a constraint and a function that exist already. */
const NAME_TAKEN = ['42P07', '42701', '42710', '42723'];

const RECORDS = sql`
  create table if not exists migration (name text primary key, time timestamptz not null default now());
  create table if not exists folder_migration (
    name text primary key, hash text not null, time timestamptz not null default now())`;

/** Running processes compare the revision on every request, so raising it makes them notice the migration. */
const RAISE_REVISION = sql`
  do $$ begin if to_regclass('revision') is not null then update revision set number = number + 1; end if; end $$`;

export async function countMigrations(db: Sql): Promise<number | undefined> {
  const count = sql`select (select count(*) from migration) + (select count(*) from folder_migration) as count`;
  return (await rowsOf<{ count: number }>(db, count))[0]?.count;
}

/** The folder's migrations that have not run yet. Throws if the folder's history differs from the database's. */
function pendingOf(own: Script[], applied: Applied[], builtIn: Script[]): Script[] {
  const edited = own.find(({ name, hash }) => (find(applied, { name })?.hash ?? hash) !== hash);
  if (edited)
    throw new SetupError(
      `${edited.path} has been edited since this database ran it. Restore it, and put the change in a new migration.`,
    );
  const pending = differenceBy(own, applied, 'name');
  const [lost] = differenceBy(applied, own, 'name');
  if (lost && pending[0])
    throw new SetupError(
      `This database has run ${lost.name}, which is not beside ${pending[0].path}. Put it back, or use another database for this folder.`,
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
function inOrder(builtIn: Script[], own: Script[]): Script[] {
  const places = new Map(builtIn.map((script) => [script, script.name]));
  let reached = '';
  for (const script of own) {
    const { after = builtIn.at(-1)?.name ?? '' } = script;
    if (after > reached) reached = after;
    places.set(script, reached);
  }
  return sortBy([...places.keys()], (script) => places.get(script));
}

function adviceOnClash(previous: Script | undefined): string {
  return [
    "If the name is your --schemas folder's, rename it in the entity, and in a new migration of the folder that starts with:",
    afterLine(previous?.name),
  ].join('\n');
}

/** Applies the pending migrations. Returns the names of a folder's applied migrations that are missing from `own`. */
export async function runScripts(transaction: Sql, builtIn: Script[], own: Script[]): Promise<string[]> {
  await takeTurn(transaction, 'migration');
  await ALLOW_TRIGGERS.execute(transaction);
  await RECORDS.execute(transaction);
  const applied = await rowsOf<{ name: string }>(transaction, sql`select name from migration`);
  const [unknown] = differenceBy(applied, builtIn, 'name');
  if (unknown)
    throw new SetupError(`The database is from a later release (it has ${unknown.name}). Upgrade qiping.`);
  const ownApplied = await rowsOf<Applied>(transaction, sql`select * from folder_migration order by name`);
  const pending = inOrder(differenceBy(builtIn, applied, 'name'), pendingOf(own, ownApplied, builtIn));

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
  const builtIn = readScripts(folder);
  const own = ownFolder ? readScripts(ownFolder) : [];
  return db.transaction().execute((transaction) => runScripts(transaction, builtIn, own));
}
