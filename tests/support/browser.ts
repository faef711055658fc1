import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { DEMO_PASSWORD } from '../../app/demo/accounts.ts';
import { launchChromium, storageWith } from '../../engine/testing/chromium.ts';
import { cellsOf } from '../../engine/testing/export-checks.ts';

export const GAS = '/GasCylinder/CylinderList';

/** A test's page is closed before its optimised code could repay the compiling, which is a quarter of its work. */
const UNOPTIMISED = ['--js-flags=--no-turbofan --no-maglev'];

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const input = (scope, label) => scope.getByLabel(label, { exact: true });
export const dialog = (page) => page.getByRole('dialog');
export const rows = (page) => page.locator('main tbody tr[data-row-key]');
export const query = (page) => Object.fromEntries(new URL(page.url()).searchParams);
export const row = (page, text) => rows(page).filter({ hasText: text }).first();
export const arrives = (page, path) => expect.poll(() => new URL(page.url()).pathname).toBe(path);
export const sees = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();

/** The select that a label names, with what it shows. */
export const select = (scope, label) =>
  input(scope, label).locator('xpath=ancestor::div[contains(@class, "ant-select ")][1]');

export async function choose(page, scope, label, option) {
  await select(scope, label).click();
  await page.locator('.ant-select-dropdown:visible').getByText(option).first().click();
  await page.locator('.ant-select-dropdown:visible').waitFor({ state: 'hidden' });
}

export async function fillIn(scope, values) {
  for (const [label, value] of Object.entries(values)) await input(scope, label).fill(value);
}

/** Starts a row's action, from its menu if it is there. */
export async function start(page, text, action) {
  const line = row(page, text);
  await button(line, action).or(button(line, '更多')).first().click();
  if ((await button(line, action).count()) === 0)
    await page.getByRole('menuitem', { name: action, exact: true }).click();
}

export async function column(page, title) {
  const index = (await page.locator('main thead th').allTextContents()).indexOf(title);
  return rows(page)
    .locator(`td:nth-child(${index + 1})`)
    .allTextContents();
}

export async function downloaded(page, start) {
  const [download] = await Promise.all([page.waitForEvent('download'), start()]);
  const content = readFileSync(await download.path());
  return {
    name: download.suggestedFilename(),
    content,
    get cells() {
      return cellsOf(content);
    },
  };
}

export function exported(page) {
  return downloaded(page, async () => {
    await button(page, '导出').click();
    await button(dialog(page), '确定').click();
  });
}

/** Chromium on the city. Every test also fails on an uncaught error or a breach of the content security policy. */
export function useBrowser(city) {
  let browser;
  const faults = [];
  beforeAll(async () => void (browser = await launchChromium(UNOPTIMISED)));
  afterAll(() => browser.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });

  /** The picture's answer is read from the database, as a person reads it from the screen. */
  async function answerCaptcha(page, scope, label = '验证码') {
    await expect
      .poll(() => scope.locator('.captcha img').evaluate((image) => image.complete && image.naturalWidth > 0))
      .toBe(true);
    const answer = await vi.waitFor(async () => {
      const { value } = (await page.context().cookies()).find(({ name }) => name === 'captcha');
      return (await city.sql('select answer from qiping.captcha where id = $1', value))[0].answer;
    }, 15_000);
    await input(scope, label).fill(answer);
  }

  return {
    /** A fresh browser at `path`, signed in as `login` unless that is null. `page.calls` collects the addresses that it asks for, and `page.userCalls` those that are not polls or prefetches. */
    async open(login, path) {
      const context = await browser.newContext({
        viewport: { width: 1440, height: 900 },
        timezoneId: 'America/New_York',
        storageState: storageWith(city.origin, login && (await city.token(login))),
      });
      const page = Object.assign(await context.newPage(), { calls: [], userCalls: [] });
      page.setDefaultTimeout(30_000);
      page.on('request', (request) => {
        const url = request.url().slice(city.origin.length);
        page.calls.push(url);
        if (!('x-polling' in request.headers())) page.userCalls.push(url);
      });
      page.on('pageerror', (error) => faults.push(error.message));
      await page.exposeFunction('reportBreach', (text) => faults.push(text));
      await page.addInitScript(
        `addEventListener('securitypolicyviolation', (event) => reportBreach(event.violatedDirective + ' ' + event.sourceFile))`,
      );
      await page.goto(city.origin + path);
      return page;
    },

    answerCaptcha,

    /** Fills in the login form. */
    async signIn(page, login, password = DEMO_PASSWORD, scope = page) {
      await input(scope, '用户名').fill(login);
      await input(scope, '密码').fill(password);
      await answerCaptcha(page, scope);
      await button(scope, '登录').click();
    },
  };
}

/** Picks from a tree by searching it. */
export async function pickBranch(page, form, label, name) {
  await select(form, label).click();
  await input(form, label).fill(name);
  await page.locator('.ant-cascader-menu-item:visible').first().click();
}
