import { sql } from 'kysely';
import { SetupError } from '../refusal.ts';
import type { Database } from './database.ts';
import { POOL_SIZES } from './lanes.ts';
import { lendFrom } from './lending.ts';
import { openPool } from './postgres-pool.ts';

export interface PostgresOptions {
  poolSize?: number;
}

export async function openPostgres(
  url: string,
  { poolSize = POOL_SIZES.usual }: PostgresOptions = {},
): Promise<Database> {
  const database = lendFrom(openPool(url, poolSize));
  await sql`select`.execute(database.sql).catch(({ message }: Error) => {
    throw new SetupError(message.replace(':', ' in DATABASE_URL:'));
  });
  return database;
}
