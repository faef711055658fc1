/** Spreads the partitioned entities' tables over a Citus cluster, each with its roll-ups. All others stay on the coordinator. */
import { sql } from 'kysely';
import { map } from 'lodash-es';
import type { Entity, Field } from '../../schema/model.ts';
import { SetupError } from '../refusal.ts';
import { type Fragment, rowsOf, type Sql, takeTurn } from './database.ts';
import { createTriggers, rollupTableOf } from './rollup-tables.ts';
import { byTable, columnOf } from './tables.ts';

/** Citus calls a trigger unsafe because it might write past its shard, which ours do not. */
const SETTINGS = sql`set local citus.enable_unsafe_triggers = on; set local citus.multi_shard_modify_mode = sequential`;

/** Makes Citus run a query by itself and hand on its rows, which anything may then be joined to. */
export function apart(query: Fragment): Fragment {
  return sql`(with apart as materialized (${query}) select * from apart)`;
}

async function hasCitus(db: Sql): Promise<boolean> {
  return (await rowsOf(db, sql`select from pg_extension where extname = 'citus'`)).length > 0;
}

export async function shardedTablesOf(db: Sql): Promise<string[]> {
  if (!(await hasCitus(db))) return [];
  const query = sql`select relname as name from pg_dist_partition join pg_class on oid = logicalrelid where partmethod = 'h' and not relispartition order by 1`;
  return map(await rowsOf<{ name: string }>(db, query), 'name');
}

async function expectWorkers(db: Sql): Promise<void> {
  if (!(await hasCitus(db)))
    throw new SetupError(
      'This database has no citus extension. Name the coordinator of a Citus cluster in DATABASE_URL.',
    );
  if ((await rowsOf(db, sql`select from citus_get_active_worker_nodes()`)).length === 0)
    throw new SetupError('This cluster has no workers. Add them with citus_add_node.');
}

async function spread(db: Sql, entity: Entity, shard: Field, shards: number): Promise<void> {
  const { name, table, rollups } = entity;
  if (!rollups.every(({ by }) => by.includes(shard)))
    throw new SetupError(`Every roll-up of ${name} needs ${shard.name} in its "by", to lie beside its rows.`);
  const move = (moved: string, where: string): string[] => [
    `select create_distributed_table('"${moved}"', '${columnOf(shard)}', ${where})`,
    `select truncate_local_data_after_distributing_table('"${moved}"')`,
  ];
  const statements = [
    // The triggers would count the rows again as they arrive.
    ...rollups.map((rollup) => `drop function ${rollupTableOf(entity, rollup)} cascade`),
    ...move(table, `shard_count => ${shards}`),
    ...rollups.flatMap((rollup) => [
      ...move(rollupTableOf(entity, rollup), `colocate_with => '"${table}"'`),
      ...createTriggers(entity, rollup, { isSharded: true }),
    ]),
  ];
  for (const statement of statements) await sql.raw(statement).execute(db);
}

/** All or nothing. Gives the tables that it has spread. */
export function distributeTables(db: Sql, entities: Entity[], shards: number): Promise<string[]> {
  return db.transaction().execute(async (transaction) => {
    await expectWorkers(transaction);
    await takeTurn(transaction, 'migration');
    await SETTINGS.execute(transaction);
    const sharded = await shardedTablesOf(transaction);
    const moved: string[] = [];
    for (const entity of byTable(entities).values()) {
      if (!entity.partition || sharded.includes(entity.table)) continue;
      await spread(transaction, entity, entity.partition.shard, shards);
      moved.push(entity.table);
    }
    return moved;
  });
}
