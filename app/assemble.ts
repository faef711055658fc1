/** Opens a project: loads its plugins and schemas, connects to its database and migrates it. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { sql } from 'kysely';
import type { SchemaFile } from '../engine/schema/load/layers.ts';
import { describeProblem } from '../engine/schema/load/problem.ts';
import type { Entity } from '../engine/schema/model.ts';
import { setRegionDigits } from '../engine/schema/region-code.ts';
import { Schemas } from '../engine/schema/link/schemas.ts';
import { Configuration } from '../engine/server/configuration.ts';
import { queryRows, type Sql } from '../engine/server/database/database.ts';
import { openEmbedded } from '../engine/server/database/embedded.ts';
import { lockFolder } from '../engine/server/database/folder-lock.ts';
import { openPostgres, type PostgresOptions } from '../engine/server/database/postgres.ts';
import { migrateWithShards, listShardedTables } from '../engine/server/database/shards.ts';
import { packagePath } from '../engine/server/package-path.ts';
import type { Installation, Runtime, Upstream } from '../engine/server/runtime.ts';
import type { PluginRegistry, SecretColumn } from '../engine/server/plugin.ts';
import { readSchemaFiles } from '../engine/server/read-schemas.ts';
import { SetupError } from '../engine/server/errors.ts';
import { KEY_VARIABLE, Keyring } from '../engine/server/keyring.ts';
import { encryptStoredSecrets } from '../engine/server/database/stored-secrets.ts';
import { applyLocale, assertDatabaseHasTimeZone } from './locale.ts';
import { GAS_PLATFORM, modulesOf, type Project, titlePatch } from './project.ts';
import { listSecretColumns } from './secret-columns.ts';
import { prepareTables } from './tables.ts';
import { openFileStore } from '../engine/server/files/open-file-store.ts';
import { loadRegistry } from './plugins.ts';

export const WEB_ROOT = packagePath('dist/web');

export interface Setup extends PostgresOptions {
  /** By default, the gas platform. */
  project?: Project;
  /** Holds the embedded database and the uploaded files. Without it, both are thrown away at the end. */
  data?: string;
  /** A folder that is merged over the built-in schemas. */
  schemas?: string;
  databaseUrl?: string;
  upstream?: Upstream;
  /** By default, the project's plugins are loaded. */
  registry?: PluginRegistry;
}

export type SetupWithRegistry = Setup & { registry: PluginRegistry };

export interface OpenRuntime extends Runtime {
  secretColumns: SecretColumn[];
  close(): Promise<void>;
}

export type Storage = Pick<OpenRuntime, 'database' | 'files' | 'keyring' | 'close'>;

export function loadSchemas(setup: SetupWithRegistry, drafts: SchemaFile[] = []): Schemas {
  const { project = GAS_PLATFORM, upstream, registry } = setup;
  const modules = modulesOf(setup);
  applyLocale(project.timeZone, modules);
  const files = [...readSchemaFiles(modules), ...titlePatch(project), ...drafts];
  const schemas = new Schemas(files, {
    ...registry.names,
    hasUpstream: upstream !== undefined,
    languages: project.languages,
  });
  if (schemas.regionCodes) setRegionDigits(schemas.regionCodes.digits);
  return schemas;
}

export function loadValidSchemas(setup: SetupWithRegistry): Schemas {
  const schemas = loadSchemas(setup);
  const errors = schemas.check().filter(({ severity }) => severity === 'error');
  if (errors.length > 0)
    throw new SetupError(['The schemas fail `qiping check`:', ...errors.map(describeProblem)].join('\n'));
  return schemas;
}

/** Lists every entity, once for the base catalog and once for each region's. */
export function entitiesOf(schemas: Schemas): Entity[] {
  return [undefined, ...schemas.regions].flatMap((region) => [...schemas.catalog(region).entities.values()]);
}

export async function readInstallation(db: Sql): Promise<Installation> {
  const [installation] = await queryRows<{ region: string; demo: boolean }>(
    db,
    sql`select region, is_demo as demo from qiping.installation`,
  );
  const { region, demo = false } = installation ?? {};
  return { isInstalled: installation !== undefined, region: region || undefined, demo };
}

/** Opens the database and the file store without migrating. */
export async function openStorage(setup: Setup): Promise<Storage> {
  const { databaseUrl } = setup;
  const folder = resolve(setup.data ?? mkdtempSync(join(tmpdir(), 'qiping-')));
  // A throwaway demo must not write to the real bucket.
  const files = await openFileStore(join(folder, 'files'), setup.data ? process.env : {});
  const keyring = new Keyring(join(folder, 'secret.key'), process.env[KEY_VARIABLE]);
  const unlock = databaseUrl ? undefined : lockFolder(folder);
  const database = databaseUrl
    ? await openPostgres(databaseUrl, setup)
    : openEmbedded(setup.data && join(folder, 'database'));
  const close = async (): Promise<void> => {
    await database.close();
    unlock?.();
    if (!setup.data) rmSync(folder, { recursive: true });
  };
  return { database, files, keyring, close };
}

export async function openRuntime(setup: Setup): Promise<OpenRuntime> {
  const { registry = await loadRegistry([], setup) } = setup;
  return openRuntimeWith(loadValidSchemas({ ...setup, registry }), { ...setup, registry });
}

/** Opens the database for schemas that are loaded already, and migrates it. */
export async function openRuntimeWith(schemas: Schemas, setup: SetupWithRegistry): Promise<OpenRuntime> {
  const { registry } = setup;
  const modules = modulesOf(setup);
  const storage = await openStorage(setup);
  try {
    const db = storage.database.sql;
    const entities = entitiesOf(schemas);
    await assertDatabaseHasTimeZone(db);
    await migrateWithShards(db, entities, () => prepareTables(db, entities, modules, setup.schemas));
    const secretColumns = await listSecretColumns(db, entities, modules, registry);
    await encryptStoredSecrets(db, storage.keyring, secretColumns);
    const installation = await readInstallation(db);
    const configuration = new Configuration(schemas, registry.configurationTables);
    await configuration.refresh(db);
    return {
      ...storage,
      schemas,
      modules,
      schemaFolder: setup.schemas,
      configuration,
      registry,
      installation,
      secretColumns,
      shardedTables: await listShardedTables(db),
      upstream: setup.upstream,
    };
  } catch (error) {
    await storage.close();
    throw error;
  }
}
