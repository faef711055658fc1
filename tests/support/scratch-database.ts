import { randomUUID } from 'node:crypto';
import pg from 'pg';

async function administer(statement) {
  const client = new pg.Client(process.env.DATABASE_URL);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** With DATABASE_URL, a new database on that server: the one that it names is never touched. */
export async function createDatabase(template = 'template0') {
  if (!process.env.DATABASE_URL) return undefined;
  const name = `qiping_test_${randomUUID().replaceAll('-', '')}`;
  await administer(`create database ${name} template ${template}`);
  const url = Object.assign(new URL(process.env.DATABASE_URL), { pathname: `/${name}` }).href;
  return { name, url, drop: () => administer(`drop database ${name} with (force)`) };
}
