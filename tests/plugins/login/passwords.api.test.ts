import { countBy, map, times, uniq } from 'lodash-es';
import { beforeEach, describe, expect, test } from 'vitest';
import { DEMO_PASSWORD } from '../../../app/demo/accounts.ts';
import { dayOf, shiftDay } from '../../../engine/schema/calendar.ts';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { passwordDigest } from '../../../plugins/login/server/passwords.ts';
import { NEW_PASSWORD, useAccounts } from '../../support/accounts.ts';
import { useCity } from '../../support/city.ts';

const city = useCity();
const { addUser, changePassword, setParameter, signIn, statusOf, withToken } = useAccounts(city);

const age = (login, days) =>
  city.sql(
    `update qiping.credential set update_time = now() - $2 * interval '1 day' from qiping.account where id = account_id and login_code = $1`,
    login,
    days,
  );
const wrong = { password: passwordDigest('Wrong@pass1') };
const STANDARD = '密码格式：数字+字母+特殊符号,8位以上';

beforeEach(() => city.sql('delete from qiping.lockout'));

describe('a password', () => {
  test.each([
    ['110105', 179.9, true],
    ['110105', 180.1, false],
    ['120101', 89.9, true],
    ['120101', 90.1, false],
  ])('in %s, %d days old, signs in: %s', async (division, days, succeded) => {
    const login = `aged${days}`;
    await addUser(login, division);
    await age(login, days);
    const reply = await signIn(login);
    expect([reply.succeded, 'accessToken' in reply, reply.code]).toEqual([
      succeded,
      succeded,
      succeded ? undefined : 'passwordExpired',
    ]);
  });

  test('of the system manager does not expire', async () => {
    await age('admin', 1000);
    expect((await signIn('admin')).succeded).toBe(true);
  });

  test('that was issued must be changed, also by a manager', async () => {
    const { secrets } = await city.post('admin', `${AUTH}/AddUser`, {
      loginCode: 'admin2',
      userName: '二',
      kind: 'manager',
      role: 'manager',
    });
    const issued = secrets[0].value;
    expect(await signIn('admin2', { password: passwordDigest(issued) })).toMatchObject({
      succeded: false,
      code: 'passwordExpired',
    });
    expect((await changePassword('admin2', issued, NEW_PASSWORD)).succeded).toBe(true);
    expect((await signIn('admin2', { password: passwordDigest(NEW_PASSWORD) })).isSystemManeger).toBe(true);
    expect(JSON.stringify(await city.sql('select * from qiping.audit_log'))).not.toContain(issued);
  });

  test.each([
    ['', {}, '新密码不能为空'],
    ['Ab1!Ab1', {}, STANDARD],
    ['abcd12345', {}, STANDARD],
    ['1234!5678', {}, STANDARD],
    ['abcd!1234密', {}, '不能包含汉字和中文标点'],
    ['abcd，1234!', {}, '不能包含汉字和中文标点'],
    ['abcd!1234 ', {}, '不能包含汉字和中文标点'],
    [NEW_PASSWORD, { confirmPassword: '' }, '请再次输入密码'],
    [NEW_PASSWORD, { confirmPassword: 'Other#2027' }, '两次输入密码不一致!'],
    [NEW_PASSWORD, { verifyCode: '----' }, '验证码错误或已过期，请重新输入'],
    [NEW_PASSWORD, { oldPassword: 'Wrong@pass1' }, '修改密码失败，请确认原密码是否输入正确'],
    [NEW_PASSWORD, { code: 'nobody' }, '修改密码失败，请确认原密码是否输入正确'],
    [DEMO_PASSWORD, {}, '新密码不能与原密码相同'],
  ])('"%s" with %j is refused by the server', async (password, change, Message) => {
    expect(await changePassword('bank', DEMO_PASSWORD, password, change)).toMatchObject({
      succeded: false,
      Message,
    });
    expect((await signIn('bank')).succeded).toBe(true);
  });

  test('needs all four kinds of character in Tianjin, and wherever that is turned on later', async () => {
    await Promise.all([addUser('tianjin', '120102'), addUser('lower', '110106')]);
    expect((await changePassword('tianjin', DEMO_PASSWORD, 'abcd!1234')).Message).toBe(
      '密码格式：数字+大写字母+小写字母+特殊符号,8位以上',
    );
    await changePassword('lower', DEMO_PASSWORD, 'abcd!1234');
    const tryLower = () => signIn('lower', { password: passwordDigest('abcd!1234') });
    expect((await tryLower()).succeded).toBe(true);
    await setParameter('strictPassword', '是', '110106');
    expect(await tryLower()).toMatchObject({ succeded: false, code: 'passwordWeak', strictPassword: true });
  });

  test('that is changed or reset ends every session of the account, and no other', async () => {
    const id = await addUser('mover');
    const [first, second, other] = map(
      [await signIn('mover'), await signIn('mover'), await signIn('city')],
      'accessToken',
    );
    await changePassword('mover', DEMO_PASSWORD, NEW_PASSWORD);
    const third = (await signIn('mover', { password: passwordDigest(NEW_PASSWORD) })).accessToken;
    expect(await Promise.all([first, second, third, other].map((token) => statusOf(token)))).toEqual([
      401, 401, 200, 200,
    ]);
    await city.post('districtAdmin', `${AUTH}/ResetUserPassword`, { id });
    expect(await statusOf(third)).toBe(401);
  });
});

describe('failures', () => {
  const fail = async (login, count) => {
    const messages = [];
    for (let tries = 0; tries < count; tries++) messages.push((await signIn(login, wrong)).Message);
    return messages;
  };

  test('lock an account at the fifth, for 15 minutes, and a name that no account has alike', async () => {
    const messages = await fail('station', 6);
    expect(messages.map((message) => message.includes('15 分钟'))).toEqual([
      false,
      false,
      false,
      false,
      false,
      true,
    ]);
    expect(await fail('nobody', 6)).toEqual(messages);
    const pass = (minutes) =>
      city.sql(`update qiping.lockout set locked_until = locked_until - $1 * interval '1 minute'`, minutes);
    await pass(14);
    expect((await signIn('station')).code).toBe('locked');
    await pass(1);
    expect((await signIn('station')).succeded).toBe(true);
  });

  test('are forgotten at a success, and a wrong captcha is none', async () => {
    for (let round = 0; round < 2; round++) {
      await fail('station', 4);
      await signIn('station', { ...wrong, verifyCode: '----' });
      expect((await signIn('station')).succeded).toBe(true);
    }
  });

  test('that arrive together get five tries, like any others', async () => {
    const replies = await Promise.all(times(12, () => signIn('station', wrong)));
    expect(countBy(replies, 'code')).toEqual({ loginFailed: 5, locked: 7 });
  });

  test('are none, however many right passwords arrive together', async () => {
    expect(uniq(map(await Promise.all(times(12, () => signIn('station'))), 'succeded'))).toEqual([true]);
  });

  test('in the password dialog count too', async () => {
    for (let tries = 0; tries < 5; tries++) await changePassword('station', 'Wrong@pass1', NEW_PASSWORD);
    expect((await signIn('station')).code).toBe('locked');
  });

  test('lock an address at the fiftieth, and an administrator unlocks either', async () => {
    await fail('station', 5);
    await city.sql(`update qiping.lockout set failures = 49 where subject_type = 'address'`);
    await fail('somebody', 1);
    expect((await signIn('city')).code).toBe('locked');
    const { list } = await city.get('security', '/api/data/Setting/LockedAccounts', { State: 'locked' });
    expect(map(list, 'subject').sort()).toEqual(['127.0.0.1', 'station']);
    await city.post('security', `${AUTH}/UnlockUserOrIP`, { ids: map(list, 'id') });
    expect((await signIn('station')).succeded).toBe(true);
  });

  test("above or beside a district are not its security administrator's to unlock", async () => {
    await addUser('guard', '110105', { role: 'securityAdministrator' });
    for (const login of ['admin', 'city', 'station2', 'station']) await fail(login, 1);
    expect(map((await city.get('guard', '/api/data/Setting/LockedAccounts')).list, 'subject')).toEqual([
      'station',
    ]);
    const id = await city.idOf('qiping.lockout', 'subject', 'city');
    expect((await city.call('guard', `${AUTH}/UnlockUserOrIP`, { json: { id } })).status).toBe(404);
  });
});

describe('a session', () => {
  const idle = (minutes) =>
    city.sql(
      `update qiping.session set use_time = use_time - $1 * interval '1 minute' where account_id <> 1`,
      minutes,
    );
  const polling = { 'x-polling': 'true' };

  test('is not kept alive by polling, and stays dead', async () => {
    const { accessToken } = await signIn('driver');
    await idle(100);
    expect(await statusOf(accessToken, polling)).toBe(200);
    await idle(21);
    expect([await statusOf(accessToken), await statusOf(accessToken)]).toEqual([401, 401]);
  });

  test("times out as its region's parameter says", async () => {
    await setParameter('idleMinutes', '30', '110108');
    const { accessToken } = await signIn('station2');
    await idle(31);
    expect((await withToken(accessToken, '/api/pages')).body.Message).toBe(
      '您已经超过30分钟未操作，请重新登录！',
    );
  });

  test('of a wall display stays, for as long as its role can only read', async () => {
    const { accessToken } = await signIn('wall');
    const { id } = await city.row('admin', 'Setting/Role', { role: 'wall' });
    const statusWith = async (grants) => {
      await city.post('admin', `${AUTH}/UpdateRolePermission`, {
        id,
        pages: { 'GasCylinder/CylinderList': grants },
      });
      await idle(600);
      return statusOf(accessToken, polling);
    };
    expect([await statusWith(['view']), await statusWith(['edit'])]).toEqual([200, 401]);
  });
});

test.each([
  [null, ['未填写充装许可证有效期，请尽快处理。']],
  [-1, ['充装许可证已经到期，请尽快处理。']],
  [20, ['充装许可证将在20天后到期，请尽快处理。']],
  [130, []],
])('a station whose licence ends in %s days is told %j', async (days, warnings) => {
  await city.sql(
    'update station set licence_expiry = $1 where id = 1',
    days === null ? null : shiftDay(dayOf(new Date()), { days }),
  );
  expect((await signIn('station')).warnings).toEqual(warnings);
});
