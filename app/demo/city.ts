/**
 * The steps that fill the gas modules. A step runs only if the project has its module. The steps of a list draw from
 * one sequence of random numbers, so changing their order changes the rows that tests rely on.
 */
import { getOrThrow } from '../../engine/schema/fields.ts';
import { loadRuleBook } from '../../plugins/archive/server/rule-book.ts';
import { addAccounts, type DemoLogin } from './accounts.ts';
import { addCylinderBatches, type CylinderBatch } from './archive/batches.ts';
import { addHistory } from './archive/history.ts';
import { addJobs } from './archive/jobs.ts';
import { addCylinderPhotos, addStationPhotos } from './archive/photos.ts';
import { addRepeatRule } from './archive/repeat-rule.ts';
import { addUnits, type Units } from './archive/units.ts';
import { type CityContext, createRandom, type DemoContext, hasModule } from './context.ts';
import { addDeliveries } from './delivery/deliveries.ts';
import { addControls } from './filling/controls.ts';
import { addEquipment } from './filling/equipment.ts';
import { addFillings } from './filling/fillings.ts';
import { addInspections, addInspectionWork } from './inspection/inspections.ts';
import { addInspectors } from './inspection/inspectors.ts';
import { addValves } from './inspection/valves.ts';
import { addInsurer, addPolicies } from './insurance/policies.ts';
import { addApplications } from './registration/applications.ts';
import { addPastTransfers } from './registration/past-transfers.ts';
import { addRegistrationRecords } from './registration/records.ts';
import { addAnnualAudits, addChecks } from './supervision/checks.ts';
import { addComplaints } from './supervision/complaints.ts';
import { addDeposits } from './supervision/deposits.ts';
import { addMonitors } from './supervision/monitors.ts';
import { addFeedback, addLaws } from './supervision/notices.ts';
import { addProjects } from './supervision/projects.ts';
import { addWarnings } from './supervision/warnings.ts';
import { addCertificates, addCertificateWork } from './vehicles/certificates.ts';
import { addVehicleReports } from './vehicles/reports.ts';
import { addVehiclePasses } from './vehicles/vehicle-passes.ts';
import { addVessels } from './vessels/vessels.ts';

type Step<Args extends unknown[] = []> = [
  module: string,
  add: (demo: CityContext, units: Units, ...args: Args) => Promise<void>,
];

const UNIT_STEPS: Step[] = [
  ['inspection', addInspectors],
  ['insurance', addInsurer],
];

const BATCH_STEPS: Step<[CylinderBatch]>[] = [
  ['inspection', addInspections],
  ['archive', addCylinderPhotos],
  ['vehicles', addCertificates],
  ['archive', addHistory],
  ['inspection', addValves],
  ['registration', addPastTransfers],
  ['filling', addFillings],
];

const STATION_STEPS: Step[] = [
  ['filling', addEquipment],
  ['archive', addStationPhotos],
  ['filling', addControls],
];

/** Each of these lists restarts the random numbers, so that its rows do not depend on the city's size. */
const CASE_STEPS: Step[][] = [
  [
    ['registration', addApplications],
    ['vehicles', addVehiclePasses],
    ['registration', addRegistrationRecords],
    ['archive', addRepeatRule],
    ['inspection', addInspectionWork],
    ['vehicles', addVehicleReports],
    ['vehicles', addCertificateWork],
    ['insurance', addPolicies],
    ['vessels', addVessels],
  ],
  [
    ['supervision', addChecks],
    ['supervision', addAnnualAudits],
    ['supervision', addProjects],
    ['supervision', addDeposits],
    ['supervision', addLaws],
    ['supervision', addFeedback],
  ],
  [['supervision', addMonitors]],
  [['supervision', addComplaints]],
  [['supervision', addWarnings]],
  [['archive', addJobs]],
  [['delivery', addDeliveries]],
];

async function runSteps<Args extends unknown[]>(
  steps: Step<Args>[],
  demo: CityContext,
  units: Units,
  ...args: Args
): Promise<void> {
  for (const [module, add] of steps) if (hasModule(demo, module)) await add(demo, units, ...args);
}

async function createCityContext(demo: DemoContext, size: CityContext['size']): Promise<CityContext> {
  const { db, catalog } = demo.context;
  const { options = [] } = getOrThrow(getOrThrow(catalog.entities, 'cylinder').fields, 'belongType');
  const [, second] = options.filter(({ offered }) => offered !== false);
  return { ...demo, size, ruleBook: await loadRuleBook(db), secondOwnership: second?.value ?? 0 };
}

/** Returns the accounts that it has added. */
export async function addCity(base: DemoContext, size: CityContext['size']): Promise<DemoLogin[]> {
  const demo = await createCityContext(base, size);
  const units = await addUnits(demo);
  await runSteps(UNIT_STEPS, demo, units);
  const accounts = await addAccounts(demo, units);
  for await (const batch of addCylinderBatches(demo, units)) await runSteps(BATCH_STEPS, demo, units, batch);
  await runSteps(STATION_STEPS, demo, units);
  for (const steps of CASE_STEPS) await runSteps(steps, { ...demo, random: createRandom() }, units);
  return accounts;
}
