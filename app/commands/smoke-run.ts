/** Runs the tests of the chosen pages, and reports on the console and in the files that were asked for. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compact } from 'lodash-es';
import { NO_SIMULATED_CALLERS } from '../../engine/testing/access-checks.ts';
import { htmlReport, SCREENSHOTS } from '../../engine/testing/html-report.ts';
import { junitReport } from '../../engine/testing/junit-report.ts';
import { countsOf, type PageRun, formatCounts } from '../../engine/testing/results.ts';
import { runPages } from '../../engine/testing/run-pages.ts';
import type { Invocation } from './command.ts';
import type { SmokeSetup } from './smoke-target.ts';
import { addWriteResults } from './smoke-writes.ts';

function printPage({ id, results }: PageRun): void {
  console.log(`${id}  ${formatCounts(results)}`);
  for (const { name, outcome, reason } of results)
    if (outcome !== 'passed' && reason !== NO_SIMULATED_CALLERS)
      console.log(`  ${outcome}: ${name}: ${reason}`);
}

export async function runSmoke({ value, flag }: Invocation, smokeSetup: SmokeSetup): Promise<number> {
  const { target, description } = smokeSetup;
  const [junit, html] = [value('junit'), value('html')];
  // A path that cannot be made is refused before the tests, not after them.
  for (const folder of compact([junit && dirname(junit), html])) mkdirSync(folder, { recursive: true });
  if (!target.simulatedCallers)
    console.log(`On every page, the tests of 403 and of scope are skipped: ${NO_SIMULATED_CALLERS}.`);

  const start = new Date();
  const pages = await runPages(target, smokeSetup.pages, {
    usesBrowser: !flag('no-browser'),
    screenshots: html && join(html, SCREENSHOTS),
    onPage: printPage,
  });
  if (smokeSetup.throwaway) await addWriteResults(smokeSetup.throwaway, pages);

  const run = {
    description,
    region: target.region,
    start,
    seconds: (Date.now() - start.getTime()) / 1000,
    pages,
  };
  if (junit) writeFileSync(junit, junitReport(run));
  if (html) writeFileSync(join(html, 'index.html'), htmlReport(run));
  const results = pages.flatMap((page) => page.results);
  console.log(formatCounts(results));
  const { passed, failed } = countsOf(results);
  return failed > 0 || passed === 0 ? 1 : 0;
}
