/** Generates a page's tests from its schema, and runs them. */
import assert from 'node:assert/strict';
import pLimit from 'p-limit';
import type { Browser } from 'playwright-core';
import { accessChecks, permissionChecks } from './access-checks.ts';
import { browserChecks } from './browser-checks.ts';
import { dashboardChecks } from './dashboard-checks.ts';
import { documentChecks } from './document-checks.ts';
import { exportChecks } from './export-checks.ts';
import { filterChecks } from './filter-checks.ts';
import { reportChecks } from './report-checks.ts';
import type { Result } from './results.ts';
import { rowChecks } from './row-checks.ts';
import { takeScreenshot } from './screenshot.ts';
import { type Check, type ListedPage, PageUnderTest, type Target } from './page-under-test.ts';

export type { Result };

export async function runCheck(check: Check): Promise<Result> {
  try {
    const reason = (await check.run()) ?? undefined;
    return { name: check.name, outcome: reason ? 'skipped' : 'passed', reason };
  } catch (error) {
    const { message } = error as Error;
    return { name: check.name, outcome: 'failed', reason: message.split('\n')[0], details: message };
  }
}

async function runInOrder(checks: Check[]): Promise<Result[]> {
  const results = [];
  for (const check of checks) results.push(await runCheck(check));
  return results;
}

/**
 * On a server in use, two replies may differ because somebody wrote in between. Such a check is skipped, but an error
 * reply still fails it.
 */
function skipIfRowsChanged(tested: PageUnderTest, check: Check): Check {
  const run = async (): Promise<string | void> => {
    try {
      return await check.run();
    } catch (error) {
      if (!(error instanceof assert.AssertionError) || !(await tested.hasChanged())) throw error;
      return `its rows changed meanwhile, which may be why ${error.message.split('\n')[0]}`;
    }
  };
  return tested.target.isDeployed && !check.readsOnce ? { ...check, run } : check;
}

function httpChecks(tested: PageUnderTest): Check[] {
  if (tested.view.kind === 'dashboard') return [...dashboardChecks(tested), ...permissionChecks(tested)];
  const comparisons = [
    rowChecks,
    tested.view.report ? reportChecks : filterChecks,
    exportChecks,
    documentChecks,
  ]
    .flatMap((checksOf) => checksOf(tested))
    .map((check) => skipIfRowsChanged(tested, check));
  return [...comparisons, ...(tested.target.tableChecks?.(tested) ?? []), ...accessChecks(tested)];
}

/** Pages share a browser tab, so their browser checks run one at a time while their HTTP checks run concurrently. */
const browserQueue = pLimit(1);

/** With a browser and a `screenshot`, a picture of the page is saved at that path, however its tests end. */
export async function smokeTest(
  target: Target,
  page: ListedPage,
  browser?: Browser,
  screenshot?: string,
): Promise<Result[]> {
  if (page.skipReason) return [{ name: 'has rows', outcome: 'skipped', reason: page.skipReason }];
  const tested = new PageUnderTest(target, page);
  const loading = await runCheck({
    name: 'has rows',
    async run() {
      await tested.load();
      if (tested.view.kind === 'dashboard') return;
      if ((page.mayBeEmpty || target.isDeployed) && tested.rows.length === 0) return 'the page has no rows';
      assert.ok(tested.rows.length > 0, 'the page has no rows, so nothing about it can be tested');
    },
  });
  const hasRows = loading.outcome === 'passed';
  const withoutRows = loading.outcome === 'skipped' ? permissionChecks(tested) : [];
  const onScreen = async (): Promise<Result[]> => {
    if (!browser) return [];
    const results = await runInOrder(hasRows ? browserChecks(tested, browser) : []);
    if (!screenshot) return results;
    const taking = await runCheck({
      name: 'a screenshot is taken',
      run: () => takeScreenshot(browser, tested, screenshot),
    });
    return taking.outcome === 'passed' ? results : [...results, taking];
  };
  const ran = await Promise.all([
    runInOrder(hasRows ? httpChecks(tested) : withoutRows),
    browserQueue(onScreen),
  ]);
  return [loading, ...ran.flat()];
}
