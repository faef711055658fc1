/** What a command runs: the project that qiping.json describes, or else the gas platform. */
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  LOCAL_MODULE,
  type Module,
  readModule,
  resolveModules,
  resolveReferences,
} from '../engine/server/modules.ts';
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
  ],
  plugins: [],
  timeZone: 'Asia/Shanghai',
  languages: ['zh', 'en'],
};

export function readProject(folder = '.'): Project {
  const file = resolve(folder, 'qiping.json');
  if (!existsSync(file)) return GAS_PLATFORM;
  const project = { ...GAS_PLATFORM, ...(JSON.parse(readFileSync(file, 'utf8')) as Partial<Project>) };
  return {
    ...project,
    modules: resolveReferences(folder, project.modules),
    plugins: resolveReferences(folder, project.plugins),
  };
}

/** The project's modules, weakest first. Core is always the first, and the local folder the last. */
export function modulesOf({
  project = GAS_PLATFORM,
  schemas,
}: {
  project?: Project;
  schemas?: string;
}): Module[] {
  if (schemas && !existsSync(schemas)) throw new SetupError(`--schemas: there is no folder ${schemas}`);
  const local = schemas ? [readModule(resolve(schemas), LOCAL_MODULE)] : [];
  return resolveModules(['core', ...project.modules, ...local]);
}
