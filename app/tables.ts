/** Keeps the tables and the entities together: at a start, and by drafting what is missing. */
import { join } from 'node:path';
import type { Entity } from '../engine/schema/model.ts';
import type { Sql } from '../engine/server/database/database.ts';
import { openEmbedded } from '../engine/server/database/embedded.ts';
import { migrate } from '../engine/server/database/migrate.ts';
import { afterLine, migrationNames, nextMigrationName } from '../engine/server/database/migration-scripts.ts';
import { type Drift, findDrift } from '../engine/server/database/tables.ts';
import { packagePath } from '../engine/server/package-path.ts';
import { SetupError } from '../engine/server/errors.ts';
import { commandLine } from './command-line.ts';

export const MIGRATIONS = packagePath('app/migrations');
/** Where a --schemas folder keeps its own. */
const PLACE = 'migrations';

/** What the database lacks and the command that drafts it, as lines. There are none if it lacks nothing. */
export async function describeMissingTables(
  db: Sql,
  entities: Entity[],
  folder?: string,
  tightens = !folder,
): Promise<string[]> {
  const { statements, dropNotNullStatements: loosenings } = await findDrift(db, entities, { tightens });
  const advice = `Draft the migration with: ${commandLine(folder ? 'migration --write' : 'migration', folder)}`;
  if (loosenings.length > 0)
    console.warn(
      [
        'warning: A required field was removed, so its table takes no new rows. It needs:',
        ...loosenings,
        advice,
      ].join('\n'),
    );
  if (statements.length === 0) return [];
  return ['The entities declare what the database lacks. It needs:', ...statements, advice];
}

/** Migrates, and refuses a database that still lacks something. */
export async function prepareTables(db: Sql, entities: Entity[], folder?: string): Promise<void> {
  const absent = await migrate(db, MIGRATIONS, folder && join(folder, PLACE));
  if (absent.length > 0)
    console.warn(
      `warning: This database has run ${absent.join(', ')} of a --schemas folder that is not given. Its data is kept.`,
    );
  const lack = await describeMissingTables(db, entities, folder, !folder && absent.length === 0);
  if (lack.length > 0) throw new SetupError(lack.join('\n'));
}

/** What the migrations so far leave to do, found on a scratch database. */
export async function draftMigration(entities: Entity[], folder?: string): Promise<Drift> {
  const scratch = openEmbedded();
  try {
    await migrate(scratch.sql, MIGRATIONS, folder && join(folder, PLACE));
    // A folder shares its tables with rows and code that know nothing of its fields, so it tightens no column.
    const drift = await findDrift(scratch.sql, entities, { tightens: !folder });
    return {
      ...drift,
      statements: [...drift.statements, ...drift.optionalIndexes, ...drift.dropNotNullStatements],
    };
  } finally {
    await scratch.close();
  }
}

export function describeDraft({ statements, undeclaredColumns: surplus }: Drift): string {
  return [
    ...surplus.map((column) => `-- No entity declares ${column}. Rename it, or move its data and drop it.`),
    statements.join('\n') || '-- The migrations match the entities.',
  ].join('\n');
}

/** The draft as the folder's next migration. */
export function draftFile(draft: Drift, folder: string, subject: string): { place: string; text: string } {
  return {
    place: `${PLACE}/${nextMigrationName(join(folder, PLACE), subject)}`,
    text: `${afterLine(migrationNames(MIGRATIONS).at(-1))}\n\n${describeDraft(draft)}\n`,
  };
}
