/** Generates a page's tests from its schema, and runs them. */
import assert from 'node:assert/strict';
import type { Browser } from 'playwright-core';
import type { Page } from '../schema/model.ts';
import { accessChecks } from './access-checks.ts';
import { browserChecks } from './browser-checks.ts';
import { exportChecks } from './export-checks.ts';
import { filterChecks } from './filter-checks.ts';
import { reportChecks } from './report-checks.ts';
import { rowChecks } from './row-checks.ts';
import { type Check, Subject, type Target } from './subject.ts';

export interface Result {
  name: string;
  outcome: 'passed' | 'failed' | 'skipped';
  reason?: string;
}

async function resultOf(check: Check): Promise<Result> {
  try {
    const reason = (await check.run()) ?? undefined;
    return { name: check.name, outcome: reason ? 'skipped' : 'passed', reason };
  } catch (error) {
    return { name: check.name, outcome: 'failed', reason: (error as Error).message.split('\n')[0] };
  }
}

export async function smokeTest(target: Target, page: Page, browser?: Browser): Promise<Result[]> {
  const subject = new Subject(target, page);
  const loading = await resultOf({
    name: 'has rows',
    async run() {
      await subject.load();
      if (page.mayBeEmpty && subject.rows.length === 0) return 'the page has no rows';
      assert.ok(subject.rows.length > 0, 'the page has no rows, so nothing about it can be tested');
    },
  });
  if (loading.outcome !== 'passed') return [loading];
  const overHttp = [rowChecks, page.report ? reportChecks : filterChecks, exportChecks, accessChecks].flatMap(
    (checksOf) => checksOf(subject),
  );
  const inTurn = async (checks: Check[]): Promise<Result[]> => {
    const results = [];
    for (const check of checks) results.push(await resultOf(check));
    return results;
  };
  const ran = await Promise.all([inTurn(overHttp), inTurn(browser ? browserChecks(subject, browser) : [])]);
  return [loading, ...ran.flat()];
}
