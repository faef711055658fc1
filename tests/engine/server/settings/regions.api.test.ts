import { find, map, omit, reject } from 'lodash-es';
import { beforeAll, expect, test } from 'vitest';
import { AUTH } from '../../../../plugins/login/protocol.ts';
import { useAccounts } from '../../../support/accounts.ts';
import { LIST, useCity } from '../../../support/city.ts';

const city = useCity();
const { addUser, regulatorIn, setParameter } = useAccounts(city);
const FRONT = '/api/samr/Front/frontEnd';

const at = async (domain, login, url) => (await city.call(login, url, { headers: { domain } })).body;

beforeAll(async () => {
  await Promise.all([addUser('tianjin', '120101'), addUser('maoming', '440900')]);
  const tianjin = {
    domain: 'https://TJ.example:8080/Login',
    divisionCode: '120100',
    title: '天津平台',
    footerLinks: '帮助 /help\n\n市 局：https://tj.example/a',
    recordNumbers: '甲\n乙',
  };
  await city.act('admin', 'Setting/Hosts', 'add', tianjin);
  await city.act('admin', 'Setting/Hosts', 'add', { domain: 'wh.example', divisionCode: '420100' });
});

test("the public gets its domain's region and host config", async () => {
  const site = await at('tj.example', null, '/api/site');
  expect(site).toMatchObject({
    code: '120100',
    title: '天津平台',
    footerLinks: { 帮助: '/help', '市 局': 'https://tj.example/a' },
    recordNumbers: ['甲', '乙'],
  });
  expect(map(site.tiles, 'group')).not.toContain('VehicleCylinder');
  expect((await at('tj.example', null, `${AUTH}/GetKeyInfo`)).strictPassword).toBe(true);
  expect(JSON.stringify(await at('tj.example', null, '/api/pages/Public/PublicSearch'))).toContain(
    '/q/1200/',
  );
  expect([await at('wh.example', null, FRONT), await at('other.example', null, FRONT)]).toMatchObject([
    { code: '420100', temstyle: 'wuhan' },
    { code: '110100', temstyle: 'default' },
  ]);
  expect(await at('tj.example', null, '/api/samr/Front/GetApplicationName')).toEqual({
    applicationName: '天津平台',
  });
});

test('a domain header that names another region gives a signed-in user nothing of it', async () => {
  await city.act('admin', 'Setting/Hosts', 'add', {
    domain: 'mm.example',
    divisionCode: '440900',
    title: '茂名平台',
  });
  await city.post('admin', '/api/features', {
    page: 'IndustryCylinder/CylinderList',
    enabled: false,
    region: '110105',
  });
  for (const url of [
    LIST,
    `${LIST}?CylinderCategory=2`,
    '/api/site',
    '/api/pages',
    '/api/pages/GasCylinder/CustodialList',
    FRONT,
  ])
    expect(await at('mm.example', 'district', url)).toEqual((await city.call('district', url)).body);
  expect((await at('tj.example', 'tianjin', '/api/site')).title).toBe('天津平台');
});

test('one server gives Maoming its dictionary, its patch and its own page, and nobody else', async () => {
  const seenBy = async (login) => {
    const { options, place } = find((await city.get(login, '/api/pages/GasCylinder/CylinderList')).filters, {
      name: 'BelongType',
    });
    return [
      map(reject(options, { offered: false }), 'value'),
      place,
      (await city.call(login, '/api/data/GasCylinder/CustodialList')).status,
    ];
  };
  expect([await seenBy('maoming'), await seenBy('tianjin')]).toEqual([
    [[0, 2], 'bar', 200],
    [[0, 1], 'advanced', 404],
  ]);
});

test.each([
  { domain: 'a b' },
  { enterpriseUrl: 'javascript:1' },
  { footerLinks: '帮助 javascript:1' },
  { wechatAppId: 'wx' },
])('a host with %j is refused', async (change) => {
  const { body } = await city.act('admin', 'Setting/Hosts', 'add', { domain: 'new.example', ...change });
  expect(body.code).toBe('invalid');
});

test('a parameter is typed, holds below its division, and goes back to what is inherited', async () => {
  const rowIn = (DivisionCode) =>
    city.row('admin', 'Setting/Parameter', { name: 'passwordDays' }, { DivisionCode });
  const { id } = await rowIn('120100');
  for (const value of ['0', '366', '1.5', '九十'])
    expect((await city.act('admin', 'Setting/Parameter', 'edit', { id, value })).body.problems).toMatchObject(
      [{ field: 'value' }],
    );
  await setParameter('passwordDays', '６０', '120100');
  expect([await rowIn('120101'), await rowIn('110100')]).toMatchObject([
    { value: '60', origin: 'above' },
    { value: '180', origin: 'default' },
  ]);
  expect((await city.act('security', 'Setting/Parameter', 'edit', { id, value: '365' })).status).toBe(404);
  expect(
    (
      await city.act('security', 'Setting/Parameter', 'add', {
        divisionCode: '120100',
        name: 'passwordDays',
        value: '365',
      })
    ).status,
  ).toBe(403);
  await city.post('admin', `${AUTH}/DelParameter`, { id });
  expect((await rowIn('120101')).value).toBe('90');
});

test('a new division brings its relatives, regulators find their parents in any order, and what is in use stays', async () => {
  const { id } = await city.post('admin', '/api/samr/UnitManage/AddDistrict', { divisionCode: '210200' });
  expect(await city.row('admin', 'Setting/Region', { divisionCode: '210202' })).toMatchObject({
    divisionName: '中山区',
    level: 3,
    parentId: id,
  });
  const [district, province, dalian] = [
    await regulatorIn('210202'),
    await regulatorIn('210000'),
    await regulatorIn('210200'),
  ];
  expect(
    await city.sql(
      `select id, parent_id, level from regulator where division_code like '21%' order by level`,
    ),
  ).toEqual([
    { id: province, parent_id: null, level: 1 },
    { id: dalian, parent_id: province, level: 2 },
    { id: district, parent_id: dalian, level: 3 },
  ]);
  const remove = async (code) =>
    (
      await city.act('admin', 'Setting/Region', 'delete', {
        id: await city.idOf('division', 'division_code', code),
      })
    ).status;
  expect([await remove('210200'), await remove('210202'), await remove('210203')]).toEqual([409, 409, 200]);
  expect(
    (
      await city.act('cityAdmin', 'Regulatory/RegulatorUnits', 'add', {
        divisionCode: '210204',
        regulatorName: '越界',
      })
    ).status,
  ).toBe(403);
});

test("the manager grants, revokes and configures a region's own page", async () => {
  const PAGE = 'GasCylinder/CustodialList';
  await city.post('admin', '/javaApi/newSamr/AddDisplayConfig', {
    divisionCode: '440900',
    pageName: PAGE,
    columns: [{ columnCode: 'spec', columnName: '型号' }],
  });
  expect(map((await city.get('maoming', `/api/pages/${PAGE}`)).columns, 'title')).toContain('型号');
  const { id } = await city.row('admin', 'Setting/Role', { role: 'regulator' });
  const { inputs, values } = await city.get('admin', '/api/forms/Setting/Role/grant', { Id: id });
  expect(JSON.stringify(inputs[0].grantable)).toContain('托管气瓶');
  const statusWith = async (pages) => {
    await city.post('admin', `${AUTH}/UpdateRolePermission`, { id, pages });
    return (await city.call('maoming', `/api/data/${PAGE}`)).status;
  };
  expect([await statusWith(omit(values.pages, [PAGE])), await statusWith(values.pages)]).toEqual([403, 200]);
});

test('a division can tighten a rule of sign-in, but not loosen what was set above it', async () => {
  await Promise.all([
    addUser('guard', '110105', { role: 'securityAdministrator' }),
    addUser('guard2', '120101', { role: 'securityAdministrator' }),
  ]);
  const set = async (login, name, value) =>
    (await city.act(login, 'Setting/Parameter', 'add', { name, value })).status;
  expect([await set('guard', 'idleMinutes', '240'), await set('security', 'idleMinutes', '60')]).toEqual([
    200, 200,
  ]);
  expect((await city.row('guard', 'Setting/Parameter', { name: 'idleMinutes' })).value).toBe('60');
  expect([
    await set('guard', 'idleMinutes', '61'),
    await set('guard', 'idleMinutes', '30'),
    await set('guard2', 'strictPassword', 'false'),
  ]).toEqual([400, 200, 400]);
});
