import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { SetupError } from '../refusal.ts';
import { rowsOf, type Sql, takeTurn } from './database.ts';

export function migrationNames(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => /^\d{4}-.*\.sql$/.test(name))
    .sort();
}

/** Applies the folder's numbered scripts that the database has not seen, all or none. */
export async function migrate(db: Sql, folder: string): Promise<void> {
  const names = migrationNames(folder);
  await db.transaction().execute(async (transaction) => {
    await takeTurn(transaction, 'migration');
    await sql`create table if not exists migration (name text primary key, time timestamptz not null default now())`.execute(
      transaction,
    );
    const applied = (await rowsOf<{ name: string }>(transaction, sql`select name from migration`)).map(
      ({ name }) => name,
    );
    const unknown = applied.find((name) => !names.includes(name));
    if (unknown)
      throw new SetupError(`The database is from a later release (it has ${unknown}). Upgrade qiping.`);
    for (const name of names.filter((each) => !applied.includes(each))) {
      await sql.raw(readFileSync(join(folder, name), 'utf8')).execute(transaction);
      await sql`insert into migration (name) values (${name})`.execute(transaction);
    }
  });
}
