import { filter, map } from 'lodash-es';
import { getOrThrow } from '../../engine/schema/fields.ts';
import { catalogFor, type Runtime } from '../../engine/server/runtime.ts';
import { countsOf, type PageRun } from '../../engine/testing/results.ts';
import { smokeWrites } from '../../engine/testing/writes/smoke-writes.ts';
import { WEB_ROOT } from '../assemble.ts';
import { demoCallers } from '../demo/accounts.ts';

/** Tests the forms and transitions of these pages on a demo city, and adds to the pages' results. */
export async function addWriteResults(demo: Runtime, runs: PageRun[]): Promise<void> {
  const pages = runs.map(({ id }) => getOrThrow(catalogFor(demo).pages, id));
  const tested = await smokeWrites(demo, WEB_ROOT, await demoCallers(demo), pages);
  if (tested.length === 0) return;
  for (const run of runs)
    run.results.push(...map(filter(tested, { page: { id: run.id } }), 'results').flat());
  const { passed, failed, skipped } = countsOf(tested.map(({ results }) => results[0]));
  console.log(`Forms and transitions  ${passed} accepted, ${failed} failed, ${skipped} skipped`);
  for (const { page, results } of tested)
    for (const { name, outcome, reason } of results)
      if (outcome !== 'passed') console.log(`  ${outcome}: ${page.id}: ${name}: ${reason}`);
}
