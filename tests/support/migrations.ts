import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readMigrations } from '../../engine/server/database/migration-scripts.ts';
import { writeSchemas } from './city.ts';

/** The migrations of a module that has these files. */
export function moduleWith(name, files, isBuiltIn = false) {
  const folder = mkdtempSync(join(tmpdir(), 'qiping-module-'));
  try {
    writeSchemas(join(folder, 'migrations'), files);
    return { ...readMigrations({ name, folder }), isBuiltIn };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
