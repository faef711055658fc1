/** One delivery through the screens, from the customer's call to the regulator's pages. */
import { expect, test } from 'vitest';
import { button, choose, dialog, input, row, sees, start, useBrowser } from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';
import { useOffice } from '../../support/workflows.ts';

const city = useCity();
const office = useOffice(city);
const browser = useBrowser(city);

const ORDERS = '/GasCylinder/DeliveryOrders';
const CUSTOMER = {
  name: '王示民',
  partyCode: '11010519491231002X',
  phone: '10090001234',
  community: '测试小区',
  address: '9号楼101室',
};

async function submit(page) {
  await button(dialog(page), '提交').click();
  await dialog(page).waitFor({ state: 'hidden' });
}

test('a clerk takes an order, a courier delivers it, and a regulator finds its cylinders', async () => {
  await office.done('station', 'GasCylinder/DeliveryCustomers', 'add', CUSTOMER);
  const barcodes = (await office.cylinders(2)).map(({ barcode }) => barcode);

  const clerk = await browser.open('station', '/GasCylinder/DeliveryCustomers');
  await input(clerk, '联系电话').fill(CUSTOMER.phone);
  await input(clerk, '联系电话').press('Enter');
  await sees(clerk, '共 1 条');
  await start(clerk, CUSTOMER.community, '开配送单');
  await dialog(clerk).getByPlaceholder('扫').click();
  await clerk.keyboard.type(`${barcodes.join('\n')}\n`);
  for (const index of [0, 1])
    await dialog(clerk)
      .locator('tr[data-line]')
      .nth(index)
      .locator('[data-column=price] input')
      .fill('118.5');
  await sees(dialog(clerk), '237.00');
  await submit(clerk);
  await clerk.goto(city.origin + ORDERS);
  await start(clerk, CUSTOMER.community, '出库');
  await choose(clerk, dialog(clerk), '送气工', '一号站送气工');
  await submit(clerk);

  const courier = await browser.open('courier', ORDERS);
  await start(courier, CUSTOMER.community, '入户安检');
  for (const item of ['连接软管', '调压器', '燃气器具', '通风', '报警器'])
    await choose(courier, dialog(courier), item, /^合格$/);
  await submit(courier);
  await button(row(courier, CUSTOMER.community), '送达').click();
  await submit(courier);
  await sees(row(courier, CUSTOMER.community), '已送达');
  const [note] = await Promise.all([
    courier.context().waitForEvent('page'),
    start(courier, CUSTOMER.community, '打印配送单'),
  ]);
  await sees(note, barcodes[1]);

  const regulator = await browser.open('district', '/GasCylinder/CylinderLoans');
  await input(regulator, '街道或小区').fill(CUSTOMER.community);
  await input(regulator, '街道或小区').press('Enter');
  await sees(regulator, '共 2 条');
  expect(await row(regulator, barcodes[0]).textContent()).toContain('在用户处');
});
