import { beforeAll, expect, test } from 'vitest';
import { button, dialog, input, query, rows, select, useBrowser } from '../../../support/browser.ts';
import { useRepairProject, userOf } from '../../../support/repair-project.ts';

const app = useRepairProject();
const { open } = useBrowser(app);

const list = (page) => page.locator('.ant-select-dropdown:visible');
const options = (page) => list(page).locator('.ant-select-item-option');
const shown = (scope, label) => select(scope, label).locator('.ant-select-selection-item').textContent();
const pickerCalls = (page) => page.calls.filter((url) => url.startsWith('/api/options/'));

beforeAll(async () => {
  const depotId = await app.add('admin', 'Repairs/Depots', { name: 'north' });
  await app.add('admin', 'Setting/User', userOf('north', 'clerk', depotId));
  await app.sql(
    "insert into customer (name, depot_id) select 'Shop ' || n, $1 from generate_series(1, 120) n",
    depotId,
  );
  await app.sql(
    "insert into customer (name, town, phone, depot_id) values ('重庆银行', 'Dover', '13800138000', $1)",
    depotId,
  );
  await app.sql(
    "insert into device (serial, depot_id) select 'D' || n, $1 from generate_series(200, 1, -1) n",
    depotId,
  );
});

test('a filter loads options only once it is opened, and more as it is scrolled', async () => {
  const page = await open('north', '/Repairs/Tickets');
  await select(page, 'Customer').waitFor();
  expect(pickerCalls(page)).toEqual([]);
  await select(page, 'Customer').click();
  for (const count of [50, 100, 121]) {
    await expect.poll(() => options(page).count()).toBe(count);
    await options(page).last().scrollIntoViewIfNeeded();
  }
});

test('a filter finds by initials, and names its value after a reload', async () => {
  const page = await open('north', '/Repairs/Tickets');
  await input(page, 'Customer').fill('cqyh');
  await expect.poll(() => options(page).allTextContents()).toEqual(['重庆银行 · Dover']);
  await page.keyboard.press('Enter');
  await button(page, 'Search').click();
  await expect.poll(() => query(page).CustomerId).toBe(String(await app.idOf('customer', 'town', 'Dover')));
  await page.reload();
  await expect.poll(() => shown(page, 'Customer')).toBe('重庆银行 · Dover');
});

test("a barcode gun's Enter picks the scanned row, never one that was listed before", async () => {
  const page = await open('north', '/Repairs/Tickets');
  await button(page, 'Add').click();
  const form = dialog(page);
  await input(form, 'Name').fill('Scanned');
  await select(form, 'Device').click();
  await options(page).first().waitFor();
  await page.keyboard.type('D1\n');
  await expect.poll(() => shown(form, 'Device')).toBe('D1');
  await list(page).waitFor({ state: 'hidden' });
  await page.setViewportSize({ width: 390, height: 800 });
  await select(form, 'Customer').click();
  await options(page).first().waitFor();
  await options(page).first().click();
  await form.locator('.ant-btn-primary').click();
  await rows(page).first().waitFor();
  expect(await app.sql('select serial from ticket join device on device.id = device_id')).toEqual([
    { serial: 'D1' },
  ]);
});

test('a clerk finds a caller by the whole phone number', async () => {
  const page = await open('north', '/Repairs/Customers');
  await rows(page).first().waitFor();
  await input(page, 'Phone').fill('13800138000');
  await page.keyboard.press('Enter');
  await expect.poll(() => rows(page).allTextContents()).toEqual([expect.stringContaining('138****8000')]);
});
