/** `serve --watch`: reloads the schemas when a file is saved, and reports their errors instead if they are invalid. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { watch } from 'chokidar';
import type { FastifyInstance } from 'fastify';
import { debounce, isEqual, map, partition } from 'lodash-es';
import pLimit from 'p-limit';
import type { SchemaFile } from '../engine/schema/load/layers.ts';
import { describeProblem } from '../engine/schema/load/problem.ts';
import { addWatchRoute } from '../engine/server/http/watch-route.ts';
import type { Runtime } from '../engine/server/runtime.ts';
import { readSchemaFiles } from '../engine/server/read-schemas.ts';
import { entitiesOf, WEB_ROOT } from './assemble.ts';
import { describeMissingTables } from './tables.ts';

/** Changes are debounced, because an editor may empty a file before it writes it, and a checkout changes many files. */
const DEBOUNCE_MS = 40;

/** A migration cannot be undone, so saving a draft of one never applies it. */
const RESTART_ADVICE = 'Then start the server again.';

/** Makes the runtime serve these files. If they have errors, it returns those and changes nothing. */
async function applySchemas(runtime: Runtime, files: SchemaFile[], log: Console['log']): Promise<string[]> {
  const schemas = runtime.schemas.withFiles(files);
  const [errors, warnings] = partition(schemas.check(), { severity: 'error' });
  if (errors.length > 0) return errors.map(describeProblem);
  const missing = await describeMissingTables(
    runtime.database.sql,
    entitiesOf(schemas),
    runtime.schemaFolder,
  );
  if (missing.length > 0) return [...missing, RESTART_ADVICE];
  runtime.schemas = schemas;
  runtime.configuration.rebase(schemas);
  log([...warnings.map(describeProblem), 'The schemas are reloaded.'].join('\n'));
  return [];
}

/** Call this before the server listens. Watching ends when the server closes. */
export async function watchSchemas(
  runtime: Runtime,
  server: FastifyInstance,
  log = console.log,
): Promise<void> {
  let version = randomUUID();
  const webBuild = String(statSync(join(WEB_ROOT, 'index.html')).mtimeMs);
  const announce = addWatchRoute(server, { version, webBuild, errors: [] });

  // These come from qiping.json, which is read only at the start.
  const projectPatches = runtime.schemas.files.filter(({ module }) => !module);
  const reload = async (): Promise<string[]> => {
    const files = [...readSchemaFiles(runtime.modules), ...projectPatches];
    return isEqual(files, runtime.schemas.files) ? [] : applySchemas(runtime, files, log);
  };
  const queue = pLimit(1);
  const reloadAndAnnounce = async (): Promise<void> => {
    const served = runtime.schemas;
    const errors = await reload().catch((error: Error) => [error.message]);
    if (errors.length > 0) log([...errors, 'The last good schemas are still served.'].join('\n'));
    if (runtime.schemas !== served) version = randomUUID();
    announce({ version, webBuild, errors });
  };
  const onChange = debounce(() => void queue(reloadAndAnnounce), DEBOUNCE_MS);

  const watcher = watch(map(runtime.modules, 'folder'), { ignoreInitial: true })
    .on('all', onChange)
    .on('error', log);
  server.addHook('onClose', async () => {
    await watcher.close();
    onChange.cancel();
    await queue(() => undefined);
  });
  await once(watcher, 'ready');
  runtime.isWatched = true;
  // A file may have been saved while the server was starting.
  onChange();
}
