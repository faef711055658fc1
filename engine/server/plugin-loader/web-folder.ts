/** Finds a plugin's browser modules, and what would keep a browser from loading them. */
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { init, parse } from 'es-module-lexer';
import { SHARED_MODULES } from '../../schema/protocol.ts';
import { SetupError } from '../errors.ts';
import type { LoadedPlugin } from '../plugin.ts';

const ENTRY = 'index.js';

const isInside = (folder: string, path: string): boolean => path.startsWith(join(folder, sep));

function lex(file: string): ReturnType<typeof parse> {
  try {
    return parse(readFileSync(file, 'utf8'), file);
  } catch (error) {
    throw new SetupError((error as Error).message);
  }
}

/** Follows a module's imports, which must all lead to the app's shared modules or to files of the folder. */
function assertLoadable(folder: string, file: string, seen: Set<string>): void {
  if (seen.has(file)) return;
  seen.add(file);
  for (const { n: name } of lex(file)[0]) {
    if (name === undefined || SHARED_MODULES.has(name)) continue;
    const about = `${relative(folder, file)} imports "${name}"`;
    if (!/^\.\.?\//.test(name))
      throw new SetupError(
        `${about}. The app shares only ${[...SHARED_MODULES.keys()].join(', ')}: bundle the rest into the web folder.`,
      );
    const target = resolve(dirname(file), name);
    if (!isInside(folder, target) || !statSync(target, { throwIfNoEntry: false })?.isFile())
      throw new SetupError(`${about}, which is no file in the web folder. A browser needs the ending too.`);
    if (/\.m?js$/.test(target)) assertLoadable(folder, target, seen);
  }
}

function assertUsable(folder: string, path: string): void {
  const file = join(folder, path);
  if (!lex(file)[1].some(({ n }) => n === 'default'))
    throw new SetupError(
      `${path} has no default export. Export its ${path === ENTRY ? 'WebPlugin' : 'component'} so.`,
    );
  assertLoadable(folder, file, new Set());
}

function listComponents(folder: string, kind: string): string[] {
  const files = existsSync(join(folder, kind)) ? readdirSync(join(folder, kind)) : [];
  const parts = files.flatMap((name) => /^([\w-]+)\.js$/.exec(name)?.[1] ?? []);
  for (const part of parts) assertUsable(folder, `${kind}/${part}.js`);
  return parts;
}

export async function readWebFolder(
  pluginName: string,
  pluginFile: string,
  web: string,
): Promise<Pick<LoadedPlugin, 'webFolder' | 'hasWebEntry' | 'cells' | 'inputs' | 'screens'>> {
  const folder = resolve(dirname(pluginFile), web);
  if (isInside(folder, pluginFile))
    throw new SetupError('Anybody can download the web folder, so it must not hold the plugin itself.');
  await init;
  const namesIn = (kind: string): string[] =>
    listComponents(folder, kind).map((part) => `${pluginName}/${part}`);
  const parts = { cells: namesIn('cells'), inputs: namesIn('inputs'), screens: namesIn('screens') };
  const hasWebEntry = existsSync(join(folder, ENTRY));
  if (hasWebEntry) assertUsable(folder, ENTRY);
  else if (Object.values(parts).flat().length === 0)
    throw new SetupError(
      `There is no cells/<name>.js, inputs/<name>.js, screens/<name>.js or ${ENTRY} in ${folder}.`,
    );
  return { webFolder: folder, hasWebEntry, ...parts };
}
