/** Migrations as files: numbered scripts in a folder. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../errors.ts';

export interface MigrationScript {
  name: string;
  path: string;
  text: string;
  hash: string;
  /** The latest built-in migration at the time when this one was drafted. */
  after?: string;
}

export function migrationNames(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^[^.].*\.sql$/i.test(name)) : [];
  const misnamed = names.find((name) => !/^\d{4}-.*\.sql$/.test(name));
  if (misnamed)
    throw new SetupError(`${join(folder, misnamed)} would never run. Name it like 0001-lifts.sql.`);
  return names.sort();
}

export function readMigrations(folder: string): MigrationScript[] {
  return migrationNames(folder).map((name) => {
    const path = join(folder, name);
    // Windows line endings must not change the hash.
    const text = new TextDecoder().decode(readFileSync(path)).replaceAll('\r\n', '\n');
    if (/^(commit|rollback)\s*;/im.test(text))
      throw new SetupError(`${path} ends the transaction that all migrations share. Remove that line.`);
    const hash = createHash('sha256').update(text.trim()).digest('hex');
    return { name, path, text, hash, after: /^-- after: *(\S+)/m.exec(text)?.[1] };
  });
}

export function afterLine(builtIn: string | undefined): string {
  return `-- after: ${builtIn}`;
}

export function nextMigrationName(folder: string, subject: string): string {
  const last = parseInt(migrationNames(folder).at(-1) ?? '0', 10);
  return `${String(last + 1).padStart(4, '0')}-${subject}.sql`;
}
