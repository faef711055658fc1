import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { MIGRATIONS } from '../../app/assemble.ts';
import { openEmbedded } from '../../engine/server/database/embedded.ts';
import { migrate } from '../../engine/server/database/migrate.ts';
import { openPostgres } from '../../engine/server/database/postgres.ts';
import { scratchFolder } from './city.ts';

/** A database as a release with these migrations left it, after it had run `script`. */
export function storedBy(names) {
  const folder = scratchFolder();
  return async ({ data, databaseUrl }, script) => {
    for (const name of names) cpSync(join(MIGRATIONS, name), join(folder, name));
    const database = databaseUrl ? await openPostgres(databaseUrl) : openEmbedded(join(data, 'database'));
    await migrate(database.sql, folder);
    await sql.raw(script).execute(database.sql);
    await database.close();
  };
}
