/** Faults that users of other admin frameworks have reported in list pages. */
import { beforeAll, expect, test } from 'vitest';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import {
  button,
  choose,
  column,
  dialog,
  exported,
  GAS,
  input,
  query,
  rows,
  sees,
  select,
  useBrowser,
} from '../../../support/browser.ts';
import { LIST, useCity } from '../../../support/city.ts';
import { csv, line, lines } from '../../../support/ledger.ts';
import { listPage } from '../../../support/schemas.ts';

const city = useCity({
  schemas: {
    'pages/Test/Plain.json': listPage({
      source: { entity: 'cylinder', where: { rule: 'notDeleted' } },
      pageSize: 10,
      filters: { Barcode: { op: 'contains' }, Status: { field: 'cylinderStatus' }, BlackList: {} },
      columns: {
        ordinalNum: {},
        barcode: {},
        cylinderStatus: {},
        vendorName: {},
        volume: {},
        cylinderRemark: {},
        selfCode: { display: false },
      },
      export: { mode: 'client', limit: 2501 },
      rowActions: { remove: { title: '删除', update: { set: { cylinderStatus: 8 } }, bulk: true } },
    }),
  },
});
const { open, signIn } = useBrowser(city);
const PLAIN = '/Test/Plain';
const ROWS = '/api/data/Test/Plain';
/** Returns the calls since the last time that it was asked, without prefetches. */
const callsTo = (page, path) => page.userCalls.splice(0).filter((url) => url.startsWith(path));
const currentPage = (page) => page.locator('.ant-pagination-item-active').textContent();
const isSpinning = async (page) => (await page.locator('main .ant-spin-spinning').count()) > 0;

async function search(page, barcode) {
  await input(page, '气瓶条码').fill(barcode);
  await button(page, '查询').click();
}

beforeAll(async () => {
  const many = lines('MANY', 2501, { 备注: '=1+1' });
  await city.upload(
    'station',
    csv([
      ...lines('ELEVEN', 11),
      ...lines('FIFTEEN', 15),
      ...lines('TICK', 12),
      ...many,
      line('OWN', { 产品编号: 'A&B 华东 1' }),
    ]),
  );
  await city.upload(
    'station2',
    csv([line('OTHER', { 产品编号: 'A&B 华东 2', 备注: '<img src=x onerror=alert(1)>' })]),
  );
});

test.each(['answers', 'fails'])(
  'a slow search that %s after a later one has answered changes nothing',
  async (outcome) => {
    const page = await open('admin', PLAIN);
    let release;
    const held = new Promise((resolve) => (release = resolve));
    // The page's own abort is switched off, so that the late answer really arrives.
    await page.evaluate(
      () =>
        (AbortController.prototype.abort = function () {
          Object.defineProperty(this.signal, 'aborted', { value: true });
        }),
    );
    await page.route(/Barcode=ELEVEN/, (route) =>
      held.then(() => (outcome === 'fails' ? route.fulfill({ status: 500 }) : route.continue())),
    );
    await search(page, 'ELEVEN');
    await expect.poll(() => isSpinning(page)).toBe(true);
    await search(page, 'FIFTEEN');
    await sees(page, '共 15 条');
    await expect.poll(() => isSpinning(page)).toBe(false);
    await Promise.all([page.waitForResponse(/Barcode=ELEVEN/), release()]);
    await page.waitForTimeout(500);
    expect([
      (await column(page, '气瓶条码'))[0],
      await page.getByText('共 15 条').count(),
      await isSpinning(page),
      await page.getByRole('alert').count(),
    ]).toEqual(['FIFTEEN000015', 1, false, 0]);
  },
);

test('deleting the only row of the last page goes to the page before, in pager and address', async () => {
  const page = await open('admin', `${PLAIN}?Barcode=ELEVEN&PageIndex=2`);
  await button(rows(page), '删除').click();
  await button(dialog(page), '确定').click();
  await expect.poll(() => rows(page).count()).toBe(10);
  expect([await currentPage(page), query(page)]).toEqual(['1', { Barcode: 'ELEVEN' }]);
});

test('a filter applied on page 5 makes one request, for page 1', async () => {
  const page = await open('admin', `${PLAIN}?PageIndex=5`);
  await rows(page).first().waitFor();
  callsTo(page, ROWS);
  await search(page, 'FIFTEEN');
  await sees(page, '共 15 条');
  expect(callsTo(page, ROWS)).toEqual([`${ROWS}?Barcode=FIFTEEN&PageIndex=1&CountPerPage=10`]);
});

test('an option whose value is 0 or false stays in address and request, and shows its label after a reload', async () => {
  const page = await open('admin', PLAIN);
  await choose(page, page, '气瓶状态', '正常');
  await choose(page, page, '黑名单', '否');
  await button(page, '查询').click();
  await expect.poll(() => query(page)).toEqual({ Status: '0', BlackList: 'false' });
  await page.reload();
  await rows(page).first().waitFor();
  expect(callsTo(page, ROWS).at(-1)).toContain('Status=0&BlackList=false');
  expect([await select(page, '气瓶状态').textContent(), await select(page, '黑名单').textContent()]).toEqual([
    '正常',
    '否',
  ]);
});

test('a link opens its view, Reset clears form and address, and Back restores them, with one request each', async () => {
  const link = { Barcode: 'FIFTEEN', PageIndex: '2', SortField: 'barcode', SortOrder: 'asc' };
  const page = await open('admin', `${PLAIN}?${new URLSearchParams(link)}`);
  const expectView = async (first, form, address, sorted) => {
    await expect.poll(async () => (await column(page, '气瓶条码'))[0]).toBe(first);
    expect([
      await input(page, '气瓶条码').inputValue(),
      query(page),
      await page.locator('th[aria-sort]').count(),
      callsTo(page, ROWS).length,
    ]).toEqual([form, address, sorted, 1]);
  };
  await expectView('FIFTEEN000011', 'FIFTEEN', link, 1);
  await button(page, '重置').click();
  await expectView('OTHER', '', {}, 0);
  await page.goBack();
  await expectView('FIFTEEN000011', 'FIFTEEN', link, 1);
});

test('a header sorts up, then down, then not at all, from page 1', async () => {
  const page = await open('admin', `${PLAIN}?Barcode=FIFTEEN&PageIndex=2`);
  for (const [first, SortOrder] of [
    ['FIFTEEN000001', 'asc'],
    ['FIFTEEN000015', 'desc'],
    ['FIFTEEN000015', undefined],
  ]) {
    await page.getByRole('columnheader', { name: '气瓶条码' }).click();
    await expect
      .poll(async () => [(await column(page, '气瓶条码'))[0], query(page).SortOrder])
      .toEqual([first, SortOrder]);
  }
});

test('Enter sorts by the focused header, and a wide table scrolls as one under its fixed header and actions', async () => {
  const page = await open('city', `${GAS}?CountPerPage=100`);
  await rows(page).nth(99).waitFor();
  const header = page.getByRole('columnheader', { name: '气瓶条码' });
  await header.press('Enter');
  await expect.poll(() => header.getAttribute('aria-sort')).toBe('ascending');
  await expect.poll(() => isSpinning(page)).toBe(false);

  const cell = rows(page).nth(40).locator('td.value-cell').nth(1);
  const actions = rows(page).nth(40).locator('td').last();
  await cell.hover();
  const [cellBefore, actionsBefore] = [await cell.boundingBox(), await actions.boundingBox()];
  await page.mouse.wheel(200, 0);
  await expect.poll(async () => (await header.boundingBox()).x).toBe(cellBefore.x - 200);
  expect([
    (await cell.boundingBox()).x,
    (await actions.boundingBox()).x,
    (await header.boundingBox()).y,
  ]).toEqual([cellBefore.x - 200, actionsBefore.x, 48]);
});

test('Shift selects a range of rows, and the header then selects or clears the page', async () => {
  const page = await open('admin', PLAIN);
  const all = page.getByRole('checkbox', { name: '选择本页' });
  await rows(page).nth(1).getByRole('checkbox').click();
  await rows(page)
    .nth(4)
    .getByRole('checkbox')
    .click({ modifiers: ['Shift'] });
  await sees(page, '已选 4 条');
  expect(await all.evaluate((box) => box.indeterminate)).toBe(true);
  await all.check();
  await sees(page, '已选 10 条');
  await all.uncheck();
  expect(await rows(page).locator(':checked').count()).toBe(0);
});

test("a tree's branch collapses and expands", async () => {
  const page = await open('city', '/Regulatory/RegulatorUnits');
  await rows(page).nth(1).waitFor();
  const count = await rows(page).count();
  await button(rows(page).first(), '收起').click();
  expect(await rows(page).count()).toBe(1);
  await button(rows(page).first(), '展开').press('Enter');
  expect(await rows(page).count()).toBe(count);
});

test('a link sent to another user gives the same view under their own scope, after they sign in', async () => {
  const sender = await open('city', GAS);
  await input(sender, '出厂编号').fill('A&B 华东');
  await button(sender, '查询').click();
  await expect.poll(() => column(sender, '气瓶条码')).toEqual(['OTHER', 'OWN']);
  expect(await column(sender, '备注')).toEqual(['<img src=x onerror=alert(1)>', '']);

  const receiver = await open(null, sender.url().slice(city.origin.length));
  await signIn(receiver, 'station');
  await expect.poll(() => column(receiver, '气瓶条码')).toEqual(['OWN']);
  expect([receiver.url(), await input(receiver, '出厂编号').inputValue()]).toEqual([
    sender.url(),
    'A&B 华东',
  ]);
});

test('a bulk action counts and takes the rows ticked on every page', async () => {
  const page = await open('district', `${GAS}?Barcode=TICK&CountPerPage=10&SortField=barcode`);
  for (const index of [0, 2]) await rows(page).nth(index).getByRole('checkbox').check();
  await page.getByTitle('2', { exact: true }).click();
  await expect.poll(() => rows(page).count()).toBe(2);
  await rows(page).last().getByRole('checkbox').check();
  await sees(page, '已选 3 条');
  await button(page, '批量删除').click();
  await sees(dialog(page), '删除所选的 3 条记录');
  await input(dialog(page), '原因').fill('重复');
  await button(page, '提交').click();
  await sees(page, '已处理 3 条');
  expect(
    (await city.get('district', LIST, { Barcode: 'TICK', Status: 8 })).list.map(({ barcode }) => barcode),
  ).toEqual(['TICK000012', 'TICK000003', 'TICK000001']);
  await expect.poll(() => page.getByText('已选 3 条').count()).toBe(0);
});

test('a search for other rows forgets the ticks', async () => {
  const page = await open('admin', PLAIN);
  await rows(page).first().getByRole('checkbox').check();
  await sees(page, '已选 1 条');
  await search(page, 'FIFTEEN');
  await sees(page, '共 15 条');
  expect(await page.getByText(/已选/).count()).toBe(0);
});

test('Enter while composing pinyin does not search; Enter after it does', async () => {
  const page = await open('admin', PLAIN);
  await rows(page).first().waitFor();
  callsTo(page, ROWS);
  const devtools = await page.context().newCDPSession(page);
  await input(page, '气瓶条码').focus();
  await devtools.send('Input.imeSetComposition', { text: 'huadong', selectionStart: 7, selectionEnd: 7 });
  await page.keyboard.press('Enter');
  await devtools.send('Input.insertText', { text: '华东' });
  await page.keyboard.press('Enter');
  await sees(page, '没有符合条件的记录');
  expect(callsTo(page, ROWS).map(decodeURIComponent)).toEqual([
    `${ROWS}?Barcode=华东&PageIndex=1&CountPerPage=10`,
  ]);
});

test("the browser's export from page 3 has all 2,501 rows, and equals the server's", async () => {
  const page = await open('admin', `${PLAIN}?Barcode=MANY&PageIndex=3`);
  await sees(page, '共 2501 条');
  const { cells } = await exported(page);
  expect([cells.length, cells[0], cells[1]]).toEqual([
    2502,
    ['序号', '气瓶条码', '气瓶状态', '制造单位', '容积(L)', '备注'],
    [1, 'MANY002501', '正常', '北京示例压力容器有限公司', 35.5, '=1+1'],
  ]);
  expect(callsTo(page, ROWS).join()).not.toContain('isExport');
  expect(cells).toEqual(cellsOf(await city.get('admin', ROWS, { Barcode: 'MANY', isExport: true })));
});

test('an export says so when there is nothing, too much, or rows that change under it', async () => {
  const page = await open('admin', PLAIN);
  await button(page, '导出').click();
  await sees(page, '超过单次导出上限 2501 条');
  await search(page, 'NOTHING');
  await sees(page, '没有符合条件的记录');
  await button(page, '导出').click();
  await sees(page, '暂无数据');

  await search(page, 'MANY');
  await sees(page, '共 2501 条');
  await page.route(/PageIndex=2&CountPerPage=500/, async (route) => {
    await city.sql(`update cylinder set cylinder_status = 8 where barcode = 'MANY002501'`);
    await route.continue();
  });
  await button(page, '导出').click();
  await button(dialog(page), '确定').click();
  await sees(page, '导出错误：读取期间数据发生了变化');
});

test("a list that fails shows the server's message and stops loading", async () => {
  const page = await open('admin', `${PLAIN}?Status=99`);
  await sees(page.getByRole('alert'), '“99”不是可选的值');
  await expect.poll(() => isSpinning(page)).toBe(false);
});
