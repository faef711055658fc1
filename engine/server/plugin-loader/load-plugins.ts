/** Turns the modules that --plugin names into server plugins, or says what is wrong with one. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from '../../public/call.ts';
import type { Route } from '../request-context.ts';
import type { ServerPlugin } from '../plugin.ts';
import { SetupError } from '../errors.ts';
import { adaptRoute } from './adapt-route.ts';
import { assertPathIsFree } from './free-path.ts';
import { validatePlugin } from './validate-plugin.ts';
import { readWebFolder } from './web-folder.ts';

async function importPlugin(path: string): Promise<Plugin> {
  if (!existsSync(path)) throw new SetupError('There is no such file.');
  if (!/\.[cm]?js$/.test(path)) throw new SetupError('Name its JavaScript module, such as dist/plugin.mjs.');
  const loaded = (await import(pathToFileURL(path).href).catch((error: unknown) => {
    // Of a stack, only the plugin's own frames help its author.
    const lines = String(error instanceof Error ? error.stack : error).split('\n');
    const own = lines.filter((line) => !/^\s+at .*node:/.test(line) && !line.includes(import.meta.url));
    throw new SetupError(`It failed to load. ${own.join('\n')}`);
  })) as { default?: unknown };
  return validatePlugin(loaded.default);
}

async function loadPlugin(file: string, builtIn: Route[], earlier: ServerPlugin[]): Promise<ServerPlugin> {
  const path = resolve(file);
  const { name, routes = [], web } = await importPlugin(path);
  if (earlier.some(({ external: outside }) => outside?.name === name))
    throw new SetupError(`Another plugin is called "${name}" too. Give each once, or rename one.`);
  const added = earlier.flatMap((plugin) => plugin.routes ?? []);
  routes.forEach((route, index) => assertPathIsFree(route, builtIn, [...added, ...routes.slice(0, index)]));
  const parts = web === undefined ? undefined : await readWebFolder(path, web);
  return {
    routes: routes.map((route) => adaptRoute(name, route)),
    cells: parts?.cells.map((cell) => `${name}/${cell}`),
    screens: parts?.screens.map((screen) => `${name}/${screen}`),
    routePages: routes.flatMap(({ access }, index) =>
      typeof access === 'object' ? { page: access.page, file, pointer: `/routes/${index}/access/page` } : [],
    ),
    external: { name, webFolder: parts?.folder },
  };
}

/** `builtIn` are the routes of the package's own plugins. */
export async function loadPlugins(files: string[], builtIn: Route[]): Promise<ServerPlugin[]> {
  const loaded: ServerPlugin[] = [];
  for (const file of files) {
    const plugin = await loadPlugin(file, builtIn, loaded).catch((error: unknown) => {
      throw error instanceof SetupError ? new SetupError(`--plugin ${file}: ${error.message}`) : error;
    });
    loaded.push(plugin);
  }
  return loaded;
}
