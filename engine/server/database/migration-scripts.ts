/** Migrations as files: the numbered scripts in a module's `migrations` folder. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../errors.ts';
import { builtInModuleNames, isBuiltInModule, type Module, resolveModules } from '../modules.ts';

export const MIGRATIONS_FOLDER = 'migrations';

/** What a database, or a backup, records of a migration that has run. */
export interface MigrationRecord {
  module: string;
  name: string;
  hash: string;
}

export interface MigrationScript extends MigrationRecord {
  path: string;
  text: string;
  /** What its `-- after:` line names: the other modules' latest migrations at the time when it was drafted. */
  after: string[];
  /** Whether it creates a built-in module's tables as they were before there were modules. */
  isBaseline: boolean;
}

export interface ModuleMigrations {
  module: string;
  isBuiltIn: boolean;
  scripts: MigrationScript[];
}

/** A migration as an `-- after:` line names it. */
export function migrationId({ module, name }: Pick<MigrationRecord, 'module' | 'name'>): string {
  return `${module}/${name}`;
}

export function formatAfterLine(migrations: MigrationRecord[]): string {
  return `-- after: ${migrations.map(migrationId).join(' ')}`;
}

function listMigrationNames(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^[^.].*\.sql$/i.test(name)) : [];
  const misnamed = names.find((name) => !/^\d{4}-.*\.sql$/.test(name));
  if (misnamed)
    throw new SetupError(`${join(folder, misnamed)} would never run. Name it like 0001-lifts.sql.`);
  return names.sort();
}

/** A name may hold spaces, so each one runs up to its `.sql`. */
function parseAfterLine(text: string): string[] {
  const line = /^-- after: *(.*)/m.exec(text)?.[1] ?? '';
  return line.match(/[^\s,].*?\.sql/g) ?? line.match(/\S+/g) ?? [];
}

export function readMigrations(module: Pick<Module, 'name' | 'folder'>): ModuleMigrations {
  const folder = join(module.folder, MIGRATIONS_FOLDER);
  const scripts = listMigrationNames(folder).map((name) => {
    const path = join(folder, name);
    // Windows line endings must not change the hash.
    const text = new TextDecoder().decode(readFileSync(path)).replaceAll('\r\n', '\n');
    if (/^(commit|rollback)\s*;/im.test(text))
      throw new SetupError(`${path} ends the transaction that all migrations share. Remove that line.`);
    const hash = createHash('sha256').update(text.trim()).digest('hex');
    const isBaseline = text.startsWith('-- baseline:');
    return { module: module.name, name, hash, path, text, after: parseAfterLine(text), isBaseline };
  });
  return { module: module.name, isBuiltIn: isBuiltInModule(module), scripts };
}

/** The migrations of all the package's modules, whether or not the project includes them. */
export function readBuiltInMigrations(): ModuleMigrations[] {
  return resolveModules(builtInModuleNames()).map(readMigrations);
}

export function nextMigrationName(scripts: MigrationScript[], subject: string): string {
  const last = parseInt(scripts.at(-1)?.name ?? '0', 10);
  return `${String(last + 1).padStart(4, '0')}-${subject}.sql`;
}
