/** From `qiping init` to a station's user at work, with nothing but the browser. */
import { expect, test } from 'vitest';
import { NEW_PASSWORD } from '../support/accounts.ts';
import {
  arrives,
  button,
  choose,
  column,
  dialog,
  fillIn,
  pickBranch,
  sees,
  useBrowser,
} from '../support/browser.ts';
import { useCity } from '../support/city.ts';
import { qiping } from '../support/command.ts';

let firstPassword;
const city = useCity({
  fill: (copy) =>
    void (firstPassword = /password: (\S+)/.exec(qiping(copy, 'init', '--region', '320400').stdout)[1]),
});
const { open, signIn, answerCaptcha } = useBrowser(city);

async function firstSignIn(login, password) {
  const page = await open(null, '/');
  await signIn(page, login, password);
  await sees(dialog(page), '首次登录或密码已重置，请先修改密码');
  await fillIn(dialog(page), { 原密码: password, 新密码: NEW_PASSWORD, 确认新密码: NEW_PASSWORD });
  await answerCaptcha(page, dialog(page));
  await button(dialog(page), '修改密码').click();
  await sees(page, '密码已修改，请重新登录');
  await signIn(page, login, NEW_PASSWORD);
  return page;
}

/** Adds a row on a page, with `more` for the inputs that are picked. */
async function add(page, path, typed, more) {
  await page.goto(city.origin + path);
  await button(page, '新增').click();
  await fillIn(dialog(page), typed);
  await more(dialog(page));
  await button(page, '提交').click();
  await sees(page, '已保存');
}

test('the first manager sets up regulators, an administrator, a station and its user', async () => {
  const admin = await firstSignIn('admin', firstPassword);
  await arrives(admin, '/SuperuserLogin');
  expect(await admin.getByText('演示数据').count()).toBe(0);
  for (const name of ['常州市', '天宁区'])
    await add(admin, '/Regulatory/RegulatorUnits', { 监管单位: `${name}局` }, (form) =>
      pickBranch(admin, form, '行政区划', name),
    );
  await expect.poll(() => column(admin, '监管单位')).toEqual(['常州市局', '天宁区局']);

  await add(admin, '/Setting/User', { 账号: 'tianning', 显示名称: '天宁管理员' }, async (form) => {
    await choose(admin, form, '用户类型', '监管单位');
    await choose(admin, form, '角色', '地区系统管理员');
    await pickBranch(admin, form, '监管单位', '天宁区局');
  });
  const district = await firstSignIn('tianning', await admin.locator('.secret code').textContent());
  await arrives(district, '/Setting/User');

  await add(
    district,
    '/GasCylinder/FillingStationList',
    { 单位编号: 'CZ01', 单位名称: '天宁液化气站' },
    (form) => pickBranch(district, form, '所在地区', '天宁区'),
  );
  await add(district, '/Setting/User', { 账号: 'cz01', 显示名称: '档案员' }, async (form) => {
    await choose(district, form, '用户类型', '充装单位');
    await choose(district, form, '角色', '充装单位');
    await choose(district, form, '充装单位', '天宁液化气站');
  });

  const station = await firstSignIn('cz01', await district.locator('.secret code').textContent());
  await sees(station, '未填写充装许可证有效期，请尽快处理。');
  await arrives(station, '/Register/CylinderApproval');
  await station.goto(new URL('/Main', station.url()).href);
  await button(station, '液化气瓶管理').click();
  await button(station, '导入').waitFor();
});
