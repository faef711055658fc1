/** What a command runs: the project that qiping.json describes, or else the gas platform. */
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LOCAL_MODULE, type Module, readModule, resolveModules } from '../engine/server/modules.ts';
import type { SchemaFile } from '../engine/schema/load/layers.ts';
import { parseJson } from '../engine/schema/load/parse-json.ts';
import { readSchemaFile } from '../engine/server/read-schemas.ts';
import { SetupError } from '../engine/server/errors.ts';

export interface Project {
  title?: string;
  /** The names of built-in modules, and the absolute paths of others. */
  modules: string[];
  /** The project's own folder of schemas, which is merged over all the modules. */
  schemas?: string;
  /** The names of built-in plugins, and the absolute paths of others. */
  plugins: string[];
  timeZone: string;
  languages: string[];
}

export const GAS_PLATFORM: Project = {
  modules: [
    'core',
    'china',
    'archive',
    'registration',
    'inspection',
    'filling',
    'vehicles',
    'vessels',
    'analysis',
    'insurance',
    'supervision',
    'delivery',
  ],
  plugins: [],
  timeZone: 'Asia/Shanghai',
  languages: ['zh', 'en'],
};

export const PROJECT_FILE = 'qiping.json';

/** What decides which modules and plugins are loaded. `schemas` is the local folder. */
export interface ProjectSources {
  project?: Pick<Project, 'modules'> & Partial<Project>;
  schemas?: string;
}

/** The project's modules, weakest first. Core is always the first, and the local folder the last. */
export function modulesOf({ project = GAS_PLATFORM, schemas }: ProjectSources): Module[] {
  if (schemas && !existsSync(schemas)) throw new SetupError(`--schemas: there is no folder ${schemas}`);
  const local = schemas ? [readModule(resolve(schemas), LOCAL_MODULE)] : [];
  return resolveModules(['core', ...project.modules, ...local]);
}

const REGION_FILE = 'region.json';

/** Whether a module declares region codes. It reads only that file, so it also works on schemas that have errors. */
export function hasRegions(modules: Module[]): boolean {
  return modules.some((module) => {
    if (!existsSync(join(module.folder, REGION_FILE))) return false;
    const parsed = parseJson(readSchemaFile(module, REGION_FILE).text);
    return 'json' in parsed && Boolean(parsed.json.codes);
  });
}

/** The project's title, as a last patch of region.json. A region that has a title of its own keeps it. */
export function titlePatch({ title }: Project): SchemaFile[] {
  return title ? [{ file: PROJECT_FILE, place: REGION_FILE, text: JSON.stringify({ title }) }] : [];
}
