/** Imports a plugin's module from a file. */
import { existsSync } from 'node:fs';
import { register } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { once } from 'lodash-es';
import { SetupError } from '../errors.ts';
import type { LoadedPlugin } from '../plugin.ts';
import { validatePlugin } from './validate-plugin.ts';
import { readWebFolder } from './web-folder.ts';

/**
 * Makes Node resolve `qiping/plugin` from here, wherever the importer lies. A plugin then always gets the running
 * server's own module, and never another installed copy whose errors the server would not recognize.
 */
const shareApiModule = once(() => {
  const hook = `export const resolve = (name, context, next) =>
    next(name, name === 'qiping/plugin' ? { ...context, parentURL: ${JSON.stringify(import.meta.url)} } : context);`;
  register(`data:text/javascript,${encodeURIComponent(hook)}`);
});

async function importDefault(path: string): Promise<unknown> {
  if (!existsSync(path)) throw new SetupError('There is no such file.');
  if (!/\.[cm]?js$/.test(path)) throw new SetupError('Name its JavaScript module, such as dist/plugin.mjs.');
  shareApiModule();
  const loaded = (await import(pathToFileURL(path).href).catch((error: unknown) => {
    // Only the plugin's own stack frames help its author.
    const lines = String(error instanceof Error ? error.stack : error).split('\n');
    const own = lines.filter((line) => !/^\s+at .*node:/.test(line) && !line.includes(import.meta.url));
    throw new SetupError(`It failed to load. ${own.join('\n')}`);
  })) as { default?: unknown };
  return loaded.default;
}

export async function importPlugin(file: string): Promise<LoadedPlugin> {
  const path = resolve(file);
  const plugin = validatePlugin(await importDefault(path));
  if (plugin.web === undefined) return { ...plugin, file };
  return { ...plugin, file, ...(await readWebFolder(plugin.name, path, plugin.web)) };
}
