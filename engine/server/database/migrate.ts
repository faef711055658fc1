/** Runs the modules' migrations. A built-in module's and a project's own are treated alike. */
import { sql } from 'kysely';
import { compact, differenceBy, filter, find, maxBy, some } from 'lodash-es';
import { SetupError } from '../errors.ts';
import { withCoreOnSearchPath } from './core-schema.ts';
import { acquireAdvisoryLock, type Sql } from './database.ts';
import {
  createMigrationHistory,
  hasMigrationHistory,
  readMigrationHistory,
  recordMigration,
} from './migration-history.ts';
import { orderMigrations } from './migration-order.ts';
import {
  formatAfterLine,
  migrationId,
  type MigrationRecord,
  type MigrationScript,
  type ModuleMigrations,
} from './migration-scripts.ts';
import { adoptReleasedDatabase, findReleasedSchema } from './released-database.ts';
import { ALLOW_TRIGGERS } from './shards.ts';

/** PostgreSQL's codes for a table, a column, a constraint and a function that exist already. */
const NAME_TAKEN = ['42P07', '42701', '42710', '42723'];

/** Running processes compare the revision on every request, so raising it makes them notice the migration. */
const RAISE_REVISION = sql`
  do $$ begin
    if to_regclass('qiping.revision') is not null then update qiping.revision set number = number + 1; end if;
  end $$`;

/** Throws if a module's files contradict what the database has run of it. */
function checkHistory({ module, isBuiltIn, scripts }: ModuleMigrations, history: MigrationRecord[]): void {
  const applied = filter(history, { module });
  const [missing] = differenceBy(applied, scripts, 'name');
  if (missing && isBuiltIn)
    throw new SetupError(
      `The database is from a later release (it has ${migrationId(missing)}). Upgrade qiping.`,
    );
  const edited = scripts.find(({ name, hash }) => (find(applied, { name })?.hash ?? hash) !== hash);
  if (edited)
    throw new SetupError(
      `${edited.path} has been edited since this database ran it. Restore it, and put the change in a new migration.`,
    );
  const [pending] = differenceBy(scripts, applied, 'name');
  if (missing && pending)
    throw new SetupError(
      `This database has run ${missing.name}, which is not beside ${pending.path}. Put it back, or use another database for this folder.`,
    );
}

/** A migration that names exactly what has run so far runs before the one that failed. */
function adviseOnNameClash(modules: ModuleMigrations[], applied: MigrationRecord[]): string {
  const latest = filter(modules, 'isBuiltIn').map(({ module }) => maxBy(filter(applied, { module }), 'name'));
  return [
    "If the name is your --schemas folder's, rename it in the entity, and in a new migration of the folder that starts with:",
    formatAfterLine(compact(latest)),
  ].join('\n');
}

async function applyScript(
  transaction: Sql,
  script: MigrationScript,
  modules: ModuleMigrations[],
  applied: MigrationRecord[],
): Promise<void> {
  await sql
    .raw(script.text)
    .execute(transaction)
    .catch(({ message, code = '' }: Error & { code?: string }) => {
      const isClash = NAME_TAKEN.includes(code) && some(modules, { module: script.module, isBuiltIn: true });
      const advice = isClash && applied.length > 0 ? `\n${adviseOnNameClash(modules, applied)}` : '';
      throw new SetupError(`${script.path} failed, so the database is as it was: ${message}${advice}`);
    });
  await recordMigration(transaction, script);
}

async function prepareHistory(transaction: Sql): Promise<void> {
  if (await hasMigrationHistory(transaction)) return;
  const releasedSchema = await findReleasedSchema(transaction);
  if (releasedSchema) await adoptReleasedDatabase(transaction, releasedSchema);
  else await createMigrationHistory(transaction);
}

/**
 * Applies the pending migrations, or those of them that are among `only`. Returns the migrations that the database has
 * run and that none of the modules has, such as those of a module that is left out.
 */
export async function runMigrations(
  transaction: Sql,
  modules: ModuleMigrations[],
  only?: MigrationRecord[],
): Promise<MigrationRecord[]> {
  await acquireAdvisoryLock(transaction, 'migration');
  await ALLOW_TRIGGERS.execute(transaction);
  await prepareHistory(transaction);
  const history = await readMigrationHistory(transaction);
  for (const module of modules) checkHistory(module, history);
  const scripts = orderMigrations(modules);
  const pending = differenceBy(scripts, history, migrationId).filter(
    ({ module, name }) => !only || some(only, { module, name }),
  );
  // A migration may name core's tables without their schema, as those of a folder for the first release do.
  await withCoreOnSearchPath(transaction, async () => {
    for (const [index, script] of pending.entries())
      await applyScript(transaction, script, modules, [...history, ...pending.slice(0, index)]);
  });
  if (pending.length > 0 && history.length > 0) await RAISE_REVISION.execute(transaction);
  return differenceBy(history, scripts, migrationId);
}

/** Runs the migrations of all the modules in one transaction. */
export function migrate(db: Sql, modules: ModuleMigrations[]): Promise<MigrationRecord[]> {
  return db.transaction().execute((transaction) => runMigrations(transaction, modules));
}
