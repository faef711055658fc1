import { entitiesOf } from '../../app/assemble.ts';
import { withRuntime } from '../../app/commands/command.ts';
import { distributeTables } from '../../engine/server/database/shards.ts';
import { citusNodes, queryAt, urlWith } from './scratch-database.ts';

/** Makes a scratch database and its namesakes on the workers a cluster of their own. */
export async function formCluster(databaseUrl) {
  const { pathname } = new URL(databaseUrl);
  for (const { hostname, port, isWorker } of await citusNodes()) {
    await queryAt(urlWith({ hostname, port, pathname }), 'create extension citus');
    const join = isWorker ? 'citus_add_node' : 'citus_set_coordinator_host';
    await queryAt(databaseUrl, `select ${join}($1, $2)`, [hostname, port]);
  }
}

export async function distributeIfCitus(setup, parts) {
  if ((await citusNodes()).length === 0) return;
  await formCluster(setup.databaseUrl);
  await withRuntime({ ...setup, registry: await parts() }, ({ database, schemas }) =>
    distributeTables(database.sql, entitiesOf(schemas), 4),
  );
}
