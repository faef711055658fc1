/** Reads and validates qiping.json. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { attempt, isError, once } from 'lodash-es';
import { validateDocument } from '../engine/schema/load/meta.ts';
import { parseJson } from '../engine/schema/load/parse-json.ts';
import { describeProblem, type Problem } from '../engine/schema/load/problem.ts';
import { SourceLocation } from '../engine/schema/load/source-location.ts';
import type { ProjectSpec } from '../engine/schema/spec.generated.ts';
import { SetupError } from '../engine/server/errors.ts';
import { isPath, resolveModules, resolveReferences } from '../engine/server/modules.ts';
import { packagePath } from '../engine/server/package-path.ts';
import { validatePluginName } from './built-in-plugins.ts';
import { defaultLocaleOf, validateLanguages, validateTimeZone } from './locale.ts';
import { GAS_PLATFORM, modulesOf, type Project, PROJECT_FILE } from './project.ts';

const SCHEMAS_FOLDER = 'schemas';

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The package's own schemas/ holds modules, and is not a project's folder. */
function findSchemas(folder: string, { schemas }: ProjectSpec): string | undefined {
  if (schemas) return isAbsolute(schemas) ? schemas : join(folder, schemas);
  const path = join(folder, SCHEMAS_FOLDER);
  return isFolder(path) && resolve(path) !== packagePath(SCHEMAS_FOLDER) ? path : undefined;
}

function validateModule(reference: string): string | undefined {
  const resolved = attempt(resolveModules, [reference]);
  return isError(resolved) ? resolved.message : undefined;
}

function validatePlugin(reference: string): string | undefined {
  if (!isPath(reference)) return validatePluginName(reference);
  return existsSync(reference)
    ? undefined
    : `There is no file ${reference}. Correct the path, or build the plugin.`;
}

function checkValues(folder: string, spec: ProjectSpec, location: SourceLocation): void {
  const report = (problem: string | undefined, ...keys: (string | number)[]): void => {
    if (problem) location.at(...keys).report(problem);
  };
  const { modules = [], plugins = [], timeZone, languages } = spec;
  if (timeZone !== undefined) report(validateTimeZone(timeZone), 'timeZone');
  if (languages) report(validateLanguages(languages), 'languages');
  resolveReferences(folder, modules).forEach((each, index) => report(validateModule(each), 'modules', index));
  resolveReferences(folder, plugins).forEach((each, index) => report(validatePlugin(each), 'plugins', index));
  const schemas = findSchemas(folder, spec);
  if (schemas && !isFolder(schemas))
    report(`There is no folder ${schemas}. Create it, or correct the path.`, 'schemas');
}

function readSpec(folder: string, file: string): ProjectSpec {
  const problems: Problem[] = [];
  const parsed = parseJson(new TextDecoder().decode(readFileSync(file)));
  if ('message' in parsed) throw new SetupError(describeProblem({ severity: 'error', file, ...parsed }));
  const location = new SourceLocation(problems, [{ file, json: parsed.json }]);
  const spec: ProjectSpec | undefined = validateDocument(parsed.json, 'project', location);
  if (spec) checkValues(folder, spec, location);
  if (!spec || problems.length > 0) throw new SetupError(problems.map(describeProblem).join('\n'));
  return spec;
}

/** The project that the folder's qiping.json describes. Without that file it is the gas platform. */
export function readProject(folder = '.'): Project {
  const file = join(folder, PROJECT_FILE);
  if (!existsSync(file)) return GAS_PLATFORM;
  const spec = readSpec(folder, file);
  const schemas = findSchemas(folder, spec);
  const modules = resolveReferences(folder, spec.modules ?? []);
  const defaults = defaultLocaleOf(modulesOf({ project: { modules }, schemas }));
  return {
    title: spec.title,
    modules,
    schemas,
    plugins: resolveReferences(folder, spec.plugins ?? []),
    timeZone: spec.timeZone ?? defaults.timeZone,
    languages: spec.languages ?? defaults.languages,
  };
}

/** The project of the working folder, as it was when the command started. */
export const workingProject = once(() => readProject());
