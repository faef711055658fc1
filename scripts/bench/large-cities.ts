/** The large databases take long to fill, so they are kept beside the one in DATABASE_URL until they are dropped. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { withRuntime } from '../../app/commands/command.ts';
import { fillDemo } from '../../app/demo/index.ts';
import { grow } from './grow.ts';

const SEED = { cylinders: 50_000, fillings: 500_000, years: 1 };
const GROWTH = { tenth: 2, large: 20 };

/** Creates the databases that are missing, and returns the URL of each. */
export async function largeCities(databaseUrl: string): Promise<Record<keyof typeof GROWTH, string>> {
  const nameOf = (suffix: string): string => `${new URL(databaseUrl).pathname.slice(1)}_${suffix}`;
  const urlOf = (suffix: string): string =>
    Object.assign(new URL(databaseUrl), { pathname: nameOf(suffix) }).href;
  const server = new pg.Client(databaseUrl);
  const data = mkdtempSync(join(tmpdir(), 'qiping-bench-'));
  /**
   * The database is renamed only once it is complete, so an interrupted run leaves nothing that a later run would use.
   */
  async function make(
    suffix: string,
    template: string,
    fill: Parameters<typeof withRuntime>[1],
  ): Promise<void> {
    const { rowCount } = await server.query('select from pg_database where datname = $1', [nameOf(suffix)]);
    if (rowCount) return;
    console.log(`Filling the database ${nameOf(suffix)}...`);
    const draft = pg.escapeIdentifier(nameOf('draft'));
    await server.query(`drop database if exists ${draft}`);
    await server.query(`create database ${draft} template ${pg.escapeIdentifier(template)}`);
    await withRuntime({ data, databaseUrl: urlOf('draft') }, fill);
    await server.query(`alter database ${draft} rename to ${pg.escapeIdentifier(nameOf(suffix))}`);
  }
  await server.connect();
  try {
    await make('seed', 'template0', (runtime) => fillDemo(runtime, SEED));
    for (const [suffix, times] of Object.entries(GROWTH))
      await make(suffix, nameOf('seed'), (runtime) => grow(runtime, times));
  } finally {
    await server.end();
    rmSync(data, { recursive: true });
  }
  return { tenth: urlOf('tenth'), large: urlOf('large') };
}
