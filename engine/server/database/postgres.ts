import { sql } from 'kysely';
import { SetupError } from '../refusal.ts';
import type { Database } from './database.ts';
import { POOL_SIZES } from './lanes.ts';
import { lendFrom } from './lending.ts';
import { openPool } from './postgres-pool.ts';
import { LAG_SECONDS, withReplica } from './replica.ts';

export interface PostgresOptions {
  poolSize?: number;
  replicaUrl?: string;
  /** How far behind the replica may be, in seconds. */
  replicaLag?: number;
}

/** The primary can answer instead, so nobody waits long for a replica. */
const REPLICA_CONNECT_SECONDS = 3;

export async function openPostgres(
  url: string,
  { poolSize = POOL_SIZES.usual, replicaUrl, replicaLag = LAG_SECONDS }: PostgresOptions = {},
): Promise<Database> {
  const primary = openPool(url, poolSize);
  await sql`select`.execute(lendFrom(primary).sql).catch(({ message }: Error) => {
    throw new SetupError(message.replace(':', ' in DATABASE_URL:'));
  });
  if (!replicaUrl) return lendFrom(primary);
  const replica = openPool(replicaUrl, poolSize, REPLICA_CONNECT_SECONDS);
  return lendFrom(await withReplica(primary, replica, replicaLag));
}
