import { expect, test } from 'vitest';
import {
  button,
  choose,
  column,
  dialog,
  GAS,
  input,
  rows,
  sees,
  select,
  useBrowser,
} from '../../../support/browser.ts';
import { useCity } from '../../../support/city.ts';
import { csv, line } from '../../../support/ledger.ts';

const city = useCity({
  schemas: {
    'entities/cylinder.json': {
      forms: { general: { selfCode: { default: 'ZB' }, wallThickness: { default: 2.5 } } },
    },
  },
});
const { open } = useBrowser(city);
const stored = async (barcode) => (await city.sql('select * from cylinder where barcode = $1', barcode))[0];

async function fillNewCylinder(barcode) {
  const page = await open('station', `${GAS}?Barcode=${barcode}`);
  const form = dialog(page);
  await button(page, '新增').click();
  await input(form, '气瓶条码').fill(barcode);
  await choose(page, form, '气瓶品种', '液化石油气钢瓶');
  await choose(page, form, '充装介质', '液化石油气');
  await input(form, '制造单位').fill(`${barcode}新厂`);

  await input(form, '出厂编号').click();
  await input(form, '出厂编号').fill(barcode);
  await input(form, '制造年月').fill('2024-03');
  await input(form, '备注').click();
  return page;
}

test("an empty required field gets its error in Chinese, under script-src 'self'", async () => {
  const page = await open('station', GAS);
  await button(page, '新增').click();
  await input(dialog(page), '备注').fill('x');
  await button(page, '提交').click();
  await sees(dialog(page), '气瓶条码：不能为空');
  expect(page.calls.filter((url) => url.includes('CylinderAdd'))).toEqual([]);
});

test('two fields with defaults, once cleared, stay empty and are saved empty', async () => {
  const page = await fillNewCylinder('CLEAR');
  const fields = [input(dialog(page), '自编号'), input(dialog(page), '壁厚(mm)')];
  const values = () => Promise.all(fields.map((field) => field.inputValue()));
  expect(await values()).toEqual(['ZB', '2.5']);
  for (const field of fields) await field.fill('');
  await input(dialog(page), '备注').fill('typed afterwards');
  expect(await values()).toEqual(['', '']);
  await button(page, '提交').click();
  await sees(page, '气瓶规格：没有填写，因此没有最大充装量');
  expect(await stored('CLEAR')).toBeUndefined();
  await button(page, '仍然提交').click();
  await expect.poll(() => column(page, '制造单位')).toEqual(['CLEAR新厂']);
  expect(await stored('CLEAR')).toMatchObject({
    self_code: null,
    wall_thickness: null,
    make_date: '2024-03-01',
  });
});

test("the server's objection appears at its field, what was typed stays, and a double click then saves once", async () => {
  const page = await fillNewCylinder('TWICE');
  const next = input(dialog(page), '下次检验日期');
  await input(dialog(page), '气瓶规格').fill('YSP35.5');
  await next.fill('2030-01');
  await input(dialog(page), '备注').click();
  await button(page, '提交').click();
  await sees(page.locator('.ant-form-item-explain'), '最迟月份 2028-03');
  await next.fill('2027-01');
  await expect.poll(() => dialog(page).getByText('最迟月份').count()).toBe(0);
  await input(dialog(page), '备注').click();
  page.calls.length = 0;
  await button(page, '提交').dblclick();
  await expect.poll(() => column(page, '下次检验日期')).toEqual(['2027-01']);
  expect(page.calls.filter((url) => url.includes('CylinderAdd'))).toHaveLength(1);
});

test('of two people who edit one row at once, the second is told', async () => {
  await city.upload('station', csv([line('SHARED')]));
  const pages = [];
  for (const login of ['station', 'district']) {
    const page = await open(login, `${GAS}?Barcode=SHARED`);
    await button(rows(page), '编辑').click();
    await input(dialog(page), '备注').fill(login);
    pages.push(page);
  }
  const [station, district] = pages;
  expect(await Promise.all(pages.map((page) => input(dialog(page), '制造年月').isDisabled()))).toEqual([
    true,
    false,
  ]);
  await expect
    .poll(() => select(dialog(district), '制造单位').textContent())
    .toBe('北京示例压力容器有限公司');
  await button(station, '提交').click();
  await sees(station, '已保存');
  await district.setViewportSize({ width: 1366, height: 500 });
  await input(dialog(district), '备注').scrollIntoViewIfNeeded();
  await button(district, '提交').click();
  expect((await dialog(district).getByText('刚被他人修改过').boundingBox()).y).toBeGreaterThan(0);
  expect([
    (await stored('SHARED')).cylinder_remark,
    await input(dialog(district), '备注').inputValue(),
  ]).toEqual(['station', 'district']);
});

test('numbers and dates are read as people type them, and what cannot be read stops the form', async () => {
  await city.upload('station', csv([line('TYPED', { 下次检验日期: '2027-01' })]));
  const page = await open('district', `${GAS}?Barcode=TYPED`);
  const form = dialog(page);
  await button(rows(page), '编辑').click();
  await input(form, '壁厚(mm)').fill('厚');
  await input(form, '上次检验日期').fill('去年');
  await button(page, '提交').click();
  for (const title of ['壁厚(mm)', '上次检验日期']) await sees(form, `${title}：格式不正确`);

  await input(form, '上次检验日期').fill('2025/2/15');
  await input(form, '壁厚(mm)').fill('２．５');
  await input(form, '下次检验日期').fill('');
  await input(form, '空瓶重量(kg)').fill('');
  await input(form, '空瓶重量(kg)').pressSequentially('17,05');
  await page.keyboard.press('Enter');
  await sees(page, '已保存');
  expect(await stored('TYPED')).toMatchObject({
    self_weight: 17.05,
    wall_thickness: 2.5,
    last_inspection_date: '2025-02-01',
    next_inspection_date: '2029-02-01',
  });
});

test('the calendar picks a month, and Escape closes it but not the form', async () => {
  const page = await fillNewCylinder('PICK');
  const calendar = page.locator('.ant-picker-dropdown:visible');
  await dialog(page).locator('.calendar').first().click();
  await calendar.getByTitle('2024-05').click();
  await calendar.waitFor({ state: 'hidden' });
  await dialog(page).locator('.calendar').first().click();
  await calendar.waitFor();
  await page.keyboard.press('Escape');
  await calendar.waitFor({ state: 'hidden' });
  expect(await input(dialog(page), '制造年月').inputValue()).toBe('2024-05');
});

test('a form whose code cannot be loaded says so, and the list stays', async () => {
  const page = await open('station', GAS);
  await page.route(/FormDialog/, (route) => route.abort());
  await button(rows(page).first(), '编辑').click();
  await sees(page, '没能加载');
  expect(await rows(page).count()).toBe(20);
});
