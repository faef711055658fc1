import { differenceBy, uniq } from 'lodash-es';
import { isDivision } from '../../plugins/china/division-code.ts';
import type { JsonObject } from '../../engine/schema/json.ts';
import { describeProblem } from '../../engine/schema/load/problem.ts';
import type { Schemas } from '../../engine/schema/link/schemas.ts';
import type { Drift } from '../../engine/server/database/tables.ts';
import { SetupError } from '../../engine/server/errors.ts';
import { listedName } from '../../plugins/china/server/divisions.ts';
import { entitiesOf, type Setup } from '../assemble.ts';
import { commandLine } from '../command-line.ts';
import { entity } from '../scaffold/entity.ts';
import { createFiles, assertFilesAbsent, mergeIntoFiles, loadWithFiles } from '../scaffold/folder.ts';
import { page, report } from '../scaffold/page.ts';
import { unknownRegionError, region } from '../scaffold/region.ts';
import {
  commaList,
  inRegion,
  type Generator,
  lookUp,
  type ScaffoldRequest,
  type Scaffold,
} from '../scaffold/scaffold.ts';
import { modulesOf } from '../project.ts';
import { draftFile, draftMigration } from '../tables.ts';
import type { Command, Invocation } from './command.ts';

const GENERATORS = new Map<string, Generator>(Object.entries({ page, report, entity, region }));
const VALUES = uniq([...GENERATORS.values()].flatMap(({ values }) => values));
const FLAGS = uniq([...GENERATORS.values()].flatMap(({ flags = [] }) => flags));

function parseRequest(
  { setup, positionals: [what, name, ...more], value, flag }: Invocation,
  generator: Generator,
  folder: string,
): ScaffoldRequest {
  const { usage, values, flags = [], takesArgs: takesMore } = generator;
  const given = [...VALUES.filter((option) => value(option) !== undefined), ...FLAGS.filter(flag)];
  const unsupported = given.find((option) => ![...values, ...flags].includes(option));
  if (!name || unsupported || (more.length > 0 && !takesMore))
    throw new SetupError(
      `${unsupported ? `--${unsupported} does not apply. ` : ''}Usage: qiping new ${what} ${usage}`,
    );
  const schemas = loadWithFiles(setup, folder, {});
  const code = value('region');
  if (code !== undefined && !listedName(code) && !(isDivision(code) && schemas.regions.includes(code)))
    throw unknownRegionError(code);
  const catalog = schemas.catalog(code);
  return {
    name,
    args: more,
    value,
    flag,
    schemas,
    catalog,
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
async function draftNewTable({ catalog }: ScaffoldRequest, schemas: Schemas, setup: Setup): Promise<Drift> {
  const draft = await draftMigration(entitiesOf(schemas), modulesOf(setup));
  const added = [...schemas.catalog().entities.values()].filter(({ name }) => !catalog.entities.has(name));
  if (draft.statements.every((statement) => added.some(({ table }) => statement.includes(`"${table}"`))))
    return draft;
  throw new SetupError(
    `Nothing was written, as other entities have changed. First run: ${commandLine('migration --write', setup.schemas)}`,
  );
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

export const newCommand: Command = {
  usage: [...GENERATORS].map(([name, { usage }]) => `${name} ${usage}`).join('\n  new '),
  summary: 'Starts one in the --schemas folder, from what exists. It overwrites nothing.',
  positionals: [1, Infinity],
  values: VALUES,
  flags: FLAGS,
  async run(invocation) {
    const generator = lookUp(GENERATORS, invocation.positionals[0] ?? '', 'kind of file');
    const folder = invocation.setup.schemas;
    if (!folder) throw new SetupError('Say which folder gets the files, as with --schemas my-schemas.');
    const request = parseRequest(invocation, generator, folder);
    const scaffold = generator.generate(request);
    const { files, migration } = scaffold;
    assertFilesAbsent(folder, files);
    guardFromWildcards(request, scaffold);
    const grants = buildGrants(request, scaffold);
    const schemas = request.withFiles({ ...files, ...grants });
    if (migration) {
      const draft = await draftNewTable(request, schemas, invocation.setup);
      const { path, text } = draftFile(draft, modulesOf(invocation.setup), migration);
      files[path] = text;
    }
    await createFiles(folder, files);
    await mergeIntoFiles(folder, grants);
    for (const warning of differenceBy(schemas.check(), request.schemas.check(), describeProblem))
      console.log(describeProblem(warning));
    console.log(describeNext(request, scaffold, folder));
  },
};
