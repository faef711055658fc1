/** Forms whose reply is lost, and inputs that are masked or hidden. */
import { map } from 'lodash-es';
import { expect, test } from 'vitest';
import { button, dialog, input, rows, sees, start, useBrowser } from '../../../support/browser.ts';
import { useCity } from '../../../support/city.ts';
import { SHOP } from '../../../support/order-schemas.ts';

const city = useCity({ schemas: SHOP });
const { open } = useBrowser(city);

test('a refund whose reply is lost is booked once, and the user is never told that it was not saved', async () => {
  const form = { receiptNo: 'LOST', customerName: '张三', amount: 200 };
  const { id } = await city.post('station', '/api/actions/Regulatory/Deposit/add', form);
  const page = await open('station', '/Regulatory/Deposit?ReceiptNo=LOST');
  await start(page, 'LOST', '退还');
  const amount = dialog(page).getByLabel('退还金额');
  await amount.fill('50');
  await page.route(/\/refund\b/, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, '提交').click();
  await sees(dialog(page), '结果未知');
  expect(await dialog(page).textContent()).not.toMatch(/没有保存|已退/);

  await amount.fill('60');
  await button(page, '提交').click();
  await sees(dialog(page), '上一次提交已经保存');
  await amount.fill('50');
  await button(page, '提交').click();
  await dialog(page).waitFor({ state: 'hidden' });
  expect(await city.sql('select refunded from deposit where id = $1', id)).toEqual([{ refunded: 50 }]);
});

test('a bulk action whose connection is cut says how far it got, and its retry counts every row', async () => {
  const added = await city.sql(
    `insert into complaint (complaint_no, cylinder_barcode, kind, content, division_code, time, receipt_hash, state)
     select 'CUT' || n, 'CUT', 'damage', '漏气', '110105', now(), 'CUT' || n, 'filed' from generate_series(1, 3) n
     returning id`,
  );
  const page = await open('district', '/Regulatory/Complaints');
  for (const line of [1, 2, 3])
    await rows(page)
      .filter({ hasText: `CUT${line}` })
      .getByRole('checkbox')
      .check();
  const body = `${JSON.stringify({ progress: { done: 2, total: 3 } })}\n`;
  await page.route(/Accept/, (route) => route.fetch().then(() => route.fulfill({ body })), { times: 1 });
  await page.getByRole('button', { name: /受理/ }).first().click();
  const submit = dialog(page).getByRole('button', { name: /确定|提交/ });
  await submit.click();
  await sees(dialog(page), '共 3 条，前 2 条已经过处理');
  await submit.click();
  await sees(page, '已处理 3 条');
  const states = await city.sql(
    'select state from complaint where id = any ($1::bigint[])',
    map(added, 'id'),
  );
  expect(map(states, 'state')).toEqual(['accepted', 'accepted', 'accepted']);
});

test('a masked value is kept, replaced whole or cleared, and a hidden required input blocks nothing', async () => {
  const address = '朝阳区示例街道样板路88号';
  const { id } = await city.post('city', '/api/actions/Shop/Customers/add', {
    stationId: 1,
    name: 'Lin',
    address,
  });
  const page = await open('city', '/Shop/Customers');
  const submit = async () => {
    await button(page, '提交').click();
    await dialog(page).waitFor({ state: 'hidden' });
  };
  const afterTyping = async (text, key = 'End') => {
    await start(page, 'Lin', '编辑');
    await input(dialog(page), 'Address').click();
    await page.keyboard.press(key);
    await page.keyboard.type(text);
    await submit();
    return (await city.sql('select address from local_customer where id = $1', id))[0].address;
  };
  expect(await afterTyping('')).toBe(address);
  expect(await afterTyping('海淀区3号楼')).toBe('海淀区3号楼');
  expect(await afterTyping('', 'Backspace')).toBeNull();

  await start(page, 'Lin', 'Order');
  await submit();
  expect(await city.sql('select reason from local_order')).toEqual([{ reason: null }]);
});
