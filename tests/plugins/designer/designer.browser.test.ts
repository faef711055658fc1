/** @module-tag scenario */
import { expect, test } from 'vitest';
import { button, dialog, downloaded, input, rows, sees, select, useBrowser } from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';

const city = useCity();
const browser = useBrowser(city);

const PLACE = { divisionCode: '110100', page: 'GasCylinder/CylinderList' };
const editor = (page) => page.locator('.design-editor');
const tab = (page, name) => editor(page).getByRole('tab', { name, exact: true }).click();
const json = (page) => page.getByRole('textbox', { name: 'JSON' });
const headers = (page) => page.locator('.design-preview thead th').allTextContents();

async function search(page, scope, label, typed) {
  const box = scope.getByRole('combobox', { name: label });
  // A select of several takes text only once it is open.
  await box.click({ force: true });
  await box.fill(typed);
  await page
    .locator('.ant-select-dropdown:visible .ant-select-item-option')
    .filter({ hasText: typed })
    .first()
    .click();
}

test('a page is changed in forms and in JSON beside its rows, merged with a rival, published and rolled back', async () => {
  const page = await browser.open('cityAdmin', '/Setting/Report');
  await search(page, page, '页面', PLACE.page);
  await rows(page).first().waitFor();
  await button(editor(page), '移除气瓶状态').click();
  await editor(page).getByRole('button', { name: '气瓶条码 barcode' }).click();
  await input(editor(page), '标题').pressSequentially('瓶码');
  await expect.poll(() => headers(page)).toContain('瓶码');
  expect(await headers(page)).not.toContain('气瓶状态');

  await tab(page, 'JSON');
  const text = await json(page).inputValue();
  await json(page).fill(text.replace('"serialNumber": {}', '"serialNumbr": {}'));
  await sees(page, 'Did you mean "serialNumber"?');
  expect(await page.locator('.design-json .has-problem').textContent()).toContain('serialNumbr');
  expect(await button(page, '发布').isDisabled()).toBe(true);
  await json(page).fill(text);

  const { draft, basis } = await city.get('admin', '/api/designer/design', PLACE);
  await city.post('admin', '/api/designer/publish', {
    ...PLACE,
    basis,
    text: JSON.stringify({ ...draft, pageSize: 10 }),
  });
  await button(page, '发布').click();
  await button(dialog(page), '发布').click();
  await button(page, '合并').click();
  await page.reload();
  await expect.poll(() => rows(page).count()).toBe(10);
  const file = await downloaded(page, () => button(page, '下载文件').click());
  expect([file.name, JSON.parse(file.content)]).toEqual([
    'CylinderList.json',
    { columns: { barcode: { title: '瓶码' }, cylinderStatus: null }, pageSize: 10 },
  ]);
  await button(page, '发布').click();
  await input(dialog(page), '说明').fill('改列名');
  await button(dialog(page), '发布').click();
  await sees(page, '与线上一致');
  const titles = async () =>
    (await city.get('station', `/api/pages/${PLACE.page}`)).columns.map(({ title }) => title);
  expect(await titles()).toContain('瓶码');

  await button(page, '历史版本').click();
  await expect
    .poll(() => dialog(page).locator('ins').allTextContents())
    .toEqual(['+    "barcode": { "title": "瓶码" }']);
  await dialog(page).getByRole('menuitem', { name: '第 1 版' }).click();
  await button(page, '回滚到此版本').click();
  await button(page, '确定').click();
  await expect.poll(() => headers(page)).toContain('气瓶状态');
  expect(await titles()).not.toContain('瓶码');
  await button(page, '返回').click();
  await expect.poll(() => rows(page).count()).toBe(3);
});

test('a report is made from an entity, its counts open in the preview, and it comes into the menu', async () => {
  const page = await browser.open('cityAdmin', '/Setting/Report');
  await button(page, '从实体新建').click();
  await search(page, dialog(page), '实体', '气瓶档案');
  await input(dialog(page), '统计报表').check();
  await search(page, dialog(page), '菜单分组', 'Setting');
  await input(dialog(page), '英文名称').fill('ByKind');
  await button(dialog(page), '确定').click();
  await input(editor(page), '标题').fill('分类统计');
  await input(editor(page), '数据范围').fill('{ "volum": 1 }');
  await sees(editor(page), 'Did you mean "volume"?');
  await input(editor(page), '数据范围').fill('{ "category": 1 }');
  await editor(page).getByRole('alert').waitFor({ state: 'detached' });
  await search(page, editor(page), '分组字段', 'vendorName');
  await expect.poll(() => headers(page)).toContain('制造单位');
  for (const [label, rejected, sound] of [
    ['数据范围', '{ "category": 2', '{ "category": 1 }'],
    ['每页条数', '1o', '10'],
  ]) {
    await input(editor(page), label).fill(sound);
    await expect.poll(() => button(page, '发布').isEnabled()).toBe(true);
    await input(editor(page), label).fill(rejected);
    await tab(page, '列');
    await sees(page, '1 处错误');
    expect(await button(page, '发布').isEnabled()).toBe(false);
    await tab(page, '页面');
    expect(await input(editor(page), label).inputValue()).toBe(rejected);
    await input(editor(page), label).fill(sound);
  }
  await tab(page, '统计项');
  await search(page, editor(page), '添加统计项', 'volume');
  await expect.poll(async () => String(await headers(page))).toContain('容积');
  expect(await select(editor(page), '求和').textContent()).toContain('容积');
  await rows(page).first().getByRole('link').click();
  await button(page, '返回报表').waitFor();
  await rows(page).first().waitFor();

  await button(page, '发布').click();
  await button(dialog(page), '发布').click();
  await sees(page, '与线上一致');
  await button(page, '返回').click();
  await page.getByRole('menuitem', { name: '分类统计' }).click();
  await sees(page.locator('main tfoot'), '合计');
});
