import { map, times } from 'lodash-es';
import { describe, expect, test, vi } from 'vitest';
import { AUTH } from '../../../plugins/login/protocol.ts';
import { useAccounts } from '../../support/accounts.ts';
import { LIST, PUBLIC_LIST, useCity } from '../../support/city.ts';

const city = useCity();
const { addUser, regulatorIn, signIn, statusOf } = useAccounts(city);
const GAS = 'GasCylinder/CylinderList';

const idOf = (login) => city.idOf('qiping.account', 'login_code', login);
const status = async (login, name, json) => (await city.call(login, `${AUTH}/${name}`, { json })).status;
const roleId = async (role) => (await city.row('admin', 'Setting/Role', { role })).id;
const stored = async () => [
  await city.sql('select * from qiping.account order by id'),
  await city.sql('select * from qiping.credential order by 1'),
];

describe("a district's administrator", () => {
  test('sees the accounts of the district alone', async () => {
    expect(map((await city.get('districtAdmin', `${AUTH}/GetUser`)).list, 'loginCode').sort()).toEqual([
      'approver',
      'auditor',
      'courier',
      'courier1',
      'district',
      'districtAdmin',
      'driver',
      'inspector',
      'institution',
      'station',
    ]);
  });

  test.each(['admin', 'city', 'station2', 'insurer'])('cannot reach %s', async (login) => {
    const [id, before] = [await idOf(login), await stored()];
    const statuses = [
      await status('districtAdmin', 'UpdateUser', { id, userName: 'x' }),
      await status('districtAdmin', 'ResetUserPassword', { id }),
      await status('districtAdmin', 'BatchUserIsValid', { ids: [await idOf('station'), id], isValid: false }),
      await status('districtAdmin', 'DelUser', { id }),
      (await city.call('districtAdmin', `${AUTH}/GetUserRegulator?Id=${id}`)).status,
      (await city.call('districtAdmin', `${AUTH}/GetUser?RevealRow=${id}`)).status,
      (await city.call('districtAdmin', `/api/forms/Setting/User/edit?Id=${id}`)).status,
    ];
    expect([statuses, await stored()]).toEqual([times(7, () => 404), before]);
  });

  test.each([
    ['in the city', async () => ({ regulatorId: await regulatorIn('110100') })],
    ['in the next district', () => ({ kind: 'station', role: 'station', stationId: 2 })],
    ['a system manager', () => ({ kind: 'manager', role: 'manager' })],
    ['an insurer, who has no district', () => ({ kind: 'insurer', role: 'insurer', insurerId: 1 })],
    ['an auditor of the logs', () => ({ role: 'auditAdministrator' })],
  ])('can neither create nor make an account %s', async (_, change) => {
    const values = {
      kind: 'regulator',
      role: 'regulator',
      regulatorId: await regulatorIn('110105'),
      ...(await change()),
    };
    const before = await stored();
    expect(
      await status('districtAdmin', 'AddUser', { loginCode: 'new', userName: '新', ...values }),
    ).toBeOneOf([403, 404]);
    expect(await status('districtAdmin', 'UpdateUser', { id: await idOf('district'), ...values })).toBeOneOf([
      403, 404,
    ]);
    expect(await stored()).toEqual(before);
  });

  test('cannot take over an account of the district that holds more, nor change their own', async () => {
    const [guard, own] = [
      await addUser('guard', '110105', { role: 'securityAdministrator' }),
      await idOf('districtAdmin'),
    ];
    const statuses = [
      await status('districtAdmin', 'ResetUserPassword', { id: guard }),
      await status('districtAdmin', 'UpdateUser', { id: guard, role: 'regulator' }),
      await status('districtAdmin', 'ResetUserPassword', { id: own }),
      await status('districtAdmin', 'UpdateUser', { id: own, role: 'bank' }),
      await status('admin', 'BatchUserIsValid', { id: await idOf('admin'), isValid: false }),
      await status('admin', 'DelUser', { id: await idOf('admin') }),
    ];
    expect(statuses).toEqual(times(6, () => 403));
  });

  test("adds a station's user, who has one unit and the station's rows", async () => {
    const values = {
      loginCode: 'clerk',
      userName: '文员',
      kind: 'station',
      role: 'station',
      regulatorId: await regulatorIn('110105'),
    };
    expect((await city.call('districtAdmin', `${AUTH}/AddUser`, { json: values })).body.Message).toBe(
      '充装单位：不能为空',
    );
    const { id } = await city.post('districtAdmin', `${AUTH}/AddUser`, { ...values, stationId: 1 });
    expect(await city.sql('select regulator_id from qiping.account where id = $1', id)).toEqual([
      { regulator_id: null },
    ]);
    expect(await city.get('clerk', LIST)).toEqual(await city.get('station', LIST));
    expect(await city.get('districtAdmin', `${AUTH}/GetUserRegulator`, { Id: id })).toMatchObject({
      divisionCode: '110105',
    });
    expect(await status('districtAdmin', 'AddUser', { ...values, stationId: 1 })).toBe(409);
  });
});

test('disabling in bulk ends the sessions for good, and a deleted account leaves the list', async () => {
  const ids = [await addUser('one'), await addUser('two')];
  const { accessToken } = await signIn('one');
  await city.post('cityAdmin', `${AUTH}/BatchUserIsValid`, { ids, isValid: false });
  expect((await signIn('two')).Message).toBe('用户名或密码错误，请重新登录');
  await city.post('cityAdmin', `${AUTH}/BatchUserIsValid`, { ids, isValid: true });
  await city.post('cityAdmin', `${AUTH}/DelUser`, { id: ids[0] });
  expect([
    await statusOf(accessToken),
    (await signIn('one')).succeded,
    (await signIn('two')).succeded,
  ]).toEqual([401, false, true]);
  expect(await city.row('admin', 'Setting/User', { loginCode: 'one' })).toBeUndefined();
});

test('two managers who disable each other at once leave one', async () => {
  const values = { kind: 'manager', role: 'manager' };
  const ids = [await addUser('left', '110100', values), await addUser('right', '110100', values)];
  await Promise.all([city.token('left'), city.token('right')]);
  await Promise.all(
    ['right', 'left'].map((login, index) =>
      status(login, 'BatchUserIsValid', { id: ids[index], isValid: false }),
    ),
  );
  expect(
    await city.sql(`select from qiping.account where login_code in ('left', 'right') and is_valid`),
  ).toHaveLength(1);
});

test("a disabled station's users cannot work or sign in until it is enabled", async () => {
  const outcomeWith = async (isValid) => {
    await city.act('city', 'GasCylinder/FillingStationList', 'enable', { id: 2, isValid });
    return [(await city.call('station2', LIST)).status, (await signIn('station2')).succeded];
  };
  await city.token('station2');
  expect([await outcomeWith(false), await outcomeWith(true)]).toEqual([
    [401, false],
    [200, true],
  ]);
});

describe('a role', () => {
  test('of a file can lose its landing page', async () => {
    await city.post('admin', `${AUTH}/UpdateRole`, { id: await roleId('bank'), landing: null });
    expect((await city.get('bank', `${AUTH}/GetProfile`)).landing).toBe(null);
  });

  const addRole = async (by, roleName, pages, more = {}) => {
    const { id } = await city.post(by, `${AUTH}/AddRole`, { roleName, kind: 'regulator', pages, ...more });
    return city.row(by, 'Setting/Role', { id });
  };

  test('grants pages, actions, export and reveal, and each is gone by the next call', async () => {
    const { id, role } = await addRole('security', '查询员', {
      [GAS]: ['view', 'export'],
      'GasCylinder/FillingStationList': ['reveal'],
    });
    await addUser('reader', '110105', { role });
    const [{ id: cylinder }] = (await city.get('reader', LIST)).list;
    const urls = [
      LIST,
      `${LIST}?isExport=true`,
      `/api/samr/Cylinder/queryBaseInfoById?Id=${cylinder}`,
      '/api/samr/UnitManage/QueryFillStation?RevealRow=1',
      `/api/forms/${GAS}/edit?Id=${cylinder}`,
    ];
    const statuses = () => Promise.all(urls.map(async (url) => (await city.call('reader', url)).status));
    expect(await statuses()).toEqual([200, 200, 200, 200, 403]);

    const pages = { [GAS]: ['edit'], 'GasCylinder/FillingStationList': [] };
    await city.post('security', `${AUTH}/UpdateRolePermission`, { id, pages });
    expect([
      await statuses(),
      await city.get('security', `${AUTH}/GetRolePermission`, { RoleId: id }),
    ]).toEqual([[200, 403, 403, 403, 200], { pages }]);

    expect(await status('security', 'DelRol', { id })).toBe(409);
    await city.post('security', `${AUTH}/BatchRoleIsValid`, { ids: [id], isValid: false });
    expect(await statuses()).toEqual(times(5, () => 401));
    await city.post('security', `${AUTH}/BatchRoleIsValid`, { ids: [id], isValid: true });
    expect(await statuses()).toEqual(times(5, () => 401));
  });

  test('cannot be given more than its maker holds, nor be changed from below or by its holder', async () => {
    const own = await addRole(
      'admin',
      '角色员',
      { 'Setting/Role': ['add', 'grant'], [GAS]: ['view'] },
      { divisionCode: '110105' },
    );
    await addUser('maker', '110105', { role: own.role });
    const add = (pages, more = {}) =>
      status('maker', 'AddRole', { roleName: '越权', kind: 'regulator', pages, ...more });
    expect([
      await add({ [GAS]: ['edit'] }),
      await add({ 'Setting/User': [] }),
      await add({}, { divisionCode: '110100' }),
      await add({}, { kind: 'manager' }),
    ]).toEqual([403, 403, 403, 400]);
    for (const id of [own.id, await roleId('bank'), await roleId('manager')])
      expect(await status('maker', 'UpdateRolePermission', { id, pages: {} })).toBe(409);
    expect(await add({ [GAS]: ['view'] })).toBe(200);
  });

  test('that a district added is unknown beside it', async () => {
    const { role } = await addRole('admin', '海淀专用', {}, { divisionCode: '110108' });
    const { body } = await city.call('admin', `${AUTH}/UpdateUser`, {
      json: { id: await idOf('district'), role },
    });
    expect(body.problems).toMatchObject([{ field: 'role' }]);
    expect(map(await city.get('districtAdmin', '/api/options/role/all'), 'roleName')).not.toContain(
      '海淀专用',
    );
  });

  test.each([[{ 'No/Page': [] }], [{ [GAS]: ['fly'] }], [{ [GAS]: true }], [['x']]])(
    'with the grants %j is refused',
    async (pages) => {
      expect(await status('admin', 'AddRole', { roleName: '错', kind: 'regulator', pages })).toBe(400);
    },
  );

  test('of a file stores only how it differs, and those that include it gain what it gains', async () => {
    const id = await roleId('driver');
    const { pages } = await city.get('admin', `${AUTH}/GetRolePermission`, { RoleId: id });
    await city.post('admin', `${AUTH}/UpdateRolePermission`, {
      id,
      pages: { ...pages, 'Setting/Insurers': [] },
    });
    expect(await city.sql(`select pages from qiping.role_edit where name = 'driver'`)).toEqual([
      { pages: { 'Setting/Insurers': [] } },
    ]);
    expect(await status('districtAdmin', 'ResetUserPassword', { id: await idOf('driver') })).toBe(200);
  });

  test('that two people change at once takes one change, and tells the other', async () => {
    const { id } = await addRole('admin', '争用', {});
    const { version } = await city.get('admin', '/api/forms/Setting/Role/edit', { Id: id });
    const statuses = await Promise.all(
      ['甲', '乙'].map((roleName) => status('admin', 'UpdateRole', { id, version, roleName })),
    );
    expect(statuses.sort()).toEqual([200, 409]);
  });
});

test('a call spends one query on who is asking and what they may do', async () => {
  const executor = city.runtime.database.sql.getExecutor();
  const queriesOf = async (login, url) => {
    await city.get(login, url);
    await city.sql(`update qiping.session set use_time = now() - interval '5 minutes'`);
    const spy = vi.spyOn(Object.getPrototypeOf(executor), 'executeQuery');
    await city.get(login, url);
    const { length } = spy.mock.calls;
    spy.mockRestore();
    return length;
  };
  // A list needs two of its own: its rows and their count. On a cluster its ids come first.
  const ofList = city.runtime.shardedTables.length > 0 ? 4 : 3;
  // The public's calls are also counted, in a table that all server processes share.
  const ofRateLimit = 1;
  expect([
    await queriesOf('district', '/api/pages'),
    await queriesOf('district', LIST),
    await queriesOf(null, PUBLIC_LIST),
  ]).toEqual([1, ofList, ofList + ofRateLimit]);
});

test('a right that another server process has revoked is gone by the next call', async () => {
  await city.get('inspector', LIST);
  await city.sql(
    `insert into qiping.role_edit (name, is_valid, pages) values ('inspector', true, $1)`,
    JSON.stringify({ [GAS]: null }),
  );
  expect((await city.call('inspector', LIST)).status).toBe(403);
});
