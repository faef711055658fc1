import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import { SetupError } from '../refusal.ts';
import type { Database, Sql } from './database.ts';
import { PARSERS } from './parsers.ts';

export async function openPostgres(url: string): Promise<Database> {
  const types = new pg.TypeOverrides();
  for (const [oid, parse] of Object.entries(PARSERS)) types.setTypeParser(Number(oid), parse);
  const pool = new pg.Pool({ connectionString: url, types, connectionTimeoutMillis: 30_000 });
  pool.on('error', (error) => console.error(`An idle database connection was lost: ${error.message}`));
  // A connection lost between two statements is reported by the next one; unheard, it would end the process.
  pool.on('connect', (client) => client.on('error', () => undefined));
  await pool.query('select').catch((error: Error) => {
    throw new SetupError(`Cannot reach the database in DATABASE_URL: ${error.message}`);
  });
  const sql: Sql = new Kysely({ dialect: new PostgresDialect({ pool }) });
  return { sql, inSession: (work) => sql.connection().execute(work), close: () => pool.end() };
}
