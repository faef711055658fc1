/** The ways in other than a plain password, and the ways out to partners. */
import { describe, expect, test } from 'vitest';
import { withParams } from '../../../engine/schema/url.ts';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { codeOf, NEW_PASSWORD, useAccounts } from '../../support/accounts.ts';
import {
  arrives,
  button,
  dialog,
  fillIn,
  GAS,
  input,
  query,
  rows,
  sees,
  useBrowser,
} from '../../support/browser.ts';
import { useCity } from '../../support/city.ts';
import { setUpPartner, ticketOf } from '../../support/partners.ts';
import { startWechat, WECHAT_APP } from '../../support/wechat.ts';

const wechat = await startWechat();
const city = useCity({ schemas: wechat.schemas });
const { open, signIn, answerCaptcha } = useBrowser(city);
const { addUser, setParameter } = useAccounts(city);
const WRONG = '用户名或密码错误，请重新登录';

test('a weak password opens its dialog before any call, and the dialog has the exact messages', async () => {
  const page = await open(null, '/Login');
  await signIn(page, 'bank', 'abc123');
  const form = dialog(page);
  await button(form, '修改密码').click();
  for (const text of [
    '密码不符合要求，请重新修改',
    '请输入原密码',
    '新密码不能为空',
    '请再次输入密码',
    '请输入验证码',
  ])
    await sees(form, text);
  for (const [password, text] of [
    ['abcd1234', '密码格式：数字+字母+特殊符号,8位以上'],
    ['abcd1234！', '不能包含汉字和中文标点'],
  ]) {
    await fillIn(form, { 新密码: password, 确认新密码: 'x' });
    await sees(form, text);
  }
  await sees(form, '两次输入密码不一致!');
  await fillIn(form, { 原密码: 'abc123', 新密码: NEW_PASSWORD, 确认新密码: NEW_PASSWORD });
  await answerCaptcha(page, form);
  await button(form, '修改密码').click();
  await sees(form, '修改密码失败，请确认原密码是否输入正确');
  expect(page.calls).not.toContain(`${AUTH}/login`);
});

test("an old password is held, with its own region's policy", async () => {
  await addUser('old', '120101');
  await city.sql(
    `update qiping.credential set update_time = now() - interval '91 days' from qiping.account where id = account_id and login_code = 'old'`,
  );
  const page = await open(null, '/Login');
  await signIn(page, 'old');
  await sees(dialog(page), '您的密码已超过90天未修改');
  await input(dialog(page), '新密码').fill('abcd!1234');
  await sees(dialog(page), '密码格式：数字+大写字母+小写字母+特殊符号,8位以上');
  expect(await page.evaluate('localStorage.token')).toBeUndefined();
});

test('a required second factor is set up during sign-in', async () => {
  await setParameter('requireSecondFactor', 'true', '110108');
  const page = await open(null, GAS);
  await signIn(page, 'station2');
  const secret = await page.locator('.enrolment code').textContent();
  await input(page, '动态口令').fill(codeOf(secret, 9));
  await button(page, '确定').click();
  await sees(page, '动态口令错误');
  await input(page, '动态口令').fill(codeOf(secret));
  await button(page, '确定').click();
  await rows(page).first().waitFor();
});

test('a window that nobody touches goes to the login by itself', async () => {
  const page = await open('driver', '/Login');
  await page.clock.install();
  await page.reload();
  await sees(page, '车队管理员');
  await page.waitForLoadState('networkidle');
  await city.sql(
    `update qiping.session set use_time = now() - interval '121 minutes' from qiping.account where id = account_id and login_code = 'driver'`,
  );
  await page.clock.fastForward(61_000);
  await sees(page, '您已经超过2小时未操作，请重新登录！');
  await arrives(page, '/Login');
});

test('a manager enters as a station under a banner, and comes back', async () => {
  const page = await open('admin', '/SuperuserLogin');
  await button(page, '查询').click();
  await sees(page.locator('.ant-message'), '请输入账号或用户名');
  await input(page, '显示名称').fill(' 一号站档案 ');
  await button(page, '查询').click();
  await button(page, '进入系统').click();
  await arrives(page, '/Register/CylinderApproval');
  await sees(page.getByRole('status'), '系统管理员正在以“一号站档案员”的身份操作');
  await button(page, '返回管理员身份').click();
  await arrives(page, '/SuperuserLogin');
  await arrives(await open('city', '/SuperuserLogin'), '/Main');
});

test("when an entered session ends by itself, the manager's token does not stay in the browser", async () => {
  const page = await open('admin', '/SuperuserLogin');
  await input(page, '账号').fill('station2');
  await button(page, '查询').click();
  await button(page, '进入系统').click();
  await arrives(page, '/Register/CylinderApproval');
  await city.sql('delete from qiping.session where parent_hash is not null');
  await page.reload();
  await arrives(page, '/Login');
  expect(await page.evaluate('Object.keys(localStorage)')).toEqual([]);
});

test.each([
  ['/SLogin', 'SLogin', (password) => ({ code: 'city', password })],
  ['/FreeLogin', 'LoginDalian', (password, sc) => ({ sc, password })],
  ['/Qrcode', 'FreeLogin', (ticket) => ({ ticket })],
  ['/Province', 'ProviceLogin', (token) => ({ token })],
  ['/Auth', 'Authlogin', (ticket) => ({ ticket })],
  ['/cbCz', 'CZIdentityAuthenticationLogin', (code) => ({ code })],
])(
  '%s signs in with a ticket over whoever was signed in, and the same link then leads to the login',
  async (path, entry, paramsOf) => {
    const key = await setUpPartner(city, entry, '110100', { entry });
    const link = withParams(path, { ...paramsOf(ticketOf(key, entry, 'city'), entry), redirect: GAS });
    const page = await open('bank', link);
    await rows(page).first().waitFor();
    await sees(page, '市局监管员');
    await page.goto(city.origin + link);
    await sees(page, WRONG);
    await arrives(page, '/Login');
  },
);

describe('partners', () => {
  const PARTNER = '/healthz';
  const setUp = (code, division) =>
    setUpPartner(city, code, division, { bindSystemUrl: city.origin + PARTNER });

  test("Wuhan's tile and quick link open the partner with a signed address", async () => {
    await Promise.all([addUser('wuhan', '420100'), setUp('pv', '420100')]);
    const page = await open('wuhan', '/Main');
    await button(page, '移动式压力容器平台').waitFor();
    for (const name of ['移动式压力容器', '移动式压力容器平台']) {
      const [tab] = await Promise.all([page.waitForEvent('popup'), button(page, name).click()]);
      await arrives(tab, PARTNER);
      expect(Object.keys(query(tab))).toEqual(['originalUserId', 'targetId', 'time', 'sign']);
    }
  });

  test("Huangshan's fuel-gas station is sent on after login, with no password in the address", async () => {
    const { body } = await city.act('admin', 'GasCylinder/FillingStationList', 'add', {
      stationCode: 'HS',
      name: '黄山站',
      divisionCode: '341002',
    });
    await Promise.all([
      addUser('hs', '341000', { kind: 'station', role: 'station', stationId: body.id }),
      setUp('huangshan', '341000'),
    ]);
    const page = await open(null, '/Login');
    await signIn(page, 'hs');
    await arrives(page, PARTNER);
    expect(Object.keys(query(page))).toEqual(['originalUserId', 'targetId', 'time', 'sign']);
  });
});

test('WeChat: hidden, then the reminder, a failure while unbound, binding, login and unbinding', async () => {
  const visitor = await open(null, GAS);
  await expect.poll(() => visitor.calls).toContain(`${AUTH}/GetWeChatAuthAccount`);
  expect(await button(visitor, '微信扫码登录').count()).toBe(0);
  await city.act('admin', 'Setting/Hosts', 'add', { domain: '127.0.0.1', ...WECHAT_APP });
  wechat.scanner = { openid: 'o', unionid: 'u' };
  const scan = async () => {
    await visitor.goto(city.origin + GAS);
    await button(visitor, '微信扫码登录').click();
    await button(visitor, '我已知晓').click();
  };
  await scan();
  await sees(visitor, '登录失败，用户未绑定，请绑定后再使用微信登录');

  const user = await open('district', '/Main');
  await button(user, '区局监管员').click();
  await user.getByText('账号安全').click();
  await button(user, '绑定微信').click();
  await sees(user, '已绑定：可以扫码登录');
  await scan();
  await rows(visitor).first().waitFor();
  await button(user, '解绑微信').click();
  await button(user, '绑定微信').waitFor();
});
