/** Generates a page's tests from its schema, and runs them. */
import assert from 'node:assert/strict';
import pLimit from 'p-limit';
import type { Browser } from 'playwright-core';
import { accessChecks, permissionChecks } from './access-checks.ts';
import { browserChecks } from './browser-checks.ts';
import { exportChecks } from './export-checks.ts';
import { filterChecks } from './filter-checks.ts';
import { reportChecks } from './report-checks.ts';
import type { Result } from './results.ts';
import { rowChecks } from './row-checks.ts';
import { takeScreenshot } from './screenshot.ts';
import { type Check, type ListedPage, Subject, type Target } from './subject.ts';

export type { Result };

export async function resultOf(check: Check): Promise<Result> {
  try {
    const reason = (await check.run()) ?? undefined;
    return { name: check.name, outcome: reason ? 'skipped' : 'passed', reason };
  } catch (error) {
    const { message } = error as Error;
    return { name: check.name, outcome: 'failed', reason: message.split('\n')[0], details: message };
  }
}

async function inTurn(checks: Check[]): Promise<Result[]> {
  const results = [];
  for (const check of checks) results.push(await resultOf(check));
  return results;
}

/**
 * On a server in use, two replies may differ because somebody wrote in between. Such a check is skipped, but an error
 * reply still fails it.
 */
function unlessChanged(subject: Subject, check: Check): Check {
  const run = async (): Promise<string | void> => {
    try {
      return await check.run();
    } catch (error) {
      if (!(error instanceof assert.AssertionError) || !(await subject.hasChanged())) throw error;
      return `its rows changed meanwhile, which may be why ${error.message.split('\n')[0]}`;
    }
  };
  return subject.target.isDeployed && !check.standsAlone ? { ...check, run } : check;
}

function httpChecks(subject: Subject): Check[] {
  const comparisons = [rowChecks, subject.view.report ? reportChecks : filterChecks, exportChecks]
    .flatMap((checksOf) => checksOf(subject))
    .map((check) => unlessChanged(subject, check));
  return [...comparisons, ...(subject.target.tableChecks?.(subject) ?? []), ...accessChecks(subject)];
}

/** Pages share a browser tab, so their browser checks run one at a time while their HTTP checks run concurrently. */
const onItsTurn = pLimit(1);

/** With a browser and a `screenshot`, a picture of the page is saved at that path, however its tests end. */
export async function smokeTest(
  target: Target,
  page: ListedPage,
  browser?: Browser,
  screenshot?: string,
): Promise<Result[]> {
  if (page.obstacle) return [{ name: 'has rows', outcome: 'skipped', reason: page.obstacle }];
  const subject = new Subject(target, page);
  const loading = await resultOf({
    name: 'has rows',
    async run() {
      await subject.load();
      if ((page.mayBeEmpty || target.isDeployed) && subject.rows.length === 0) return 'the page has no rows';
      assert.ok(subject.rows.length > 0, 'the page has no rows, so nothing about it can be tested');
    },
  });
  const hasRows = loading.outcome === 'passed';
  const withoutRows = loading.outcome === 'skipped' ? permissionChecks(subject) : [];
  const onScreen = async (): Promise<Result[]> => {
    if (!browser) return [];
    const results = await inTurn(hasRows ? browserChecks(subject, browser) : []);
    if (!screenshot) return results;
    const taking = await resultOf({
      name: 'a screenshot is taken',
      run: () => takeScreenshot(browser, subject, screenshot),
    });
    return taking.outcome === 'passed' ? results : [...results, taking];
  };
  const ran = await Promise.all([inTurn(hasRows ? httpChecks(subject) : withoutRows), onItsTurn(onScreen)]);
  return [loading, ...ran.flat()];
}
