import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openRuntime } from '../../app/assemble.ts';
import { fillDemo } from '../../app/demo/index.ts';
import { createDatabase } from './scratch-database.ts';

/** Fills one small demo city. Each test file works on a copy of it. */
export default async function setup(project) {
  const data = mkdtempSync(join(tmpdir(), 'qiping-template-'));
  const database = await createDatabase();
  const runtime = await openRuntime({ data, databaseUrl: database?.url });
  await fillDemo(runtime, { cylinders: 600 });
  await runtime.close();
  project.provide('template', { data, database: database?.name });
  return async () => {
    await database?.drop();
    rmSync(data, { recursive: true });
  };
}
