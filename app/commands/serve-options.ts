/** The flags and variables that tune a server for production. */
import { POOL_SIZES } from '../../engine/server/database/pool-quotas.ts';
import type { PostgresOptions } from '../../engine/server/database/postgres.ts';
import { LOG_LEVELS } from '../../engine/server/log.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { type Invocation, readWholeNumber } from './command.ts';

const DRAIN_SECONDS = 25;
const DAY_SECONDS = 86_400;

export const SERVE_OPTIONS = {
  'trust-proxy': 'ADDRESSES',
  'query-timeout': 'SECONDS',
  'drain-timeout': 'SECONDS',
  'pool-size': 'N',
  'replica-lag': 'SECONDS',
  'log-level': LOG_LEVELS.join('|'),
  'metrics-port': 'N',
  'metrics-host': 'H',
};

export interface ServeOptions {
  postgres: PostgresOptions;
  trustProxy?: string;
  querySeconds?: number;
  drainSeconds: number;
  logLevel?: string;
  metrics?: { port: number; host: string };
}

function readNumberInRange(
  invocation: Invocation,
  option: string,
  least: number,
  most: number,
): number | undefined {
  const number = readWholeNumber(invocation, option, most);
  if (number !== undefined && number < least) throw new SetupError(`--${option} takes ${least} or more.`);
  return number;
}

export function readServeOptions(invocation: Invocation): ServeOptions {
  const { setup, value } = invocation;
  const logLevel = value('log-level');
  if (logLevel !== undefined && !LOG_LEVELS.includes(logLevel))
    throw new SetupError(`--log-level takes one of ${LOG_LEVELS.join(', ')}, not "${logLevel}"`);
  const replicaUrl = process.env.DATABASE_REPLICA_URL || undefined;
  if (replicaUrl && !setup.databaseUrl) throw new SetupError('DATABASE_REPLICA_URL needs DATABASE_URL.');
  const port = readWholeNumber(invocation, 'metrics-port', 65_535);
  if (port === undefined && value('metrics-host'))
    throw new SetupError('--metrics-host needs --metrics-port.');
  return {
    postgres: {
      poolSize: readNumberInRange(invocation, 'pool-size', POOL_SIZES.least, 1000),
      replicaUrl,
      // The replica's lag is measured once a second.
      replicaLag: readNumberInRange(invocation, 'replica-lag', 2, 3600),
    },
    trustProxy: value('trust-proxy'),
    querySeconds: readWholeNumber(invocation, 'query-timeout', DAY_SECONDS),
    drainSeconds: readNumberInRange(invocation, 'drain-timeout', 1, DAY_SECONDS) ?? DRAIN_SECONDS,
    logLevel,
    metrics: port === undefined ? undefined : { port, host: value('metrics-host') ?? '127.0.0.1' },
  };
}
