/** A module is a folder of schemas. The package's own and a customer's are read by the same code. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { pick } from 'lodash-es';
import { parseManifest } from '../schema/load/manifest.ts';
import { describeProblem, suggest } from '../schema/load/problem.ts';
import type { ModuleSpec } from '../schema/spec.generated.ts';
import { packagePath } from './package-path.ts';
import { readSchemaFile } from './read-schemas.ts';
import { SetupError } from './errors.ts';

const MANIFEST = 'module.json';
const BUILT_IN = packagePath('schemas');

/** The module name of the folder that `--schemas`, or "schemas" in qiping.json, gives. */
export const LOCAL_MODULE = 'local';

export interface Module extends Pick<ModuleSpec, 'timeZone' | 'defaultLanguages' | 'textOrder'> {
  name: string;
  folder: string;
  /** The names of built-in modules, and the absolute paths of others. */
  requires: string[];
  /** The names of built-in plugins, and the absolute paths of others. */
  plugins: string[];
}

/** A list of modules or plugins names the built-in ones by a single word, and any other by its path. */
export function isPath(reference: string): boolean {
  return /[./\\]/.test(reference);
}

/** Makes the paths in a list of modules or plugins absolute, and leaves the names as they are. */
export function resolveReferences(folder: string, references: string[]): string[] {
  return references.map((reference) => (isPath(reference) ? resolve(folder, reference) : reference));
}

export function builtInModuleNames(): string[] {
  // The folder `meta` has a module.json too, which is the manifest's JSON Schema.
  return readdirSync(BUILT_IN).filter(
    (name) => name !== 'meta' && existsSync(join(BUILT_IN, name, MANIFEST)),
  );
}

export function isBuiltInModule({ folder }: Pick<Module, 'folder'>): boolean {
  return dirname(folder) === BUILT_IN;
}

export function readModule(folder: string, name = basename(folder)): Module {
  if (!existsSync(join(folder, MANIFEST))) return { name, folder, requires: [], plugins: [] };
  const { manifest, problems } = parseManifest(readSchemaFile({ name, folder }, MANIFEST));
  if (!manifest) throw new SetupError(problems.map(describeProblem).join('\n'));
  return {
    name,
    folder,
    requires: resolveReferences(folder, manifest.requires ?? []),
    plugins: resolveReferences(folder, manifest.plugins ?? []),
    ...pick(manifest, 'timeZone', 'defaultLanguages', 'textOrder'),
  };
}

function findModule(reference: string): Module {
  if (isPath(reference)) {
    if (statSync(reference, { throwIfNoEntry: false })?.isDirectory()) return readModule(reference);
    throw new SetupError(`There is no module folder ${reference}.`);
  }
  const names = builtInModuleNames();
  if (names.includes(reference)) return readModule(join(BUILT_IN, reference));
  throw new SetupError(
    `Unknown module "${reference}". ${suggest(reference, names)} Name a folder of your own by its path, such as ./${reference}.`,
  );
}

/** The modules in the order in which they are merged: as listed, but each after all that it requires. */
export function resolveModules(listed: (string | Module)[]): Module[] {
  const resolved = new Map<string, Module>();
  const visit = (reference: string | Module, requiredBy: Module[]): void => {
    const module = typeof reference === 'string' ? findModule(reference) : reference;
    const chain = [...requiredBy, module];
    if (requiredBy.some(({ folder }) => folder === module.folder))
      throw new SetupError(`Modules require each other: ${chain.map(({ name }) => name).join(' > ')}.`);
    if (resolved.get(module.name)?.folder === module.folder) return;
    for (const required of module.requires) visit(required, chain);
    const duplicate = resolved.get(module.name);
    if (duplicate)
      throw new SetupError(
        `Two modules are called "${module.name}": ${duplicate.folder} and ${module.folder}. Rename one.`,
      );
    resolved.set(module.name, module);
  };
  for (const reference of listed) visit(reference, []);
  return [...resolved.values()];
}
