import { trimEnd } from 'lodash-es';
import type { Automation } from '../schema/automation-model.ts';
import type { Caller } from '../schema/caller.ts';
import type { Catalog, Entity } from '../schema/model.ts';
import type { Language } from '../schema/languages.ts';
import { translatorFor } from '../schema/translations.ts';
import type { Schemas } from '../schema/link/schemas.ts';
import type { ViewContext } from '../schema/view/value-view.ts';
import type { Configuration } from './configuration.ts';
import type { FileStore } from './file-store.ts';
import type { Module } from './modules.ts';
import type { PluginRegistry } from './plugin.ts';
import type { Keyring } from './keyring.ts';
import type { Database, Sql, QueryOptions } from './database-types.ts';

export interface Installation {
  /** False while the database is empty. */
  isInstalled: boolean;
  /** Absent in a project that has no regions. */
  region?: string;
  demo: boolean;
}

/** The services and state of a running server or command. */
export interface Runtime {
  database: Database;
  files: FileStore;
  keyring: Keyring;
  /** The schema files without administrators' edits. Requests use the catalogs of `configuration`. */
  schemas: Schemas;
  /** The project's modules, lowest priority first. */
  modules: Module[];
  /** The folder that is merged over the built-in one. */
  schemaFolder?: string;
  configuration: Configuration;
  registry: PluginRegistry;
  installation: Installation;
  /** The tables that were distributed over a Citus cluster when the process started. */
  shardedTables: string[];
  upstream?: Upstream;
  /** Whether the schemas are reloaded when a file is saved. */
  isWatched?: true;
}

/** Everything that one caller's operation needs, whether it came over HTTP or from the command line. */
export interface Context extends ViewContext {
  runtime: Runtime;
  /** The database, or the current transaction. */
  db: Sql;
  now: Date;
  /** The client's IP address, for the audit log. */
  address: string;
  /** Present in a write that came with an idempotency key. */
  idempotency?: Idempotency;
  /** Present inside a plugin's hook. `depth` counts the hooks that have led to this one. */
  hook?: { depth: number; isReadOnly: boolean };
  /** Present in a write that automations have caused: each of them, with the rows that it runs for. */
  automationChain?: { automation: Automation; ids: number[] }[];
}

/** The lock that a write holds on its idempotency key. */
export interface Idempotency {
  /** The progress of a bulk action that an earlier request with this key began. */
  resumed?: { progress: unknown };
  lock(db: Sql): Promise<void>;
  save(db: Sql, state: 'partial' | 'answered', reply: unknown): Promise<void>;
}

/** The catalog of a region, by default of the installation's. */
export function catalogFor({ configuration, installation }: Runtime, region?: string | null): Catalog {
  return configuration.catalog(region || installation.region);
}

/** A context for this caller, outside any transaction, with their region's catalog. */
export function createContext(
  runtime: Runtime,
  caller: Caller,
  language?: Language,
  address = 'local',
): Context {
  const catalog = catalogFor(runtime, caller.region);
  const t = translatorFor(catalog, language);
  return { runtime, db: runtime.database.sql, now: new Date(), address, caller, catalog, t };
}

export function isOnCluster({ runtime }: Context): boolean {
  return runtime.shardedTables.length > 0;
}

export function isSharded({ table }: Entity, { runtime }: Context): boolean {
  return runtime.shardedTables.includes(table);
}

/** A copy of the context whose statements run with these options. Call it before a transaction starts. */
export function withQueryOptions<C extends Context>(context: C, options: QueryOptions): C {
  const database = context.runtime.database.withOptions(options);
  return { ...context, runtime: { ...context.runtime, database }, db: database.sql };
}

/** Sends the reads of a report, its drill-downs and their exports to the quota of reports, and to the replica. */
export function forReport<C extends Context>(context: C): C {
  return context.db.isTransaction ? context : withQueryOptions(context, { isReport: true });
}

/** A URL to give to the public, as in a QR code. Staff may use a host name that the public cannot reach. */
export function publicUrl({ catalog }: Context, path: string): string {
  return trimEnd(String(catalog.region.settings?.publicOrigin ?? ''), '/') + path;
}

export interface Upstream {
  /** What a page's path is appended to. */
  url: string;
  /** The timeout of a whole response, including its body. */
  seconds: number;
}
