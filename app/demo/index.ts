import { sql } from 'kysely';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { Runtime } from '../../engine/server/runtime.ts';
import { defaultsOf } from '../../engine/server/write/defaults.ts';
import { assignNumbers } from '../../engine/server/write/sequences.ts';
import { insertRows } from '../../engine/server/write/statements.ts';
import { install, operatorContext } from '../install.ts';
import { addAccounts, DEMO_PASSWORD } from './accounts.ts';
import { createRandom, type DemoContext, hasModule } from './context.ts';
import { addAdministration } from './core/administration.ts';
import { loadChinaDemo } from './load-china.ts';
import { createPictureStore } from './pictures.ts';
import { addRoleAccounts } from './role-accounts.ts';
import { addSamples } from './samples.ts';

export interface DemoSize {
  region?: string;
  cylinders?: number;
  fillings?: number;
  years?: number;
}

/**
 * Fills an empty database with seeded rows for each of the project's modules, dated back from today, in one
 * transaction.
 */
export async function fillDemo(
  runtime: Runtime,
  { region: asked, cylinders = 5000, fillings = cylinders * 4, years = 2 }: DemoSize = {},
): Promise<void> {
  const china = await loadChinaDemo(runtime);
  const region = asked ?? china?.DEFAULT_REGION;
  const { entities } = runtime.schemas.catalog(region);
  await runtime.database.sql.transaction().execute(async (db) => {
    const context = { ...operatorContext(runtime, region), db };
    const add: DemoContext['add'] = async (name, rows) => {
      const entity = getOrThrow(entities, name);
      const defaults = defaultsOf(entity, context);
      const newRows = rows.map((row) => ({ ...defaults, ...row }));
      await assignNumbers(context, entity, newRows);
      const ids = await insertRows(db, entity, newRows);
      return rows.map((row, index) => ({ ...row, id: ids[index] ?? 0 }));
    };
    const demo = {
      add,
      context,
      random: createRandom(),
      now: new Date(),
      picture: createPictureStore(runtime.files),
    };
    await install(db, { region, demo: true });
    if (region) await china?.addDivisions(db, [region, ...runtime.schemas.regions]);
    const accounts = hasModule(demo, 'archive')
      ? await (await import('./city.ts')).addCity(demo, { cylinders, fillings, years })
      : await addAccounts(demo);
    await china?.addChinaRows(demo);
    await addAdministration(demo, accounts);
  });
  await sql`analyze`.execute(runtime.database.sql);
  runtime.installation = { isInstalled: true, region, demo: true };
  await runtime.configuration.refresh(runtime.database.sql);
  await addSamples(runtime);
  await addRoleAccounts(runtime, DEMO_PASSWORD);
}

/** Gives a demo that is in use the samples and the accounts of the entities and roles that were added since. */
export async function updateDemo(runtime: Runtime): Promise<void> {
  await addSamples(runtime, { isInUse: true });
  await addRoleAccounts(runtime, DEMO_PASSWORD);
}

/** The region in which to fill a demo, so that it has rows for the pages of this one. */
export async function demoRegionFor(runtime: Runtime, region?: string): Promise<string | undefined> {
  return region && ((await loadChinaDemo(runtime))?.cityFor(region) ?? region);
}
