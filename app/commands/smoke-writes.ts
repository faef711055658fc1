import { filter, map } from 'lodash-es';
import { getOrThrow } from '../../engine/schema/fields.ts';
import { catalogFor, type Runtime } from '../../engine/server/runtime.ts';
import { countsOf, formatCounts, type PageRun } from '../../engine/testing/results.ts';
import { smokeAutomations } from '../../engine/testing/writes/smoke-automations.ts';
import { smokeWrites } from '../../engine/testing/writes/smoke-writes.ts';
import { WEB_ROOT } from '../assemble.ts';
import { demoCallers } from '../demo/accounts.ts';
import { operatorContext } from '../install.ts';

/** Tests the forms, transitions and automations of these pages on a demo city, and adds to the pages' results. */
export async function addWriteResults(demo: Runtime, runs: PageRun[]): Promise<void> {
  const pages = runs.map(({ id }) => getOrThrow(catalogFor(demo).pages, id));
  const users = await demoCallers(demo);
  const automated = await smokeAutomations(operatorContext(demo), WEB_ROOT, users, pages);
  for (const run of runs) run.results.push(...(automated.get(run.id) ?? []));
  const ofAutomations = [...automated.values()].flat();
  if (ofAutomations.length > 0) console.log(`Automations  ${formatCounts(ofAutomations)}`);
  for (const { name, outcome, reason } of ofAutomations)
    if (outcome !== 'passed') console.log(`  ${outcome}: ${name}: ${reason}`);

  const tested = await smokeWrites(demo, WEB_ROOT, users, pages);
  if (tested.length === 0) return;
  for (const run of runs)
    run.results.push(...map(filter(tested, { page: { id: run.id } }), 'results').flat());
  const { passed, failed, skipped } = countsOf(tested.map(({ results }) => results[0]));
  console.log(`Forms and transitions  ${passed} accepted, ${failed} failed, ${skipped} skipped`);
  for (const { page, results } of tested)
    for (const { name, outcome, reason } of results)
      if (outcome !== 'passed') console.log(`  ${outcome}: ${page.id}: ${name}: ${reason}`);
}
