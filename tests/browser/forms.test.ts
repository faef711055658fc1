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
} from '../support/browser.ts';
import { useCity } from '../support/city.ts';
import { csv, line } from '../support/ledger.ts';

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
  await page.getByText(`${barcode}新厂（新增）`).last().click();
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
  await next.fill('2030-01');
  await input(dialog(page), '备注').click();
  await button(page, '提交').click();
  await sees(page.locator('.ant-form-item-explain'), '最迟月份 2028-03');
  await next.fill('2027-01');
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
  expect(await select(dialog(district), '制造单位').textContent()).toBe('北京示例压力容器有限公司');
  await button(station, '提交').click();
  await sees(station, '已保存');
  await button(district, '提交').click();
  await sees(dialog(district), '刚被他人修改过');
  expect([
    (await stored('SHARED')).cylinder_remark,
    await input(dialog(district), '备注').inputValue(),
  ]).toEqual(['station', 'district']);
});
