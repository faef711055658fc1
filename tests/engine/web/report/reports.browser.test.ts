import { beforeAll, expect, test } from 'vitest';
import { dayOf, shiftDay } from '../../../../engine/schema/calendar.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { button, column, exported, query, row, rows, sees, useBrowser } from '../../../support/browser.ts';
import { useCity } from '../../../support/city.ts';
import { csv } from '../../../support/ledger.ts';
import { SHARES, TENTHS } from '../../../support/reports.ts';

const city = useCity({ schemas: { 'pages/Test/Shares.json': SHARES } });
const browser = useBrowser(city);
const summary = (page) => page.locator('main tfoot td').allTextContents();

beforeAll(() => city.upload('station', csv(TENTHS)));

test('the summary row says 2.50 and 20% on every page and in the export', async () => {
  const page = await browser.open('admin', '/Test/Shares');
  const expected = ['合计', '25', '2', '2.50', '10', '20%'];
  await expect.poll(() => column(page, '报废率')).toEqual(['50%', '12.5%']);
  expect(await summary(page)).toEqual(expected);
  await page.locator('.ant-pagination-item-2').click();
  await sees(page, '厂C');
  expect(await summary(page)).toEqual(expected);
  expect(cellsOf((await exported(page)).content, true).at(-1)).toEqual(expected);
});

test('from page 2, a count of 3 opens page 1 of 3 rows, and Back is page 2 of the report', async () => {
  const page = await browser.open(
    'admin',
    '/Test/Shares?PageIndex=2&SortField=total&SortOrder=desc&Barcode=TENTH',
  );
  await row(page, '厂C').getByRole('link', { name: '3', exact: true }).click();
  await sees(page, '制造单位统计 · 厂C · 气瓶数');
  await sees(page, '共 3 条');
  expect(await column(page, '序号')).toEqual(['1', '2']);
  expect((await exported(page)).cells.length).toBe(4);
  await page.goBack();
  await expect.poll(() => column(page, '制造单位')).toEqual(['厂C', '厂A']);
  expect(query(page)).toMatchObject({ PageIndex: '2', Barcode: 'TENTH' });

  await page.goForward();
  await sees(page, '制造单位统计 · 厂C · 气瓶数');
  await expect.poll(() => column(page, '序号')).toEqual(['1', '2']);
  await page.locator('.ant-pagination-item-2').click();
  await expect.poll(() => column(page, '序号')).toEqual(['3']);
  await button(page, '返回报表').click();
  await expect.poll(() => column(page, '制造单位')).toEqual(['厂C', '厂A']);
});

test("a link to a day's rows keeps the period that the report started with, and the chart is drawn", async () => {
  const page = await browser.open('city', '/GasCylinder/FillingByDay');
  await page.locator('.chart canvas').waitFor();
  const count = page.locator('main tfoot a').first();
  const [total, address] = [await count.textContent(), await count.getAttribute('href')];
  expect(address).toContain(`BeginTimeStart=${shiftDay(dayOf(new Date()), { days: -29 })}`);
  await sees(await browser.open('city', address), `共 ${total} 条`);
});

test('a hidden measure is asked for only once the user shows it', async () => {
  const page = await browser.open('district', '/GasCylinder/FillingSummary');
  await rows(page).first().waitFor();
  const asked = () =>
    page.calls
      .filter((url) => url.includes('fillingsummary'))
      .map((url) => new URLSearchParams(url.split('?')[1]).get('Without'));
  await button(page, '列设置').click();
  await page.getByRole('checkbox', { name: '充装气瓶数' }).check();
  await expect.poll(asked).toEqual(['cylinderCount,inspectNumber', 'inspectNumber']);
  await expect.poll(async () => Number((await summary(page)).at(-1))).toBeGreaterThan(0);
});
