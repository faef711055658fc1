/** The table of lines in a form, and a form in steps. */
import { range } from 'lodash-es';
import { expect, test } from 'vitest';
import { button, dialog, input, sees, start, useBrowser } from '../../../support/browser.ts';
import { ORDERS, useSalesProject } from '../../../support/sales-project.ts';

const app = useSalesProject();
const browser = useBrowser(app);

const lines = (page) => dialog(page).locator('tr[data-line]');
const cell = (page, index, column) => lines(page).nth(index).locator(`[data-column=${column}]`);
const scanBox = (page) => dialog(page).getByPlaceholder('scan or type');
const total = (page) => input(dialog(page), 'Total').textContent();
const hasFocus = (scope) => scope.evaluate((element) => element.contains(document.activeElement));
const storedLines = (customer) =>
  app.sql(
    `select product_id as product, quantity, price, due_on as due from order_line
      where order_id = (select id from orders where customer = $1) order by id`,
    customer,
  );

async function openForm(title, customer) {
  const page = await browser.open('north', `/${ORDERS}`);
  await button(page, title).click();
  if (customer) await input(dialog(page), 'Customer').fill(customer);
  return page;
}

async function paste(page, text) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press('Control+V');
}

async function submit(page) {
  await button(dialog(page), 'Submit').click();
  await dialog(page).waitFor({ state: 'hidden' });
}

test('no scan is lost during a slow or failed look-up, and an unknown or repeated one is named', async () => {
  const page = await openForm('Add', 'Scanner');
  let release;
  const isReleased = new Promise((resolve) => (release = resolve));
  await page.route(/Codes=/, (route) => isReleased.then(() => route.continue()));
  await scanBox(page).click();
  await page.keyboard.type('P1\np2\nP1002\nP1\nhttps://labels.example/p/P3\nProduct 4\n');
  await expect.poll(() => button(dialog(page), 'Submit').isDisabled()).toBe(true);
  release();
  await expect.poll(() => lines(page).count()).toBe(4);
  await sees(dialog(page), '“P1002” was not found');
  await sees(dialog(page), 'P1: already in line 1');

  await page.route(/Codes=/, (route) => route.abort(), { times: 1 });
  await page.keyboard.type('P5\n');
  await button(dialog(page), 'Try again').click();
  await expect.poll(() => lines(page).count()).toBe(5);
  await submit(page);
  expect(await storedLines('Scanner')).toMatchObject(
    range(1, 6).map((product) => ({ product, quantity: 1 })),
  );
});

test('the keyboard fills in lines, formulas follow, and an error takes the focus to its cell', async () => {
  const page = await openForm('Add', 'Typist');
  await button(dialog(page), 'Add a line').press('Enter');
  await page.keyboard.type('P777\n');
  await sees(cell(page, 0, 'productId'), 'Product 777');
  for (const text of ['3', '2,5']) {
    await page.keyboard.press('Tab');
    await page.keyboard.type(text);
  }
  await expect.poll(() => total(page)).toBe('7.50');
  expect(await cell(page, 0, 'amount').textContent()).toBe('7.50');

  for (const key of ['Enter', 'Tab', '4', 'Enter']) await page.keyboard.press(key);
  await expect.poll(() => lines(page).count()).toBe(3);
  await page.setViewportSize({ width: 390, height: 800 });
  await button(dialog(page), 'Submit').click();
  await sees(cell(page, 1, 'productId'), 'must not be empty');
  expect(await hasFocus(cell(page, 1, 'productId'))).toBe(true);
  expect(
    await dialog(page)
      .locator('.lines-scroller')
      .evaluate((box) => box.scrollWidth - box.clientWidth),
  ).toBe(0);

  await button(lines(page).nth(1), 'Remove this line').click();
  await expect.poll(() => dialog(page).getByRole('alert').count()).toBe(0);
  await submit(page);
  expect(await storedLines('Typist')).toEqual([{ product: 777, quantity: 3, price: 2.5, due: null }]);
});

test('pasted rows are added by their header or written over lines, and an unread cell stops the form', async () => {
  const page = await openForm('Add', 'Paster');
  await scanBox(page).click();
  await paste(
    page,
    'Price\tProduct\tDue\r\n1,234.50\tP1\t2027/3/4\r\n2\tProduct 2\tsoon\r\n3\tNothing\t\r\n',
  );
  await sees(cell(page, 2, 'productId'), '“Nothing” was not found');
  await button(dialog(page), 'Submit').click();
  await expect.poll(() => hasFocus(cell(page, 1, 'dueOn'))).toBe(true);
  await page.keyboard.type('2027-05-06');
  await button(lines(page).nth(2), 'Remove this line').click();
  await cell(page, 0, 'quantity').locator('input').click();
  await paste(page, '2\n4\n');
  await expect.poll(() => total(page)).toBe('2477.00');
  await submit(page);
  expect(await storedLines('Paster')).toEqual([
    { product: 1, quantity: 2, price: 1234.5, due: '2027-03-04' },
    { product: 2, quantity: 4, price: 2, due: '2027-05-06' },
  ]);
});

test('a thousand lines open with inputs in one line only, and are edited and shown in the detail', async () => {
  const many = range(1, 1001).map((productId) => ({ productId, price: 1 }));
  await app.done('north', ORDERS, 'add', { customer: 'Wholesale', lines: many });
  const page = await browser.open('north', `/${ORDERS}`);
  await sees(page, 'Wholesale');
  expect(page.calls.filter((url) => url.includes('LinesTable'))).toEqual([]);
  await start(page, 'Wholesale', 'Edit');
  await cell(page, 998, 'quantity').click();
  await page.keyboard.type('5\n7');
  await expect.poll(() => total(page)).toBe('1010.00');
  expect(
    await lines(page)
      .filter({ has: page.locator('input') })
      .count(),
  ).toBe(1);
  await submit(page);
  expect((await storedLines('Wholesale')).slice(-3)).toMatchObject([
    { quantity: 1 },
    { quantity: 5 },
    { quantity: 7 },
  ]);
  await start(page, 'Wholesale', 'View');
  await dialog(page).getByRole('tab', { name: 'Lines' }).click();
  await sees(dialog(page), 'Product 20');
});

test('a step is checked before the next, and an error takes the user back to its step', async () => {
  const page = await openForm('Guided order');
  await button(dialog(page), 'Next').click();
  await sees(dialog(page), 'must not be empty');
  await sees(dialog(page), 'Who sells');
  await page.keyboard.type('Walker\n');
  await expect.poll(() => hasFocus(scanBox(page))).toBe(true);
  await button(dialog(page), 'Next').click();
  await input(dialog(page), 'Note').fill('Ring twice');
  await button(dialog(page), 'Submit').click();
  await expect.poll(() => hasFocus(scanBox(page))).toBe(true);
  await page.keyboard.type('P9\n');
  await button(dialog(page), 'Next').click();
  await submit(page);
  expect(await app.sql(`select note from orders where customer = 'Walker'`)).toEqual([
    { note: 'Ring twice' },
  ]);
});
