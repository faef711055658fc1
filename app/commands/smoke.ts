import { sql } from 'kysely';
import { MANAGER } from '../../engine/schema/caller.ts';
import { suggest } from '../../engine/schema/load/problem.ts';
import type { Page } from '../../engine/schema/model.ts';
import { catalogIn, type Platform } from '../../engine/server/platform.ts';
import { SetupError } from '../../engine/server/refusal.ts';
import type { Result } from '../../engine/testing/smoke.ts';
import { findAccount } from '../../plugins/login/server/accounts.ts';
import { closeSession, openSession } from '../../plugins/login/server/sessions.ts';
import { WEB_ROOT } from '../assemble.ts';
import { fillDemo } from '../demo/index.ts';
import { type Command, withPlatform } from './command.ts';

/** Enough for every page to have rows, and few enough for all of a list's to be compared. */
const FILLINGS = 6000;

function choosePages(platform: Platform, ids: string[]): Page[] {
  const { pages, disabled } = catalogIn(platform);
  const find = (id: string): Page => {
    const page = pages.get(id);
    if (!page) throw new SetupError(`Unknown page "${id}". ${suggest(id, pages.keys())}`);
    return page;
  };
  return ids.length > 0 ? ids.map(find) : [...pages.values()].filter(({ id }) => !disabled.has(id));
}

async function managerToken(platform: Platform): Promise<string> {
  const roles = [...catalogIn(platform).roles.values()].filter(({ kind }) => kind === MANAGER);
  const account = await findAccount(platform, sql`role in (${sql.join(roles.map(({ name }) => name))})`);
  if (!account) throw new SetupError('The database has no system manager to test as. ');
  return openSession(platform.database.sql, account.id, 'browser');
}

function tally(results: Result[]): string {
  const count = (wanted: Result['outcome']): string =>
    `${results.filter(({ outcome }) => outcome === wanted).length} ${wanted}`;
  return [count('passed'), count('failed'), count('skipped')].join(', ');
}

async function testPages(platform: Platform, pages: Page[], usesBrowser: boolean): Promise<Result[]> {
  // Playwright takes half a second to load, which no other command should pay.
  const { launchChromium } = await import('../../engine/testing/chromium.ts');
  const { startTarget } = await import('../../engine/testing/local-target.ts');
  const { smokeTest } = await import('../../engine/testing/smoke.ts');
  const token = await managerToken(platform);
  const browser = usesBrowser ? await launchChromium() : undefined;
  const target = await startTarget(platform, WEB_ROOT, token);
  const all: Result[] = [];
  for (const page of pages) {
    const results = await smokeTest(target, page, browser);
    console.log(`${page.id}  ${tally(results)}`);
    for (const { name, outcome, reason } of results)
      if (outcome !== 'passed') console.log(`  ${outcome}: ${name}: ${reason}`);
    all.push(...results);
  }
  await Promise.all([target.close(), browser?.close(), closeSession(platform.database.sql, token)]);
  return all;
}

export const smoke: Command = {
  usage: '[Group/Page...] [--no-browser] [--demo]',
  summary:
    "Generates and runs the pages' tests. With --demo, or with no database given, it uses a throwaway demo city.",
  words: [0, Infinity],
  flags: ['no-browser', 'demo'],
  async run({ setup, words, value, flag }) {
    const test = async (platform: Platform): Promise<number> => {
      const results = await testPages(platform, choosePages(platform, words), !flag('no-browser'));
      console.log(tally(results));
      return results.some(({ outcome }) => outcome === 'failed') ? 1 : 0;
    };
    if (!flag('demo') && (value('data') ?? setup.databaseUrl)) {
      const code = await withPlatform(setup, async (platform) =>
        platform.installation.region ? test(platform) : undefined,
      );
      if (code !== undefined) return code;
      console.log('That database is empty, so a throwaway demo city is tested instead.');
    }
    return withPlatform({ schemas: setup.schemas }, (platform) =>
      fillDemo(platform, { fillings: FILLINGS }).then(() => test(platform)),
    );
  },
};
