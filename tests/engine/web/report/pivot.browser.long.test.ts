import { times } from 'lodash-es';
import { beforeAll, expect, test } from 'vitest';
import { WEB_ROOT } from '../../../../app/assemble.ts';
import { monthOf, shiftMonth } from '../../../../engine/schema/calendar.ts';
import { startTarget } from '../../../../engine/testing/local-target.ts';
import { runPages } from '../../../../engine/testing/run-pages.ts';
import { button, dialog, input, row, rows, sees, useBrowser } from '../../../support/browser.ts';
import { useShopProject } from '../../../support/shop-project.ts';

const app = useShopProject();
const browser = useBrowser(app);
const monthsAgo = (count) => shiftMonth(monthOf(new Date()), -count);

beforeAll(async () => {
  await app.addShops();
  const orders = times(40, (index) => ({
    time: `${monthsAgo(2 * (index % 4))}-01T00:00:00Z`,
    shopId: 1 + (index % 5),
    customer: `Customer ${index % 7}`,
    amount: 100 + index,
    isLate: index % 3 === 0,
  }));
  await app.store('orders', orders);
});

test("a pivot's cell opens its rows, and each of those its detail", async () => {
  const page = await browser.open('admin', '/Sales/Monthly');
  await row(page, 'Altona').getByRole('link', { name: '222.00' }).click();
  await sees(page, `Monthly · Altona ${monthsAgo(2)} · Amount`);
  await expect.poll(() => rows(page).count()).toBe(2);
  await row(page, 'Customer 1').getByRole('button').click();
  await sees(dialog(page), '101');
  await page.keyboard.press('Escape');
  await button(page, 'Back to the report').click();
  await page.locator('tfoot').getByRole('link').last().click();
  await sees(page, 'Total: 40');
});

test('the generated tests open pivots and a dashboard page', async () => {
  const target = await startTarget(app.runtime, WEB_ROOT, await app.token('admin'));
  const pages = ['Monthly', 'Shops', 'Overview'].map((name) => ({ id: `Sales/${name}` }));
  const runs = await runPages(target, pages, { usesBrowser: true }).finally(() => target.close());
  for (const { results } of runs) {
    expect(results.filter(({ outcome }) => outcome === 'failed')).toEqual([]);
    expect(results).toContainEqual({ name: expect.stringMatching(/^Chromium shows/), outcome: 'passed' });
  }
});

test("the designer's forms show a pivot, and change its formula and its field", async () => {
  const page = await browser.open('admin', '/Setting/Report');
  const pick = async (label, text) => {
    await page.getByRole('combobox', { name: label, exact: true }).click({ force: true });
    await page.keyboard.type(text);
    await page
      .locator('.ant-select-dropdown:visible .ant-select-item-option', { hasText: text })
      .first()
      .click();
  };
  const headers = () => page.locator('.design-preview thead th').allTextContents();
  const editor = page.locator('.design-editor');
  await pick('Page', 'Sales/Large');
  await expect.poll(headers).toContain(monthsAgo(0).slice(0, 4));

  await editor.getByRole('tab', { name: 'Measures' }).click();
  await editor.getByRole('button', { name: 'Twice twice' }).click();
  await input(editor, 'Formula').fill('2 * larg');
  await sees(page, 'Did you mean "large"?');
  await input(editor, 'Formula').fill('orders + 1000');
  await sees(page.locator('.design-preview tfoot'), '1040');

  await editor.getByRole('tab', { name: 'Page' }).click();
  await pick('Pivot field', 'shopId');
  await expect.poll(headers).toContain('Altona');
});
