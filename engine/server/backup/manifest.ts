/** A backup's first entry, and the names of those that follow. */
import { text } from 'node:stream/consumers';
import { attempt } from 'lodash-es';
import type { MigrationScript } from '../database/migration-scripts.ts';
import { SetupError } from '../errors.ts';
import { damagedBackup, type ArchiveEntry, readArchive } from './archive.ts';
import type { Sequence, Table } from './catalog.ts';

export const MANIFEST = 'manifest.json';
export const FORMAT = { format: 'qiping-backup', version: 1 };

export interface Manifest {
  time: string;
  migrations: string[];
  folderMigrations: Pick<MigrationScript, 'name' | 'hash'>[];
  tables: Table[];
  sequences: Sequence[];
}

export interface BackupCounts {
  rows: number;
  files: number;
}

export const FILES = 'files/';

export const folderOf = ({ name }: Table): string => `tables/${encodeURIComponent(name)}`;

async function parseManifest(path: string, { name, size, stream }: ArchiveEntry): Promise<Manifest> {
  const json = name === MANIFEST && size < 2 ** 26 ? await text(stream) : '';
  const manifest = attempt(JSON.parse, json) as (Manifest & typeof FORMAT) | null;
  if (manifest?.format !== FORMAT.format) throw damagedBackup(path, 'it has no manifest');
  if (manifest.version !== FORMAT.version)
    throw new SetupError(`${path} is from a later release (format ${manifest.version}). Upgrade qiping.`);
  return manifest;
}

/** Reads the whole file to verify its checksum, and returns its manifest. */
export async function verifyBackup(path: string): Promise<Manifest> {
  let manifest: Manifest | undefined;
  for await (const entry of readArchive(path)) manifest ??= await parseManifest(path, entry);
  if (!manifest) throw damagedBackup(path, 'it has no manifest');
  return manifest;
}
