/** The table that records which migrations have run, by module and name. */
import { sql } from 'kysely';
import { createCoreSchema } from './core-schema.ts';
import { queryRows, type Sql } from './database.ts';
import type { MigrationRecord } from './migration-scripts.ts';

export async function hasMigrationHistory(db: Sql): Promise<boolean> {
  const column = sql`select from pg_attribute where attrelid = to_regclass('qiping.migration') and attname = 'module'`;
  return (await queryRows(db, column)).length > 0;
}

export async function createMigrationHistory(db: Sql): Promise<void> {
  await createCoreSchema(db);
  await sql`
    create table qiping.migration (
      module text collate "C", name text collate "C", hash text not null, time timestamptz not null default now(),
      primary key (module, name))`.execute(db);
}

export function readMigrationHistory(db: Sql): Promise<MigrationRecord[]> {
  return queryRows(db, sql`select module, name, hash from qiping.migration order by module, name`);
}

export async function recordMigration(db: Sql, { module, name, hash }: MigrationRecord): Promise<void> {
  await sql`insert into qiping.migration (module, name, hash) values (${module}, ${name}, ${hash})`.execute(
    db,
  );
}
