/** A backup's first entry, and the names of those that follow. */
import { text } from 'node:stream/consumers';
import { attempt, compact } from 'lodash-es';
import { CORE_SCHEMA } from '../database/core-schema.ts';
import type { MigrationRecord } from '../database/migration-scripts.ts';
import {
  belongsToCore,
  convertReleasedHistory,
  RELEASED_HISTORY_TABLES,
  type ReleasedHistory,
} from '../database/released-database.ts';
import { SetupError } from '../errors.ts';
import { damagedBackup, type ArchiveEntry, readArchive } from './archive.ts';
import type { Relation, Sequence, Table } from './catalog.ts';

export const MANIFEST = 'manifest.json';
export const FORMAT = 'qiping-backup';
export const FILES = 'files/';

interface Contents {
  format: typeof FORMAT;
  time: string;
  tables: Table[];
  sequences: Sequence[];
}

/** Version 1 is that of the release before modules, whose tables were all in one schema. */
export type StoredManifest =
  (Contents & ReleasedHistory & { version: 1 }) | (Contents & { version: 2; migrations: MigrationRecord[] });

/** A manifest of either version, in today's terms. */
export interface Manifest {
  time: string;
  migrations: MigrationRecord[];
  /** Each with the folder of the archive that holds its rows. */
  tables: (Table & { folder: string })[];
  sequences: Sequence[];
  /** How many rows of version 1's history tables are restored by running the migrations, and not loaded. */
  historyRows: number;
}

export interface BackupCounts {
  rows: number;
  files: number;
}

export function folderOf({ schema, name }: Relation): string {
  return compact(['tables', schema, encodeURIComponent(name)]).join('/');
}

function withCoreSchema<T extends Relation>(relation: T): T {
  return belongsToCore(relation.name) ? { ...relation, schema: CORE_SCHEMA } : relation;
}

function convertManifest(path: string, stored: StoredManifest): Manifest {
  const tables = stored.tables.map((table) => ({ ...table, folder: folderOf(table) }));
  if (stored.version === 2) return { ...stored, tables, historyRows: 0 };
  return {
    time: stored.time,
    migrations: convertReleasedHistory(path, stored),
    tables: tables.filter(({ name }) => !RELEASED_HISTORY_TABLES.includes(name)).map(withCoreSchema),
    sequences: stored.sequences.map(withCoreSchema),
    historyRows: stored.migrations.length + stored.folderMigrations.length,
  };
}

async function parseManifest(path: string, { name, size, stream }: ArchiveEntry): Promise<StoredManifest> {
  const json = name === MANIFEST && size < 2 ** 26 ? await text(stream) : '';
  const manifest = attempt(JSON.parse, json) as StoredManifest | null;
  if (manifest?.format !== FORMAT) throw damagedBackup(path, 'it has no manifest');
  if (![1, 2].includes(manifest.version))
    throw new SetupError(`${path} is from a later release (format ${manifest.version}). Upgrade qiping.`);
  return manifest;
}

/** Reads the whole file to verify its checksum, and returns its manifest. */
export async function verifyBackup(path: string): Promise<Manifest> {
  let manifest: StoredManifest | undefined;
  for await (const entry of readArchive(path)) manifest ??= await parseManifest(path, entry);
  if (!manifest) throw damagedBackup(path, 'it has no manifest');
  return convertManifest(path, manifest);
}
