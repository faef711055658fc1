/** Cleans up the embedded database's folder after a killed process. The caller holds the folder's lock. */
import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';

/** PostgreSQL names a table's file by a number, and the system catalogs have lower numbers than this. */
const FIRST_USER_TABLE = 16_384;

function hasTables(folder: string): boolean {
  const base = join(folder, 'base');
  const files = existsSync(base) ? readdirSync(base, { recursive: true, encoding: 'utf8' }) : [];
  return files.some((file) => Number(basename(file)) >= FIRST_USER_TABLE);
}

/** Returns true if the database still has to be created. */
export function prepareFolder(folder: string): boolean {
  if (!existsSync(folder) || readdirSync(folder).length === 0) return true;
  if (hasTables(folder)) {
    // PostgreSQL refuses to start if this file exists and is empty.
    rmSync(join(folder, 'postmaster.pid'), { force: true });
    return false;
  }
  const movedTo = `${folder}.unfinished-${Date.now()}`;
  renameSync(folder, movedTo);
  console.warn(
    `warning: A first start left a database with no tables. It is made anew; the old one is ${movedTo}.`,
  );
  return true;
}
