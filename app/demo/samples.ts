/** The rows that a module or the project's folder brings to the demo, as samples/<entity>.csv. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { map, uniq } from 'lodash-es';
import { storedFields } from '../../engine/schema/fields.ts';
import { suggest } from '../../engine/schema/load/problem.ts';
import type { Entity } from '../../engine/schema/model.ts';
import type { Sql } from '../../engine/server/database/database.ts';
import { RequestError, SetupError } from '../../engine/server/errors.ts';
import { importFile } from '../../engine/server/import/import-file.ts';
import { buildImportReply } from '../../engine/server/import/import-reply.ts';
import { type Context, createContext, type Runtime } from '../../engine/server/runtime.ts';
import { operatorContext } from '../install.ts';
import { loadChinaDemo } from './load-china.ts';

interface Sample {
  path: string;
  entity: Entity;
  context: Context;
}

/** An entity that only another region has is imported in that region. */
function resolveSample(runtime: Runtime, path: string): Sample {
  const { name } = parse(path);
  const known = new Set<string>();
  for (const region of [runtime.installation.region, ...runtime.schemas.regions]) {
    const context = createContext(runtime, operatorContext(runtime, region).caller, 'en');
    const entity = context.catalog.entities.get(name);
    if (entity?.table) return { path, entity, context };
    for (const each of context.catalog.entities.values()) if (each.table) known.add(each.name);
  }
  throw new SetupError(`${path}: No entity with a table is called "${name}". ${suggest(name, known)}`);
}

/** Sorts each sample after those that its refs point to. */
function sortByReferences(samples: Sample[]): Sample[] {
  const withTargets = (sample: Sample, trail: Sample[]): Sample[] => {
    if (trail.includes(sample)) return [];
    const targets = map(storedFields(sample.entity), ({ target }) => target?.name);
    const before = samples.filter(({ entity }) => targets.includes(entity.name));
    return [...before.flatMap((each) => withTargets(each, [...trail, sample])), sample];
  };
  return uniq(samples.flatMap((sample) => withTargets(sample, [])));
}

async function importSample({ path, entity, context }: Sample, db: Sql): Promise<string[]> {
  const file = { name: basename(path), bytes: readFileSync(path) };
  try {
    const outcome = await importFile({ ...context, db }, entity, {
      file,
      given: {},
      dryRun: false,
      isSeed: true,
    });
    const { rejected, ignored = [] } = buildImportReply(outcome, context);
    return [
      ...ignored.map((header) => `"${header}" is no stored field of ${entity.name}.`),
      ...rejected.map(({ row, Message }) => `row ${row}: ${Message}`),
    ];
  } catch (error) {
    if (error instanceof RequestError) return [context.t(error.phrase)];
    throw error;
  }
}

async function hasRows(db: Sql, { table }: Entity): Promise<boolean> {
  return (await db.selectFrom(table).select('id').limit(1).executeTakeFirst()) !== undefined;
}

function listSampleFiles(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.filter((name) => /^\w+\.(csv|xlsx?)$/i.test(name)).map((name) => join(folder, name));
}

/** Imports them all or none. A demo that has been in use gets only those whose table is still empty. */
export async function addSamples(runtime: Runtime, { isInUse = false } = {}): Promise<void> {
  const paths = runtime.modules.flatMap(({ folder }) => listSampleFiles(join(folder, 'samples')));
  if (paths.length === 0) return;
  const samples = sortByReferences(paths.map((path) => resolveSample(runtime, path)));
  const china = await loadChinaDemo(runtime);
  await runtime.database.sql.transaction().execute(async (db) => {
    await china?.addSampleDivisions(db);
    // Two modules may both have samples of an entity, so this is decided before any is imported.
    const wanted = [];
    for (const sample of samples) if (!isInUse || !(await hasRows(db, sample.entity))) wanted.push(sample);
    for (const sample of wanted) {
      const faults = await importSample(sample, db);
      if (faults.length > 0)
        throw new SetupError(faults.map((fault) => `${sample.path}: ${fault}`).join('\n'));
    }
  });
}
