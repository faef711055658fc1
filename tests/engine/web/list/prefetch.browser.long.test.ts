/** What the browser reads before it is asked to, and when it must not show it. */
import { beforeAll, expect, test } from 'vitest';
import { button, column, dialog, input, rows, sees, useBrowser } from '../../../support/browser.ts';
import { smallDemo, useCity } from '../../../support/city.ts';
import { csv, lines } from '../../../support/ledger.ts';
import { listPage } from '../../../support/schemas.ts';

const own = (more) =>
  listPage({
    source: { entity: 'cylinder', where: { rule: 'notDeleted' } },
    pageSize: 10,
    filters: { Barcode: { op: 'contains', default: 'AHEAD' } },
    columns: { barcode: {}, cylinderRemark: {} },
    ...more,
  });
const remove = { title: '删除', update: { set: { cylinderStatus: 8 } }, bulk: true };
const city = useCity({
  fill: smallDemo,
  schemas: {
    'pages/Test/First.json': own({ title: '第一页面', rowActions: { remove } }),
    'pages/Test/Second.json': own({ title: '第二页面' }),
    'pages/Test/Live.json': own({ title: '实时页面', refresh: 60 }),
    'pages/Test/Open.json': own({ title: '公开页面', public: '/Open', columns: { barcode: {} } }),
  },
});
const { open } = useBrowser(city);
const FIRST = '/Test/First';

const isAhead = (request) => request.url().includes('/api/data/') && 'x-polling' in request.headers();
const turn = (page) => page.locator('.ant-pagination-next').dispatchEvent('click');
const firstBarcode = async (page) => (await column(page, '气瓶条码'))[0];
const entry = (page, title) => page.locator('nav').getByRole('link', { name: title });

/** Does the action, and waits until the page has taken in the rows that it then reads ahead. */
async function readsAhead(page, action) {
  const [request] = await Promise.all([page.waitForEvent('requestfinished', isAhead), action()]);
  await page.waitForTimeout(100);
  return request;
}

/** The page's clock stands still, so that a slow machine ages nothing. */
async function withNextPage() {
  const page = await open('admin', '/Main');
  await page.clock.setFixedTime(Date.now());
  await page.goto(city.origin + FIRST);
  await rows(page).first().waitFor();
  await readsAhead(page, () => page.locator('.ant-pagination-next').hover());
  return page;
}

/** From now on no rows arrive, until the returned function is called. */
async function holdRows(page) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route('**/api/data/**', (route) => held.then(() => route.continue()));
  return release;
}

beforeAll(() => city.upload('station', csv(lines('AHEAD', 120))));

test("the next page is shown without waiting, and then read again as the user's own call", async () => {
  const page = await withNextPage();
  await city.sql(`update cylinder set cylinder_remark = '后来改的' where barcode = 'AHEAD000110'`);
  const release = await holdRows(page);
  const [request] = await Promise.all([page.waitForRequest(/PageIndex=2/), turn(page)]);
  await expect.poll(() => firstBarcode(page)).toBe('AHEAD000110');
  expect([isAhead(request), (await column(page, '备注'))[0]]).toEqual([false, '']);
  release();
  await sees(rows(page), '后来改的');
});

test('page 1 reads nothing ahead by itself, and a later page does', async () => {
  const page = await open('admin', FIRST);
  await rows(page).first().waitFor();
  await page.waitForTimeout(400);
  expect(page.calls.filter((url) => url.includes('/api/data/'))).toHaveLength(1);
  expect((await readsAhead(page, () => turn(page))).url()).toContain('PageIndex=3');
});

test('a list that is waiting for prefetched rows reads them again after a write in another tab', async () => {
  const page = await open('admin', FIRST);
  await rows(page).first().waitFor();
  const release = await holdRows(page);
  await Promise.all([page.waitForRequest(/PageIndex=2/), turn(page)]);
  await page.locator('main .ant-spin-spinning').waitFor();
  await Promise.all([
    page.waitForRequest(/PageIndex=2/),
    page.evaluate(`dispatchEvent(new StorageEvent('storage', { key: 'qiping:written' }))`),
  ]);
  release();
  await expect.poll(() => firstBarcode(page)).toBe('AHEAD000110');
});

test('reading ahead neither keeps a session alive nor is logged', async () => {
  const page = await withNextPage();
  const state = () =>
    city.sql(
      `select max(use_time) as used, (select count(*) from qiping.audit_log) as logged from qiping.session`,
    );
  await city.sql(`update qiping.session set use_time = now() - interval '10 minutes'`);
  const before = await state();
  await readsAhead(page, () => entry(page, '第二页面').hover());
  expect(await state()).toEqual(before);
});

const removeLast = async (page) => {
  await button(rows(page).last(), '删除').click();
  await Promise.all([page.waitForResponse(/Action=remove/), button(dialog(page), '确定').click()]);
};

test.each([
  ['a write', removeLast],
  [
    'a write in another tab',
    async (page) => {
      const other = await page.context().newPage();
      await other.goto(`${city.origin}${FIRST}?PageIndex=11`);
      await removeLast(other);
      await other.close();
    },
  ],
  ["an administrator's change", (page) => page.evaluate(`dispatchEvent(new Event('qiping:reconfigured'))`)],
  ['another token', async (page) => page.evaluate(`localStorage.token = '${await city.token('city')}'`)],
  ['16 seconds', (page) => page.clock.setFixedTime(Date.now() + 16_000)],
])('rows that were read ahead are not shown after %s', async (_, change) => {
  const page = await withNextPage();
  await holdRows(page);
  await change(page);
  await turn(page);
  await page.locator('.ant-pagination-item-2.ant-pagination-item-active').waitFor();
  await page.locator('main .ant-spin-spinning').waitFor();
  expect(await firstBarcode(page)).toBe('AHEAD000120');
});

test('a menu entry under the pointer opens without waiting, and its schema is read again', async () => {
  const page = await withNextPage();
  await readsAhead(page, () => entry(page, '第二页面').hover());
  await holdRows(page);
  const [request] = await Promise.all([page.waitForRequest(/api\/pages/), entry(page, '第二页面').click()]);
  await page.getByRole('heading', { name: '第二页面' }).waitFor();
  expect([await firstBarcode(page), request.headers()['x-polling']]).toEqual(['AHEAD000120', undefined]);
});

test('nothing is read ahead for the public, nor for a page that renews itself', async () => {
  for (const [login, path] of [
    ['admin', '/Open'],
    ['admin', '/Test/Live'],
  ]) {
    const page = await open(login, path);
    await rows(page).first().waitFor();
    await page.locator('.ant-pagination-next').hover();
    await page.waitForTimeout(400);
    expect(page.calls.filter((url) => url.includes('/api/data/'))).toHaveLength(1);
  }
});

test('a long page draws its first rows first, and a tick in the header then takes all', async () => {
  const page = await open('admin', '/Main');
  await page.addInitScript(() =>
    new globalThis.MutationObserver((_, observer) => {
      const { length } = globalThis.document.querySelectorAll('tr[data-row-key]');
      if (length === 0) return;
      observer.disconnect();
      globalThis.firstDrawn = length;
      globalThis.document.querySelector('thead input').click();
    }).observe(globalThis.document, { childList: true, subtree: true }),
  );
  await page.goto(`${city.origin}${FIRST}?CountPerPage=100`);
  await sees(page, '已选 100 条');
  await expect.poll(() => rows(page).locator(':checked').count()).toBe(100);
  expect(await page.evaluate('firstDrawn')).toBeLessThan(50);
});

test("the table's code is loaded while the user types their name", async () => {
  const page = await open(null, '/Login');
  await Promise.all([page.waitForResponse(/assets\/Shell.*js/), input(page, '用户名').fill('c')]);
  expect(page.calls.filter((url) => url.startsWith('/api/pages'))).toEqual([]);
});

test("the side menu's sections close, and the arrow keys move through it", async () => {
  const page = await open('admin', '/Setting/User');
  const section = page.locator('nav button').first();
  await section.press('ArrowDown');
  expect(await page.locator('nav a').first().and(page.locator(':focus')).count()).toBe(1);
  await section.click();
  await entry(page, '用户管理').waitFor({ state: 'detached' });
});

test("a menu's only section has no heading", async () => {
  const page = await open('admin', FIRST);
  await entry(page, '第一页面').waitFor();
  expect(await page.locator('nav button').count()).toBe(0);
});
