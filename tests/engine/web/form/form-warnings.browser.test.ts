/** What a dialog says before anything is saved. */
import { expect, test } from 'vitest';
import { button, dialog, GAS, input, sees, start, useBrowser } from '../../../support/browser.ts';
import { useCity } from '../../../support/city.ts';
import { useOffice } from '../../../support/workflows.ts';

const city = useCity();
const office = useOffice(city);
const browser = useBrowser(city);
test('a warning comes before saving, again after an edit, and not again once it is accepted', async () => {
  const cylinder = await office.cylinder();
  const page = await browser.open('district', `${GAS}?Barcode=${cylinder.barcode}`);
  await start(page, cylinder.barcode, '编辑');
  await dialog(page).getByLabel(/^容积/).fill('');
  for (const spec of ['ODD-1', 'ODD-2']) {
    await input(dialog(page), '气瓶规格').fill(spec);
    await button(dialog(page), '提交').click();
    await sees(dialog(page), '尚未保存');
    expect((await office.archive(cylinder)).spec).toBe('YSP35.5');
  }
  await button(dialog(page), '仍然提交').click();
  await dialog(page).waitFor({ state: 'detached' });
  expect((await office.archive(cylinder)).spec).toBe('ODD-2');
});

test("a problem's source number is read-only, and is saved", async () => {
  const { complaintNo } = await city.row('city', 'Regulatory/Complaints', { state: 'assigned' });
  const page = await browser.open('city', '/Regulatory/Complaints');
  await sees(page, complaintNo);
  await start(page, complaintNo, '登记问题');
  expect(await input(dialog(page), '来源编号').isDisabled()).toBe(true);
  await input(dialog(page), '问题概述').fill('只读的来源');
  await button(dialog(page), '提交').click();
  await dialog(page).waitFor({ state: 'detached' });
  expect(await city.row('city', 'Regulatory/ProblemRecord', { title: '只读的来源' })).toMatchObject({
    sourceNo: complaintNo,
  });
});

test('a reversed range offers no retry', async () => {
  const page = await browser.open('city', '/Regulatory/Complaints?TimeStart=2026-05-02&TimeEnd=2026-05-01');
  await page.locator('.ant-alert-error').waitFor();
  expect(await button(page, '重试').count()).toBe(0);
});
