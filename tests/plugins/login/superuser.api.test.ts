import { map } from 'lodash-es';
import { expect, test } from 'vitest';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { useAccounts } from '../../support/accounts.ts';
import { LIST, useCity } from '../../support/city.ts';

const city = useCity();
const { addUser, signIn, statusOf, withToken } = useAccounts(city);

const entering = (code) => ({ json: { code, isSystemManeger: true, verifyCode: 'fixed' } });
const enter = async (token, code) =>
  (await withToken(token, `${AUTH}/login`, entering(code))).body.accessToken;

test('the search needs a name, and finds by part of one', async () => {
  const search = (params) => city.get('admin', `${AUTH}/SuperAdminSelectUser`, params);
  expect(await search({ LoginCode: ' ' })).toEqual({
    result: false,
    messeage: '请输入账号或用户名',
    list: [],
  });
  expect((await search({ UserName: ' 二号 ' })).list).toMatchObject([
    { loginCode: 'station2', userName: '二号站档案员', roleName: '充装单位' },
  ]);
});

test.each([
  [null, 'station', 401],
  ['cityAdmin', 'station', 403],
  ['admin', 'nobody', 400],
  ['admin', 'admin', 400],
])('%s cannot enter as %s', async (login, code, status) => {
  expect((await city.call(login, `${AUTH}/login`, entering(code))).status).toBe(status);
});

test("a manager gets the user's scope and no more, and is logged under both names", async () => {
  const token = await enter(await city.token('admin'), 'station');
  const { body } = await withToken(token, LIST);
  expect(body).toEqual(await city.get('station', LIST));
  expect((await withToken(token, `${AUTH}/GetProfile`)).body).toMatchObject({
    loginCode: 'station',
    operatorName: '系统管理员',
  });
  await withToken(token, `${LIST}?isExport=true`);
  expect(
    await city.sql('select login, action from qiping.audit_log where operator = $1 order by id', 'admin'),
  ).toEqual([
    { login: 'station', action: 'enterAs' },
    { login: 'station', action: 'GasCylinder/CylinderList/export' },
  ]);
  for (const name of ['BeginSecondFactor', 'StartWeChat', 'WeChatBinding', 'login'])
    expect((await withToken(token, `${AUTH}/${name}`, entering('city'))).status).toBe(403);
  expect((await withToken(token, `${AUTH}/GetSign?id=1`)).status).toBe(403);
});

test("the session ends with the manager's, and with their being a manager", async () => {
  const id = await addUser('deputy', '110100', { kind: 'manager', role: 'manager' });
  const own = map([await signIn('deputy'), await signIn('deputy')], 'accessToken');
  const [first, second] = [await enter(own[0], 'city'), await enter(own[1], 'city')];
  await withToken(own[0], `${AUTH}/logout`, { method: 'POST' });
  expect([await statusOf(first), await statusOf(second)]).toEqual([401, 200]);
  await city.post('admin', `${AUTH}/UpdateUser`, { id, kind: 'station', role: 'station', stationId: 1 });
  expect(await statusOf(second)).toBe(401);
});

test("a manager's session that has timed out ends the entered one, and is not revived by it", async () => {
  const own = (await signIn('admin')).accessToken;
  const entered = await enter(own, 'city');
  await city.sql(
    `update qiping.session set use_time = now() - interval '30 minutes', idle_seconds = case when parent_hash is null then 600 else 7200 end`,
  );
  expect([await statusOf(entered), await statusOf(own)]).toEqual([401, 401]);
});
