import { sql } from 'kysely';
import { SetupError } from '../errors.ts';
import { type Database, queryRows } from './database.ts';
import { POOL_SIZES } from './pool-quotas.ts';
import { createDatabase } from './connection-lease.ts';
import { openPool } from './postgres-pool.ts';
import { LAG_SECONDS, withReplica } from './replica.ts';

export interface PostgresOptions {
  poolSize?: number;
  replicaUrl?: string;
  /** How far behind the replica may be, in seconds. */
  replicaLag?: number;
}

/** Short, because the primary can answer instead. */
const REPLICA_CONNECT_SECONDS = 3;

const OLDEST_VERSION = 15;

interface Server {
  version: string;
  encoding: string;
}

const SERVER = sql`select current_setting('server_version') as version, current_setting('server_encoding') as encoding`;

export function assertSupported({ version, encoding }: Server): void {
  if (parseInt(version, 10) < OLDEST_VERSION)
    throw new SetupError(
      `Cannot use the database: it is PostgreSQL ${version}, and Qiping needs PostgreSQL ${OLDEST_VERSION} or later.`,
    );
  if (encoding !== 'UTF8')
    throw new SetupError(
      `Cannot use the database: its encoding is ${encoding}. Create it with: encoding 'UTF8' template template0`,
    );
}

export async function openPostgres(
  url: string,
  { poolSize = POOL_SIZES.usual, replicaUrl, replicaLag = LAG_SECONDS }: PostgresOptions = {},
): Promise<Database> {
  const primary = openPool(url, poolSize);
  try {
    const [server] = await queryRows<Server>(createDatabase(primary).sql, SERVER);
    assertSupported(server as Server);
  } catch (error) {
    await primary.close();
    throw new SetupError((error as Error).message.replace(':', ' in DATABASE_URL:'));
  }
  if (!replicaUrl) return createDatabase(primary);
  const replica = openPool(replicaUrl, poolSize, REPLICA_CONNECT_SECONDS);
  return createDatabase(await withReplica(primary, replica, replicaLag));
}
