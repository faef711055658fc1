import { randomUUID } from 'node:crypto';
import { once } from 'lodash-es';
import pg from 'pg';

export async function queryAt(url, statement, values = []) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement, values).finally(() => client.end())).rows;
}

export const urlWith = (parts) => Object.assign(new URL(process.env.DATABASE_URL), parts).href;

/** If DATABASE_URL names the coordinator of a Citus cluster, its machines. */
export const citusNodes = once(async () => {
  const url = process.env.DATABASE_URL;
  const [citus] = url ? await queryAt(url, `select from pg_extension where extname = 'citus'`) : [];
  const nodes = `select nodename as hostname, nodeport as port, groupid > 0 as "isWorker" from pg_dist_node order by groupid`;
  return citus ? queryAt(url, nodes) : [];
});

/** With DATABASE_URL, a new database on that server and on its workers: the one that it names is never touched. */
export async function createDatabase(template = 'template0') {
  if (!process.env.DATABASE_URL) return undefined;
  const name = `qiping_test_${randomUUID().replaceAll('-', '')}`;
  const workers = (await citusNodes()).filter(({ isWorker }) => isWorker).map(urlWith);
  await queryAt(process.env.DATABASE_URL, `create database ${name} template ${template}`);
  for (const worker of workers) await queryAt(worker, `create database ${name}`);
  async function drop() {
    for (const server of [process.env.DATABASE_URL, ...workers])
      await queryAt(server, `drop database ${name} with (force)`);
  }
  return { name, url: urlWith({ pathname: `/${name}` }), drop };
}
