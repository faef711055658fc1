/**
 * Distributes the tables of partitioned entities, with their roll-ups, over a Citus cluster. All other tables stay on
 * the coordinator.
 */
import { sql } from 'kysely';
import { difference, map } from 'lodash-es';
import type { Entity } from '../../schema/model.ts';
import { SetupError } from '../errors.ts';
import { queryRows, type Sql, acquireAdvisoryLock } from './database.ts';
import { createTriggers, rollupTableOf } from './rollup-tables.ts';
import { entitiesByTable, columnOf } from './tables.ts';

export const SHARDS = 8;

/**
 * Citus forbids triggers by default because one might write outside its shard, which ours do not. Without Citus this
 * has no effect.
 */
export const ALLOW_TRIGGERS = sql`set local citus.enable_unsafe_triggers = on; set local citus.multi_shard_modify_mode = sequential`;

async function hasCitus(db: Sql): Promise<boolean> {
  return (await queryRows(db, sql`select from pg_extension where extname = 'citus'`)).length > 0;
}

export async function listShardedTables(db: Sql): Promise<string[]> {
  if (!(await hasCitus(db))) return [];
  const query = sql`select relname as name from pg_dist_partition join pg_class on oid = logicalrelid where partmethod = 'h' and not relispartition order by 1`;
  return map(await queryRows<{ name: string }>(db, query), 'name');
}

async function assertHasWorkers(db: Sql): Promise<void> {
  if (!(await hasCitus(db)))
    throw new SetupError(
      'This database has no citus extension. Name the coordinator of a Citus cluster in DATABASE_URL.',
    );
  if ((await queryRows(db, sql`select from citus_get_active_worker_nodes()`)).length === 0)
    throw new SetupError('This cluster has no workers. Add them with citus_add_node.');
}

function assertShardable({ name, partition, rollups }: Entity): void {
  if (partition && !rollups.every(({ by }) => by.includes(partition.shard)))
    throw new SetupError(`On a cluster, every roll-up of ${name} needs ${partition.shard.name} in its "by".`);
}

/** A trigger on a worker cannot reach a roll-up on the coordinator, so every write to the table would fail. */
async function assertNoUndistributedRollup(db: Sql, sharded: string[]): Promise<void> {
  const [left] = await queryRows<{ name: string }>(
    db,
    sql`
    select proname as name from pg_trigger join pg_proc on pg_proc.oid = tgfoid join pg_class on pg_class.oid = tgrelid
    where tgname ^@ 'rollup_' and relname = any (${sharded}::name[]) and proname <> all (${sharded}::name[])`,
  );
  if (left)
    throw new SetupError(
      `No entity declares the roll-up ${left.name}. Give the --schemas folder that does, or drop its function.`,
    );
}

/** The statements that distribute those of the entity's tables that are still on the coordinator. */
function distributionStatements(entity: Entity, sharded: string[], shards: number): string[] {
  const { table, partition } = entity;
  if (!partition) return [];
  assertShardable(entity);
  const rollups = entity.rollups.filter((rollup) => !sharded.includes(rollupTableOf(entity, rollup)));
  const move = (moved: string, where: string): string[] => [
    `select create_distributed_table('"${moved}"', '${columnOf(partition.shard)}', ${where})`,
    `select truncate_local_data_after_distributing_table('"${moved}"')`,
  ];
  return [
    // Drop the triggers first, or they would count the rows again as those are moved.
    ...rollups.map((rollup) => `drop function ${rollupTableOf(entity, rollup)} cascade`),
    ...(sharded.includes(table) ? [] : move(table, `shard_count => ${shards}`)),
    ...rollups.flatMap((rollup) => [
      ...move(rollupTableOf(entity, rollup), `colocate_with => '"${table}"'`),
      ...createTriggers(entity, rollup, { isSharded: true }),
    ]),
  ];
}

/** Distributes in one transaction, and returns the names of the newly distributed tables. */
export function distributeTables(db: Sql, entities: Entity[], shards = SHARDS): Promise<string[]> {
  return db.transaction().execute(async (transaction) => {
    await assertHasWorkers(transaction);
    await acquireAdvisoryLock(transaction, 'migration');
    await ALLOW_TRIGGERS.execute(transaction);
    const sharded = await listShardedTables(transaction);
    for (const entity of entitiesByTable(entities).values())
      for (const statement of distributionStatements(entity, sharded, shards))
        await sql.raw(statement).execute(transaction);
    const now = await listShardedTables(transaction);
    await assertNoUndistributedRollup(transaction, now);
    return difference(now, sharded);
  });
}

/**
 * A migration creates a roll-up on the coordinator. This checks beforehand that a sharded table's roll-ups can be
 * distributed, and distributes them afterwards.
 */
export async function migrateWithShards(
  db: Sql,
  entities: Entity[],
  migrate: () => Promise<void>,
): Promise<void> {
  const sharded = await listShardedTables(db);
  const distributed = entities.filter(({ table }) => sharded.includes(table));
  distributed.forEach(assertShardable);
  await migrate();
  if (distributed.length > 0) await distributeTables(db, distributed);
}
