import { beforeEach, expect, test } from 'vitest';
import {
  button,
  choose,
  column,
  dialog,
  exported,
  GAS,
  input,
  pickBranch,
  query,
  row,
  rows,
  sees,
  useBrowser,
} from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';
import { listPage } from '../../support/schemas.ts';

const PAGE = 'Test/Columns';
const city = useCity({
  schemas: {
    [`pages/${PAGE}.json`]: listPage({
      filters: { Barcode: { op: 'contains' } },
      columns: { barcode: {}, volume: {}, spec: { display: false } },
      export: {},
    }),
    'roles/regulator.json': { pages: { [PAGE]: true } },
  },
});
const { open } = useBrowser(city);

const hasHeaders = (page, titles) =>
  expect.poll(() => page.locator('main thead th.value-cell').allTextContents()).toEqual(titles);

/** Runs what changes a personal view, and waits until the server has it. */
const stored = (page, change) => Promise.all([page.waitForResponse(/\/api\/views\//), change()]);

async function drag(page, title, onto) {
  const [from, to] = await Promise.all(
    [title, onto].map((each) => button(page, `移动${each}`).boundingBox()),
  );
  await page.mouse.move(from.x + 5, from.y + 5);
  await page.mouse.down();
  await page.mouse.move(to.x + 5, to.y + 3, { steps: 8 });
  await expect
    .poll(() => page.locator('[id^=DndLiveRegion]').textContent())
    .toMatch(/over droppable area barcode/);
  await page.mouse.up();
  // A click that follows a drag at once is taken for its end.
  await page.waitForTimeout(100);
}

beforeEach(() =>
  city.sql('truncate qiping.column_config, qiping.personal_view, qiping.feature_switch, qiping.menu_edit'),
);

test("a switch on /MenuCompare changes the administrator's menu, and that of a user who is already at work", async () => {
  const [admin, user] = [await open('cityAdmin', '/MenuCompare'), await open('district', GAS)];
  await rows(user).first().waitFor();
  const toggle = row(admin, '液化气瓶管理').getByRole('switch');
  await toggle.click();
  await expect.poll(() => toggle.isChecked()).toBe(false);
  await sees(row(admin, '液化气瓶管理'), '不同');
  await button(user, '查询').click();
  await sees(user.locator('.ant-result'), '此功能已在本地区停用');
  await expect.poll(() => user.locator('nav a').allTextContents()).not.toContain('气瓶档案');
  await sees(user.locator('nav'), '充装单位');

  expect(await row(admin, '功能对照').getByRole('switch').isDisabled()).toBe(true);
  expect((await exported(admin)).cells[1].slice(0, 6)).toEqual([
    '液化气瓶管理',
    '档案管理',
    '气瓶档案',
    '气瓶档案',
    '查询、登记和导出气瓶档案',
    '否',
  ]);
});

test('the schema hides a column, the config renames and drags it, the user shows it; reload; Reset', async () => {
  const admin = await open('cityAdmin', `/Setting/Column?PageName=${PAGE}`);
  await button(row(admin, PAGE), '配置').click();
  await input(dialog(admin), 'spec').fill('型号');
  await drag(admin, '型号', '气瓶条码');
  await button(admin, '提交').click();
  await sees(row(admin, PAGE), '本地设置');

  const user = await open('district', `/${PAGE}`);
  await hasHeaders(user, ['气瓶条码', '容积(L)']);
  await button(user, '列设置').click();
  await stored(user, () => user.getByRole('checkbox', { name: '型号' }).check());
  await user.reload();
  await hasHeaders(user, ['型号', '气瓶条码', '容积(L)']);
  expect((await exported(user)).cells[0]).toEqual(['型号', '气瓶条码', '容积(L)']);
  await button(user, '列设置').click();
  await stored(user, () => button(user, '恢复默认列').click());
  await hasHeaders(user, ['气瓶条码', '容积(L)']);
  await user.reload();
  await hasHeaders(user, ['气瓶条码', '容积(L)']);
});

test('own columns and a named view follow the user to another browser', async () => {
  const first = await open('district', `/${PAGE}?Barcode=001`);
  await button(first, '列设置').click();
  await button(first, '移动容积(L)').waitFor();
  await stored(first, () => drag(first, '容积(L)', '气瓶条码'));
  await button(first, '视图').click();
  await input(first, '视图名称').fill('常用');
  await button(first, '保存').click();
  await button(first, '常用').waitFor();
  await button(first, '列设置').click();
  await stored(first, () => first.getByRole('checkbox', { name: '容积(L)' }).uncheck());

  const second = await open('district', `/${PAGE}`);
  await hasHeaders(second, ['容积(L)', '气瓶条码']);
  await button(second, '视图').click();
  await button(second, '常用').click();
  await hasHeaders(second, ['气瓶条码']);
  expect([query(second), await input(second, '气瓶条码').inputValue()]).toEqual([
    { Barcode: '001', SavedView: '常用' },
    '001',
  ]);
  await expect
    .poll(async () => (await column(second, '气瓶条码')).every((barcode) => barcode.includes('001')))
    .toBe(true);
  expect((await exported(second)).cells[0]).toEqual(['气瓶条码']);
});

test("a role's picker offers what the administrator holds, and its ticks are the role's rights", async () => {
  const page = await open('security', '/Setting/Role');
  await button(page, '新增').click();
  await input(dialog(page), '角色名称').fill('站点查询');
  await choose(page, dialog(page), '用户类型', '监管单位');
  expect(await page.getByRole('group', { name: '用户管理' }).count()).toBe(0);
  await page
    .getByRole('group', { name: '液化气瓶管理' })
    .getByRole('group', { name: '充装单位' })
    .getByLabel('查看个人信息')
    .check();
  await button(page, '提交').click();
  await button(row(page, '站点查询'), '权限').click();
  await page
    .getByRole('group', { name: '协同监管' })
    .getByRole('group', { name: '检验机构' })
    .getByLabel('检验机构')
    .check();
  await button(page, '提交').click();
  await dialog(page).waitFor({ state: 'hidden' });
  expect(await city.sql(`select pages from qiping.role_edit where title = '站点查询'`)).toEqual([
    { pages: { 'GasCylinder/FillingStationList': ['reveal'], 'Regulatory/InspectionStations': [] } },
  ]);
});

test('a page that is moved to another group opens there', async () => {
  const page = await open('cityAdmin', '/Setting/Menu');
  await button(row(page, 'CylinderList/'), '改名或移动').click();
  await input(dialog(page), '菜单名称').fill('钢瓶');
  await choose(page, dialog(page), '上级菜单', '车用气瓶管理 / 档案管理');
  await button(page, '提交').click();
  await sees(row(page, 'CylinderList/钢瓶'), '00300100');
  await page.goto(city.origin + GAS);
  await sees(page.locator('header .ant-menu-item-selected'), '车用气瓶管理');
  await sees(page.locator('main h1'), '钢瓶');
});

test('a masked number is revealed by a click, and the auditor sees that it was', async () => {
  const page = await open('district', '/GasCylinder/FillingStationList');
  await button(row(page, 'S0001'), '查看联系电话').click();
  await sees(row(page, 'S0001'), (await city.sql('select phone from station where id = 1'))[0].phone);
  const audit = await open('audit', '/Setting/SystemLogs?Category=reveal');
  await button(row(audit, 'district'), '查看').click();
  await sees(dialog(audit), '联系电话');
});

test('a yes-or-no parameter is picked, not typed', async () => {
  const page = await open('security', '/Setting/Parameter?DivisionCode=110106');
  await button(row(page, 'strictPassword'), '编辑').click();
  await choose(page, dialog(page), '值', '是');
  await button(page, '提交').click();
  await sees(row(page, 'strictPassword'), '本地设置');
  expect(await city.sql('select division_code, value from qiping.parameter_value')).toEqual([
    { division_code: '110106', value: 'true' },
  ]);
});

test("picking a region shows it at once, and what is then added or switched is that region's", async () => {
  const page = await open('cityAdmin', '/Setting/Menu');
  await rows(page).first().waitFor();
  await pickBranch(page, page, '地区', '朝阳区');
  await sees(rows(page), '朝阳区');
  await button(page, '新增').click();
  await choose(page, dialog(page), '菜单级别', '一级菜单');
  await input(dialog(page), '菜单名称').fill('本区');
  await button(page, '提交').click();
  await row(page, '本区').waitFor();
  expect(await city.sql('select division_code from qiping.menu_edit')).toEqual([{ division_code: '110105' }]);
});

test('switching a user off asks first, and one who holds more offers no action', async () => {
  const page = await open('cityAdmin', '/Setting/User');
  await row(page, 'bank').getByRole('switch').click();
  await sees(dialog(page), '该用户立即退出');
  await button(page, '确定').click();
  await expect.poll(() => row(page, 'bank').getByRole('switch').isChecked()).toBe(false);
  expect([
    await row(page, 'security').getByRole('switch').isDisabled(),
    await button(row(page, 'security'), '编辑').count(),
  ]).toEqual([true, 0]);
});

test('the keyboard reaches the columns, and Escape ends a drag before it closes anything', async () => {
  const page = await open('district', `/${PAGE}`);
  await button(page, '列设置').press('Enter');
  const handle = button(page, '移动气瓶条码');
  await handle.waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  await page.locator('.dragged').waitFor();
  await expect
    .poll(async () => {
      await page.keyboard.press('Escape');
      return page.locator('.dragged').count();
    })
    .toBe(0);
  expect(await handle.isVisible()).toBe(true);
  await page.keyboard.press('Escape');
  await handle.waitFor({ state: 'hidden' });
});

test("an open form outlasts an administrator's change, also when the page cannot be loaded again", async () => {
  const page = await open('station', GAS);
  await button(page, '新增').click();
  await input(dialog(page), '备注').fill('写了一半');
  await page.route(/api\/pages/, (route) => route.abort());
  await Promise.all([
    page.waitForEvent('requestfailed'),
    page.evaluate(`dispatchEvent(new Event('qiping:reconfigured'))`),
  ]);
  await button(page, '提交').click();
  await sees(dialog(page), '不能为空');
  expect(await input(dialog(page), '备注').inputValue()).toBe('写了一半');
});

test("an administrator's change is not the user's activity", async () => {
  const page = await open('district', GAS);
  await rows(page).first().waitFor();
  await page.waitForLoadState('networkidle');
  const [request] = await Promise.all([
    page.waitForRequest(/api\/pages/),
    page.evaluate(`dispatchEvent(new Event('qiping:reconfigured'))`),
  ]);
  expect(request.headers()['x-polling']).toBe('true');
});
