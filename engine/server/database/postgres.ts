import { Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient } from 'kysely';
import { memoize, uniqueId } from 'lodash-es';
import pg from 'pg';
import { SetupError } from '../refusal.ts';
import { type Database, PREPARED, type Sql } from './database.ts';
import { PARSERS } from './parsers.ts';

/** Kysely has no prepared statements. This gives a name to those that ask for one, which is how pg makes them. */
function preparing(pool: pg.Pool): PostgresPool {
  const nameOf = memoize<(text: string) => string>(() => uniqueId('statement'));
  return {
    async connect() {
      const client = await pool.connect();
      const query = (text: string, values: unknown[]): Promise<unknown> =>
        client.query({ text, values, name: text.startsWith(PREPARED) ? nameOf(text) : undefined });
      return { query, release: () => client.release() } as PostgresPoolClient;
    },
    end: () => pool.end(),
  };
}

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
  const sql: Sql = new Kysely({ dialect: new PostgresDialect({ pool: preparing(pool) }) });
  return { sql, inSession: (work) => sql.connection().execute(work), close: () => pool.end() };
}
