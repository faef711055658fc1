import { sql } from 'kysely';
import { range } from 'lodash-es';
import { getOrThrow } from '../../engine/schema/fields.ts';
import type { Runtime } from '../../engine/server/runtime.ts';
import { defaultsOf, insertRows } from '../../engine/server/write/statements.ts';
import { loadRuleBook } from '../../plugins/archive/server/rule-book.ts';
import { install, operatorContext } from '../install.ts';
import { addAccounts } from './accounts.ts';
import { addAdministration } from './administration.ts';
import { addApplications } from './applications.ts';
import { addBoundaries } from './boundaries.ts';
import { addCertificates, addCertificateWork } from './certificates.ts';
import city from './city.json';
import { addComplaints } from './complaints.ts';
import { makeCylinder } from './cylinders.ts';
import { Dice } from './dice.ts';
import { addEquipment } from './equipment.ts';
import { addFillings } from './fillings.ts';
import { addInspections, addInspectionWork } from './inspections.ts';
import { addInsurance } from './insurance.ts';
import { addJobs } from './jobs.ts';
import { addJointSupervision } from './joint-supervision.ts';
import { addMonitors } from './monitors.ts';
import { photosOf, pictureStore } from './pictures.ts';
import { addSamples } from './samples.ts';
import { addPapers, addSupervision, statusOf } from './supervision.ts';
import { addUnits, type Units } from './units.ts';
import { addVessels } from './vessels.ts';
import { addWarnings } from './warnings.ts';
import type { Workshop } from './workshop.ts';

export interface DemoSize {
  region?: string;
  cylinders?: number;
  fillings?: number;
  years?: number;
}

const SEED = 20_240_301;
/** A city of any size is made this many rows at a time. */
const BATCH = 5000;
/** The newest cylinders have pictures: those are the ones that a visitor opens. */
const PHOTOGRAPHED = 1000;

async function addCylinders(
  workshop: Workshop,
  units: Units,
  total: number,
  fillings: number,
): Promise<void> {
  const fillingsUpTo = (count: number): number => Math.round((fillings * count) / total);
  for (const done of range(0, total, BATCH)) {
    const end = Math.min(done + BATCH, total);
    const cylinders = range(done, end).map((index) => makeCylinder(workshop, units, index + 1));
    for (const cylinder of cylinders) Object.assign(cylinder.row, statusOf(workshop, cylinder));
    const stored = await workshop.add(
      'cylinder',
      cylinders.map(({ row }) => row),
    );
    cylinders.forEach(({ row }, index) => (row.id = stored[index]?.id));
    const photographed = cylinders.filter((_, index) => done + index >= total - PHOTOGRAPHED);
    await addInspections(workshop, cylinders, new Set(photographed));
    await workshop.add(
      'file',
      (await Promise.all(photographed.map((cylinder) => photosOf(workshop, cylinder)))).flat(),
    );
    await addCertificates(workshop, units, cylinders);
    await addPapers(workshop, units, cylinders);
    // The planner must know that these tables are no longer empty, or the rules' look-ups would scan them.
    if (done < 4 * BATCH) await sql`analyze cylinder, filling, filling_check`.execute(workshop.context.db);
    await addFillings(workshop, units, cylinders, fillingsUpTo(end) - fillingsUpTo(done), done === 0);
  }
}

/** Fills an empty database with a seeded city, dated back from today. It is filled wholly or not at all. */
export async function fillDemo(
  runtime: Runtime,
  { region = city.region, cylinders = 5000, fillings = cylinders * 4, years = 2 }: DemoSize = {},
): Promise<void> {
  const { entities } = runtime.schemas.catalog(region);
  const ownerships = getOrThrow(getOrThrow(entities, 'cylinder').fields, 'belongType').options?.filter(
    ({ offered }) => offered !== false,
  );
  await runtime.database.sql.transaction().execute(async (db) => {
    const add: Workshop['add'] = async (name, rows) => {
      const entity = getOrThrow(entities, name);
      const defaults = defaultsOf(entity);
      const ids = await insertRows(
        db,
        entity,
        rows.map((row) => ({ ...defaults, ...row })),
      );
      return rows.map((row, index) => ({ ...row, id: ids[index] ?? 0 }));
    };
    const workshop = {
      add,
      context: { ...operatorContext(runtime, region), db },
      dice: new Dice(SEED),
      now: new Date(),
      years,
      book: await loadRuleBook(db),
      picture: pictureStore(runtime.files),
      secondOwnership: ownerships?.[1]?.value ?? 0,
    };
    await install(runtime, db, { region, demo: true });
    const units = await addUnits(workshop, region);
    const accounts = await addAccounts(workshop, db, units);
    await addCylinders(workshop, units, cylinders, fillings);
    await addEquipment(workshop, units);
    await addSupervision(workshop, units);
    const office = { ...workshop, dice: new Dice(SEED) };
    await addApplications(office, units, cylinders);
    await addInspectionWork(office, units);
    await addCertificateWork(office, units);
    await addInsurance(office, units);
    await addVessels(office, units);
    for (const addPart of [addJointSupervision, addMonitors, addComplaints, addWarnings, addBoundaries])
      await addPart({ ...workshop, dice: new Dice(SEED) }, units);
    await addJobs(workshop);
    await addAdministration(workshop.context, workshop, accounts);
  });
  await sql`analyze`.execute(runtime.database.sql);
  runtime.installation = { region, demo: true };
  await runtime.configuration.refresh(runtime.database.sql);
  await addSamples(runtime);
}
