/** Keeps the tables in line with the entities: migrates at start-up, and drafts the migration that is missing. */
import { compact, map, partition, uniq } from 'lodash-es';
import type { Entity } from '../engine/schema/model.ts';
import type { Sql } from '../engine/server/database/database.ts';
import { openEmbedded } from '../engine/server/database/embedded.ts';
import { migrate } from '../engine/server/database/migrate.ts';
import {
  formatAfterLine,
  type MigrationRecord,
  MIGRATIONS_FOLDER,
  nextMigrationName,
  readMigrations,
} from '../engine/server/database/migration-scripts.ts';
import { type Drift, findDrift } from '../engine/server/database/tables.ts';
import { SetupError } from '../engine/server/errors.ts';
import { isBuiltInModule, LOCAL_MODULE, type Module } from '../engine/server/modules.ts';
import { commandLine } from './command-line.ts';

/**
 * Only the package's own modules make a column of an existing table `not null`. Any other shares its tables with rows
 * and code that know nothing of its fields.
 */
const mayRequireColumns = (modules: Module[]): boolean => modules.every(isBuiltInModule);

/** What the database lacks and the command that drafts it, as lines. There are none if it lacks nothing. */
export async function describeMissingTables(
  db: Sql,
  entities: Entity[],
  folder?: string,
  mayAddNotNull = !folder,
): Promise<string[]> {
  const { statements, dropNotNullStatements } = await findDrift(db, entities, { mayAddNotNull });
  const advice = `Draft the migration with: ${commandLine(folder ? 'migration --write' : 'migration', folder)}`;
  if (dropNotNullStatements.length > 0)
    console.warn(
      [
        'warning: A required field was removed, so its table takes no new rows. It needs:',
        ...dropNotNullStatements,
        advice,
      ].join('\n'),
    );
  if (statements.length === 0) return [];
  return ['The entities declare what the database lacks. It needs:', ...statements, advice];
}

function warnOfAbsentMigrations(absent: MigrationRecord[]): void {
  const [local, others] = partition(absent, { module: LOCAL_MODULE });
  if (local.length > 0)
    console.warn(
      `warning: This database has run ${map(local, 'name').join(', ')} of a --schemas folder that is not given. Its data is kept.`,
    );
  if (others.length > 0)
    console.warn(
      `warning: This database has tables of modules that the project leaves out: ${uniq(map(others, 'module')).join(', ')}. Their data is kept.`,
    );
}

/** Migrates, and refuses a database that still lacks something. `folder` is the --schemas folder. */
export async function prepareTables(
  db: Sql,
  entities: Entity[],
  modules: Module[],
  folder?: string,
): Promise<void> {
  const absent = await migrate(db, modules.map(readMigrations));
  warnOfAbsentMigrations(absent);
  const mayAddNotNull = mayRequireColumns(modules) && absent.length === 0;
  const missing = await describeMissingTables(db, entities, folder, mayAddNotNull);
  if (missing.length > 0) throw new SetupError(missing.join('\n'));
}

/** Runs `work` on a scratch database that has had the modules' migrations. */
export async function withScratchDatabase<T>(modules: Module[], work: (db: Sql) => Promise<T>): Promise<T> {
  const scratch = openEmbedded();
  try {
    await migrate(scratch.sql, modules.map(readMigrations));
    return await work(scratch.sql);
  } finally {
    await scratch.close();
  }
}

/** Finds all that a migration must do to bring the database in line with the entities. */
export async function draftChanges(db: Sql, entities: Entity[], modules: Module[]): Promise<Drift> {
  const drift = await findDrift(db, entities, { mayAddNotNull: mayRequireColumns(modules) });
  return {
    ...drift,
    statements: [...drift.statements, ...drift.optionalIndexes, ...drift.dropNotNullStatements],
  };
}

/** Finds what the modules' migrations leave to do. */
export function draftMigration(entities: Entity[], modules: Module[]): Promise<Drift> {
  return withScratchDatabase(modules, (db) => draftChanges(db, entities, modules));
}

export function describeDraft({ statements, undeclaredColumns }: Drift): string {
  return [
    ...undeclaredColumns.map(
      (column) => `-- No entity declares ${column}. Rename it, or move its data and drop it.`,
    ),
    statements.join('\n') || '-- The migrations match the entities.',
  ].join('\n');
}

/** The draft as the next migration of the last of the modules. Its path is relative to that module's folder. */
export function draftFile(draft: Drift, modules: Module[], subject: string): { path: string; text: string } {
  const earlier = modules.map(readMigrations);
  const own = earlier.pop();
  const latest = compact(earlier.map(({ scripts }) => scripts.at(-1)));
  return {
    path: `${MIGRATIONS_FOLDER}/${nextMigrationName(own?.scripts ?? [], subject)}`,
    text: `${latest.length > 0 ? `${formatAfterLine(latest)}\n\n` : ''}${describeDraft(draft)}\n`,
  };
}
