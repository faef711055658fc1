/**
 * Upgrades a database of the release before modules. That release ran one series of migrations, up to 0025, and kept
 * all tables in one schema. The modules' baseline migrations together create the same tables.
 */
import { sql } from 'kysely';
import { filter, map, max } from 'lodash-es';
import { SetupError } from '../errors.ts';
import { LOCAL_MODULE } from '../modules.ts';
import { CORE_SCHEMA, createCoreSchema } from './core-schema.ts';
import { queryRows, type Sql } from './database.ts';
import { createMigrationHistory, hasMigrationHistory, recordMigration } from './migration-history.ts';
import { type MigrationRecord, readBuiltInMigrations } from './migration-scripts.ts';

const FIRST_MIGRATION = '0001-system.sql';
const LAST_MIGRATION = '0025-last-fillings.sql';

export const RELEASED_HISTORY_TABLES = ['migration', 'folder_migration'];

/** The tables, sequences and functions of that release which belong to core. */
const CORE_OBJECTS = `
  installation revision audit_log account credential session challenge captcha totp_use lockout host feature_switch
  column_config menu_edit parameter_value role_edit personal_view page_edit page_version background_job call_count
  form_schema audit_log_id_seq account_id_seq lockout_id_seq host_id_seq page_version_id_seq background_job_id_seq
  raise_revision refuse_change subtree`
  .trim()
  .split(/\s+/);

/** The migrations that a database of that release has run, as its backup's manifest also lists them. */
export interface ReleasedHistory {
  migrations: string[];
  folderMigrations: Omit<MigrationRecord, 'module'>[];
}

export function belongsToCore(name: string): boolean {
  return CORE_OBJECTS.includes(name);
}

/** A folder's migrations cannot be edited, so their `-- after:` lines still name migrations of that release. */
export function isReleasedMigration(name: string): boolean {
  return /^\d{4}-[\w-]+\.sql$/.test(name) && name <= LAST_MIGRATION;
}

/** The schema that holds that release's tables, or undefined for any other database. */
export async function findReleasedSchema(db: Sql): Promise<string | undefined> {
  if (await hasMigrationHistory(db)) return undefined;
  const [found] = await queryRows<{ name: string }>(
    db,
    sql`
    select schemaname as name from pg_tables
    where schemaname in (current_schema(), ${CORE_SCHEMA}) and tablename in ('migration', 'installation', 'audit_log')
    group by 1 having count(*) = 3`,
  );
  if (!found) return undefined;
  // A project's own tables may have these names too, with any columns.
  const first = sql`select from ${sql.id(found.name, 'migration')} run where to_json(run) ->> 'name' = ${FIRST_MIGRATION}`;
  return (await queryRows(db, first)).length > 0 ? found.name : undefined;
}

/** Throws unless the last migration is that of the release. `subject` is the database or the backup's path. */
function assertReleased(subject: string, migrations: string[]): void {
  const last = max(migrations) ?? '';
  if (last < LAST_MIGRATION)
    throw new SetupError(
      `${subject} is too old: its last migration is ${last}. First upgrade it with the release that has ${LAST_MIGRATION}.`,
    );
  if (last > LAST_MIGRATION)
    throw new SetupError(`${subject} has ${last}, which was in no release, so it cannot be upgraded.`);
}

export async function readReleasedHistory(db: Sql, schema: string): Promise<ReleasedHistory> {
  const builtIn = sql`select name from ${sql.id(schema, 'migration')} order by name`;
  const migrations = map(await queryRows<{ name: string }>(db, builtIn), 'name');
  assertReleased('The database', migrations);
  const folder = sql`select name, hash from ${sql.id(schema, 'folder_migration')} order by name`;
  return { migrations, folderMigrations: await queryRows(db, folder) };
}

/** The same history in today's terms: every baseline has run, also those of modules that the project leaves out. */
export function convertReleasedHistory(subject: string, history: ReleasedHistory): MigrationRecord[] {
  assertReleased(subject, history.migrations);
  return [
    ...readBuiltInMigrations().flatMap(({ scripts }) => filter(scripts, 'isBaseline')),
    ...history.folderMigrations.map((record) => ({ ...record, module: LOCAL_MODULE })),
  ].map(({ module, name, hash }) => ({ module, name, hash }));
}

/**
 * Moves core's objects into core's schema. If the release's own schema was called qiping, the other objects move out
 * of it instead. Indexes, and the sequences of columns, follow their tables.
 */
async function separateCoreObjects(db: Sql, schema: string): Promise<void> {
  const moves = await queryRows<{ statement: string }>(
    db,
    sql`
    select format('alter %s %s set schema %I', type, identity, target) as statement
    from pg_depend member, pg_identify_object(classid, objid, 0) object,
      lateral (select coalesce(object.name, (select proname from pg_proc where oid = objid)) as name) own,
      lateral (select case when own.name = any (${CORE_OBJECTS}::text[]) then ${CORE_SCHEMA} else current_schema() end as target) move
    where refclassid = 'pg_namespace'::regclass and refobjid = (select oid from pg_namespace where nspname = ${schema})
      and classid in ('pg_class'::regclass, 'pg_proc'::regclass, 'pg_type'::regclass) and target <> ${schema}
      and not exists (
        select from pg_depend owner
        where (owner.classid, owner.objid) = (member.classid, member.objid)
          and (owner.deptype = 'e' or type = 'sequence' and owner.deptype in ('i', 'a')))`,
  );
  for (const { statement } of moves) await sql.raw(statement).execute(db);
}

export async function adoptReleasedDatabase(transaction: Sql, schema: string): Promise<void> {
  const records = convertReleasedHistory('The database', await readReleasedHistory(transaction, schema));
  await createCoreSchema(transaction);
  for (const table of RELEASED_HISTORY_TABLES)
    await sql`drop table ${sql.id(schema, table)}`.execute(transaction);
  await separateCoreObjects(transaction, schema);
  await createMigrationHistory(transaction);
  for (const record of records) await recordMigration(transaction, record);
  // If the old release is started by mistake, it reads this view, finds names that it lacks, and says so.
  await sql`create view migration as select module || '/' || name as name from qiping.migration`.execute(
    transaction,
  );
}
