import { expect, test } from 'vitest';
import { DEMO_PASSWORD } from '../../../app/demo/accounts.ts';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { passwordDigest } from '../../../plugins/login/server/passwords.ts';
import { useAccounts } from '../../support/accounts.ts';
import { useCity } from '../../support/city.ts';

const city = useCity();
const { captcha, signIn, withToken } = useAccounts(city);

test.each([
  ['admin', { isSystemManeger: true, areaCode: '110100' }],
  ['city', { belongToType: 10, level: 2, regulatorCode: '110100', isSystemManeger: false }],
  ['district', { belongToType: 10, level: 3, regulatorCode: '110105' }],
  [
    'station',
    {
      belongToType: 1,
      belongTo: 1,
      stationType: 1,
      stationCode: 'S0001',
      regulatorName: '朝阳区市场监督管理局',
    },
  ],
  ['station2', { stationCode: 'S0002', regulatorCode: '110108' }],
  ...['inspector', 'auditor', 'approver'].map((login) => [login, { belongToType: 20 }]),
  ['insurer', { belongToType: 30 }],
  ['driver', { belongToType: 40 }],
  ['bank', { belongToType: 10, landing: '/Regulatory/Deposit' }],
  ['wall', { belongToType: 10 }],
])('%s signs in with the printed password', async (login, profile) => {
  const reply = await signIn(login);
  expect(reply).toMatchObject({
    succeded: true,
    loginCode: login,
    updatePasswordTime: expect.any(String),
    ...profile,
  });
  expect((await withToken(reply.accessToken, '/api/pages')).status).toBe(200);
});

test.each([
  ['a wrong password', 'city', { password: passwordDigest('wrong') }, '用户名或密码错误，请重新登录'],
  ['the password unhashed', 'city', { password: DEMO_PASSWORD }, '用户名或密码错误，请重新登录'],
  ['an unknown account', "nobody'\0", {}, '用户名或密码错误，请重新登录'],
  ['a wrong code', 'city', { verifyCode: '----' }, '验证码错误或已过期，请重新输入'],
  ['no code', 'city', { verifyCode: '' }, '请输入验证码'],
  ['no name', '', {}, '请输入用户名'],
])('%s gives no token', async (_, login, change, errorMessage) => {
  expect(await signIn(login, change)).toEqual({
    succeded: false,
    errorMessage,
    code: 'loginFailed',
    Message: errorMessage,
  });
});

test('a captcha takes one answer, and expires', async () => {
  const [used, old] = [await captcha(), await captcha()];
  await signIn('city', { password: 'wrong' }, used);
  await city.sql(`update qiping.captcha set expire_time = now() - interval '1 second'`);
  expect([(await signIn('city', {}, used)).succeded, (await signIn('city', {}, old)).succeded]).toEqual([
    false,
    false,
  ]);
});

test('the database holds neither password nor token', async () => {
  const { accessToken } = await signIn('city');
  const stored = JSON.stringify([
    await city.sql('select * from qiping.credential'),
    await city.sql('select * from qiping.session'),
  ]);
  expect(stored).toContain('$argon2id$');
  expect([stored.includes(accessToken), stored.includes(passwordDigest(DEMO_PASSWORD))]).toEqual([
    false,
    false,
  ]);
});

test('the menu has three levels, and only what the role grants and everybody has', async () => {
  expect(await city.get('insurer', `${AUTH}/GetUserPermission`)).toEqual([
    { menuCode: '007', menuName: 'Register/使用登记' },
    { menuCode: '007005', menuName: 'insurance/保险' },
    { menuCode: '007005001', menuName: 'InsuranceApply/投保申请' },
    { menuCode: '007005002', menuName: 'InsurancePolicy/保单' },
    { menuCode: '007005004', menuName: 'InsuranceRate/保险费率' },
    { menuCode: '007005005', menuName: 'InsuredAmount/保额设置' },
    { menuCode: '009', menuName: 'Setting/系统设置' },
    { menuCode: '009005', menuName: 'other/其他' },
    { menuCode: '009005001', menuName: 'Jobs/后台任务' },
  ]);
});

test('a session ends with logout, with its account, and after two idle hours', async () => {
  const [first, second, third] = [await signIn('city'), await signIn('bank'), await signIn('driver')].map(
    ({ accessToken }) => accessToken,
  );
  await withToken(first, `${AUTH}/logout`, { method: 'POST' });
  await city.sql(`update qiping.account set is_valid = false where login_code = 'bank'`);
  expect([
    (await withToken(first, '/api/pages')).status,
    (await withToken(second, '/api/pages')).status,
  ]).toEqual([401, 401]);

  const idle = (minutes) =>
    city.sql(`update qiping.session set use_time = use_time - interval '${minutes} minutes'`);
  for (const minutes of [119, 119]) {
    await idle(minutes);
    expect((await withToken(third, '/api/pages')).status).toBe(200);
  }
  await idle(121);
  expect(await withToken(third, '/api/pages')).toMatchObject({
    status: 401,
    body: { Message: '您已经超过2小时未操作，请重新登录！' },
  });
});
