import { CompiledQuery, Kysely, PostgresDialect, type PostgresPoolClient } from 'kysely';
import type { Database, Sql } from '../../server/database/database.ts';

const AS_SAVEPOINT: Record<string, string> = {
  begin: 'savepoint work',
  commit: 'release savepoint work',
  rollback: 'rollback to savepoint work',
};

/**
 * Wraps the database in one transaction, which is rolled back on close. Transactions inside it become savepoints, so
 * they must run one at a time.
 */
export async function openSandbox(database: Database): Promise<Database> {
  const outer = await database.sql.startTransaction().execute();
  const query = (text: string, values: unknown[]): Promise<unknown> =>
    outer.executeQuery(CompiledQuery.raw(AS_SAVEPOINT[text] ?? text, values));
  const client = { query, release: () => undefined } as PostgresPoolClient;
  const close = async (): Promise<void> => void (await outer.rollback().execute());
  const pool = { connect: () => Promise.resolve(client), end: close };
  const sql: Sql = new Kysely({ dialect: new PostgresDialect({ pool }) });
  const sandbox: Database = {
    sql,
    reader: sql,
    inSession: (work) => work(sql, sql),
    withOptions: () => sandbox,
    close,
  };
  return sandbox;
}
