/** Finds a plugin's cells and screens, and what would keep a browser from loading them. */
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { init, parse } from 'es-module-lexer';
import { SHARED_MODULES } from '../../schema/protocol.ts';
import { SetupError } from '../errors.ts';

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

function listComponents(folder: string, kind: 'cells' | 'screens'): string[] {
  const files = existsSync(join(folder, kind)) ? readdirSync(join(folder, kind)) : [];
  return files.flatMap((name) => {
    const part = /^([\w-]+)\.js$/.exec(name)?.[1];
    if (!part) return [];
    const file = join(folder, kind, name);
    if (!lex(file)[1].some(({ n }) => n === 'default'))
      throw new SetupError(`${kind}/${name} has no default export. Export its component so.`);
    assertLoadable(folder, file, new Set());
    return part;
  });
}

export async function readWebFolder(
  pluginFile: string,
  web: string,
): Promise<{ folder: string; cells: string[]; screens: string[] }> {
  const folder = resolve(dirname(pluginFile), web);
  if (isInside(folder, pluginFile))
    throw new SetupError('Anybody can download the web folder, so it must not hold the plugin itself.');
  await init;
  const [cells, screens] = [listComponents(folder, 'cells'), listComponents(folder, 'screens')];
  if (cells.length + screens.length === 0)
    throw new SetupError(`There is no cells/<name>.js and no screens/<name>.js in ${folder}.`);
  return { folder, cells, screens };
}
