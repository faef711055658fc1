import { resolve } from 'node:path';
import { difference, differenceBy, uniq } from 'lodash-es';
import type { JsonObject } from '../../engine/schema/json.ts';
import { describeProblem } from '../../engine/schema/load/problem.ts';
import type { Schemas } from '../../engine/schema/link/schemas.ts';
import type { Drift } from '../../engine/server/database/tables.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { LOCAL_MODULE, readModule, resolveModules } from '../../engine/server/modules.ts';
import { entitiesOf } from '../assemble.ts';
import { commandLine } from '../command-line.ts';
import { entityGenerator } from '../scaffold/entity.ts';
import { createFiles, assertFilesAbsent, mergeIntoFiles, loadWithFiles } from '../scaffold/folder.ts';
import { page, report } from '../scaffold/page.ts';
import { organisationGenerator } from '../scaffold/organisation.ts';
import { role } from '../scaffold/role.ts';
import {
  commaList,
  inRegion,
  type Generator,
  lookUp,
  type ScaffoldRequest,
  type Scaffold,
} from '../scaffold/scaffold.ts';
import { modulesOf } from '../project.ts';
import { draftChanges, draftFile, withScratchDatabase } from '../tables.ts';
import { assertRegionCode, type Command, type Invocation } from './command.ts';

function parseRequest(
  { setup, positionals: [, name = '', ...args], value, flag }: Invocation,
  folder: string,
): ScaffoldRequest {
  const schemas = loadWithFiles(setup, folder, {});
  return {
    name,
    args,
    value,
    flag,
    // The folder may not exist yet.
    modules: resolveModules([
      ...modulesOf({ project: setup.project }),
      readModule(resolve(folder), LOCAL_MODULE),
    ]),
    schemas,
    catalog: schemas.catalog(value('region')),
    withFiles: (files) => loadWithFiles(setup, folder, files),
  };
}

function buildGrants(
  { value, catalog }: ScaffoldRequest,
  { page: id }: Scaffold,
): Record<string, JsonObject> {
  const roles = (commaList(value('roles')) ?? []).map((name) => lookUp(catalog.roles, name, 'role'));
  return Object.fromEntries(
    roles.map(({ name }) => [
      inRegion(value('region'), `roles/${name}.json`),
      { pages: { [String(id)]: true } },
    ]),
  );
}

/**
 * If a role's `*` pattern would match the new page, marks the page as guarded, so that only the roles in --roles get
 * it.
 */
function guardFromWildcards(request: ScaffoldRequest, { files, page: id }: Scaffold): void {
  if (!id) return;
  const schemas = request.withFiles(files);
  const roles = [undefined, ...schemas.regions].flatMap((code) => [...schemas.catalog(code).roles.values()]);
  if (!roles.some(({ grants }) => grants.has(id))) return;
  const place = inRegion(request.value('region'), `pages/${id}.json`);
  files[place] = { ...(files[place] as JsonObject), guarded: true };
}

/**
 * Drafts the migration of the new tables. It refuses to include changes to other tables, which may lose data and so
 * must be read by the user in `qiping migration`.
 */
function draftNewTable(request: ScaffoldRequest, schemas: Schemas, folder: string): Promise<Drift> {
  const { modules } = request;
  return withScratchDatabase(modules, async (db) => {
    const pending = await draftChanges(db, entitiesOf(request.schemas), modules);
    if (pending.statements.length > 0)
      throw new SetupError(
        `Nothing was written, as other entities have changed. First run: ${commandLine('migration --write', folder)}`,
      );
    return draftChanges(db, entitiesOf(schemas), modules);
  });
}

function describeNext({ value }: ScaffoldRequest, { page: id, next = [] }: Scaffold, folder: string): string {
  const where = value('region') ? ` --region ${value('region')}` : '';
  const commands = id ? [`smoke ${id}${where}`, 'serve --demo --watch'] : next;
  const lines = ['', 'Next:', ...commands.map((command) => `  ${commandLine(command, folder)}`)];
  if (id) lines.push(`The page opens at /${id}.`);
  if (id && !value('roles'))
    lines.push(
      `Only the system manager has it, until roles/<name>.json says { "pages": { "${id}": true } }.`,
    );
  return lines.join('\n');
}

async function writeScaffold(request: ScaffoldRequest, scaffold: Scaffold, folder: string): Promise<void> {
  const { files, migration } = scaffold;
  assertFilesAbsent(folder, files);
  guardFromWildcards(request, scaffold);
  const grants = buildGrants(request, scaffold);
  const schemas = request.withFiles({ ...files, ...grants });
  if (migration) {
    const { path, text } = draftFile(
      await draftNewTable(request, schemas, folder),
      request.modules,
      migration,
    );
    files[path] = text;
  }
  await createFiles(folder, files);
  await mergeIntoFiles(folder, grants);
  for (const warning of differenceBy(schemas.check(), request.schemas.check(), describeProblem))
    console.log(describeProblem(warning));
  console.log(describeNext(request, scaffold, folder));
}

/** A module may add generators or replace core's, and may have its own test of --region. */
export function createNewCommand(
  more: Record<string, Generator> = {},
  assertRegion = assertRegionCode,
): Command {
  const generators = {
    page,
    report,
    entity: entityGenerator(),
    organisation: organisationGenerator(),
    role,
    ...more,
  };
  const values = uniq(Object.values(generators).flatMap((each) => each.values));
  const flags = uniq(Object.values(generators).flatMap((each) => each.flags ?? []));
  return {
    usage: Object.entries(generators)
      .map(([name, { usage }]) => `${name} ${usage}`)
      .join('\n  new '),
    summary: 'Writes the first files of one into your folder of schemas. It overwrites nothing.',
    positionals: [1, Infinity],
    values,
    flags,
    async run(invocation) {
      const {
        setup,
        positionals: [kind = '', name, ...args],
        value,
        flag,
      } = invocation;
      const generator = lookUp(new Map(Object.entries({ ...generators, list: page })), kind, 'kind of file');
      const folder = setup.schemas;
      if (!folder) throw new SetupError('Say which folder gets the files, as with --schemas my-schemas.');
      const given = [...values.filter((option) => value(option) !== undefined), ...flags.filter(flag)];
      const [unsupported] = difference(given, generator.values, generator.flags ?? []);
      const usage = `Usage: qiping new ${kind} ${generator.usage}`;
      if (unsupported) throw new SetupError(`--${unsupported} does not apply. ${usage}`);
      if (!name || (args.length > 0 && !generator.takesArgs)) throw new SetupError(usage);
      const request = parseRequest(invocation, folder);
      const region = value('region');
      if (region !== undefined) assertRegion(region, request.schemas);
      await writeScaffold(request, generator.generate(request), folder);
    },
  };
}

export const newCommand = createNewCommand();
