import { at, map } from 'lodash-es';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { withParams } from '../../../../engine/schema/url.ts';
import { catalogFor } from '../../../../engine/server/runtime.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { AUTH } from '../../../../plugins/login/protocol.ts';
import { useAccounts } from '../../../support/accounts.ts';
import { LIST, PUBLIC_LIST, useCity } from '../../../support/city.ts';

const city = useCity();
const { addUser } = useAccounts(city);
const GAS = 'GasCylinder/CylinderList';
const COMPARE = `${AUTH}/GetMenuCompareTree`;

const toggle = async (login, enabled, region = undefined, page = GAS) =>
  (await city.call(login, '/api/features', { json: { page, enabled, region } })).status;
const statuses = (...logins) =>
  Promise.all(logins.map(async (login) => (await city.call(login, LIST)).status));
const menuOf = async (login) => map(await city.get(login, `${AUTH}/GetUserPermission`), 'menuName');

beforeAll(() => addUser('tianjin', '120100'));
beforeEach(() => city.sql('truncate qiping.feature_switch, qiping.menu_edit'));

describe('a switch', () => {
  test('closes everything of its page at once, and is logged', async () => {
    const [{ id }] = (await city.get('station', LIST)).list;
    expect(await toggle('admin', false)).toBe(200);
    const refused = [
      await city.call('station', `/api/pages/${GAS}`),
      await city.call('station', `${LIST}?isExport=true`),
      await city.call('station', `/api/forms/${GAS}/add`),
      await city.call('station', `/api/samr/Cylinder/CylinderUpdate?Page=${GAS}`, {
        json: { id, cylinderRemark: 'x' },
        method: 'PUT',
      }),
    ];
    expect(map(refused, 'status')).toEqual([403, 403, 403, 403]);
    expect((await city.call('inspector', `/api/samr/Cylinder/queryBaseInfoById?Id=${id}`)).status).toBe(404);
    expect(await statuses('admin', 'city', 'station2', 'tianjin')).toEqual([403, 403, 403, 200]);
    expect((await menuOf('station')).filter((name) => name === 'CylinderList/气瓶档案').length).toBe(2);
    expect(map(await city.get('station', '/api/pages'), 'id')).not.toContain(GAS);
    expect((await city.get('audit', '/javaApi/newSamr/GetSyslogs')).list[0]).toMatchObject({
      login: 'admin',
      place: '功能对照',
      label: '北京市 · 气瓶档案',
      changes: [{ name: '已开通', value: '是 → 否' }],
    });
    await toggle('admin', true);
    expect(await statuses('station')).toEqual([200]);
  });

  test('in a district leaves the city and the next district alone, until the city throws its own', async () => {
    await toggle('districtAdmin', false);
    expect(await statuses('district', 'station', 'city', 'station2')).toEqual([403, 403, 200, 200]);
    expect((await city.row('cityAdmin', 'Setting/MenuCompare', { page: GAS })).hasExceptions).toBe(true);
    await toggle('cityAdmin', true);
    expect(await statuses('district')).toEqual([200]);
  });

  test('that a higher authority turned off cannot be turned on from below, but that authority can make an exception', async () => {
    await toggle('cityAdmin', false);
    expect([
      await toggle('districtAdmin', true),
      await toggle('districtAdmin', false),
      await toggle('districtAdmin', true),
    ]).toEqual([403, 200, 403]);
    await toggle('cityAdmin', true, '110105');
    expect(await statuses('district', 'station2')).toEqual([200, 403]);
  });

  test('that is off already becomes the decision of the higher authority that throws it again', async () => {
    await toggle('districtAdmin', false);
    await toggle('admin', false, '110105');
    expect(await toggle('districtAdmin', true)).toBe(403);
  });

  test("on a public page keeps the division's rows from every other domain too", async () => {
    await city.act('admin', 'Setting/Hosts', 'add', { domain: 'tj.example', divisionCode: '120100' });
    const stationsSeen = async () =>
      Promise.all(
        [1, 2].map(
          async (StationId) =>
            (
              await city.call(null, withParams(PUBLIC_LIST, { StationId }), {
                headers: { domain: 'tj.example' },
              })
            ).body.totalCount > 0,
        ),
      );
    await toggle('admin', false, '110100', 'Public/PublicSearch');
    expect(await stationsSeen()).toEqual([false, false]);
    expect(
      (
        await city.call(null, '/api/samr/Cylinder/queryBaseInfoById?Id=1', {
          headers: { domain: 'tj.example' },
        })
      ).status,
    ).toBe(404);
    await toggle('admin', true, '110108', 'Public/PublicSearch');
    expect(await stationsSeen()).toEqual([false, true]);
  });

  test('closes a public page for the public', async () => {
    await toggle('admin', false, undefined, 'Public/PublicSearch');
    expect([
      (await city.call(null, PUBLIC_LIST)).status,
      (await city.get(null, '/api/site')).publicPages,
    ]).toEqual([403, []]);
  });

  test.each([
    ['city', false, undefined, GAS, 403],
    ['districtAdmin', false, '110100', GAS, 403],
    ['districtAdmin', false, '110108', GAS, 403],
    ['admin', false, '1101', GAS, 400],
    ['admin', 'maybe', undefined, GAS, 400],
    ['admin', undefined, undefined, GAS, 400],
    ['admin', false, undefined, 'No/Page', 404],
    ...['MenuCompare', 'Menu', 'User', 'Role', 'LockedAccounts', 'SystemLogs', 'LoginLogs'].map((page) => [
      'admin',
      false,
      undefined,
      `Setting/${page}`,
      400,
    ]),
  ])('by %s to %s in %s for %s is refused', async (login, enabled, region, page, status) => {
    expect([
      await toggle(login, enabled, region, page),
      await city.sql('select from qiping.feature_switch'),
    ]).toEqual([status, []]);
  });
});

test('MenuCompare sets two regions side by side, and exports that', async () => {
  await toggle('admin', false, '440900');
  const params = { DivisionCode: '110100', VersusCode: '440900', Differs: 'different' };
  const workbook = await city.get('admin', COMPARE, { ...params, isExport: true });
  expect(cellsOf(workbook).map((cells) => at(cells, [2, 8, 5, 9, 6]))).toEqual([
    ['三级菜单', '地区', '已开通', '对比地区', '对比地区已开通'],
    ['气瓶档案', '北京市', '是', '茂名市', '否'],
    ['托管气瓶', '北京市', '否', '茂名市', '是'],
  ]);
  for (const asked of [{ VersusCode: '440900' }, { DivisionCode: '440900' }])
    expect((await city.get('cityAdmin', COMPARE, asked)).totalCount).toBe(0);
});

describe('the menu', () => {
  const entry = (login, menuName) => city.row(login, 'Setting/Menu', { menuName });

  test('takes a new group and section, and a page that is renamed and moved there', async () => {
    await city.post('districtAdmin', `${AUTH}/AddMenu`, { level: 1, title: '本区常用', position: 1 });
    const parents = (level) => city.get('districtAdmin', '/api/options/menuBranch/parents', { level });
    const section = await city.post('districtAdmin', `${AUTH}/AddMenu`, {
      level: 2,
      title: '每日',
      parent: (await parents(2))[0].node,
    });
    const { id } = await entry('districtAdmin', 'CylinderList/气瓶档案');
    await city.post('districtAdmin', `${AUTH}/UpdateMenu`, {
      id,
      title: '钢瓶',
      parent: (await parents(3))[0].node,
    });

    expect((await city.get('station', `${AUTH}/GetUserPermission`)).slice(0, 3)).toEqual([
      { menuCode: '001', menuName: expect.stringMatching(/\/本区常用$/) },
      { menuCode: '001001', menuName: expect.stringMatching(/\/每日$/) },
      { menuCode: '001001001', menuName: 'CylinderList/钢瓶', pageId: GAS },
    ]);
    expect([
      (await city.get('station', `/api/pages/${GAS}`)).title,
      (await city.get('station2', `/api/pages/${GAS}`)).title,
    ]).toEqual(['钢瓶', '气瓶档案']);
    expect(await city.get('districtAdmin', `${AUTH}/GetChildMenu`, { ParentId: section.id })).toMatchObject([
      { id, menuCode: '001001001' },
    ]);
    expect(
      (await city.call('districtAdmin', `${AUTH}/DeleteMenu`, { json: { id: section.id } })).status,
    ).toBe(409);
    await city.post('districtAdmin', `${AUTH}/UpdateMenu`, { id, parent: 'GasCylinder:archive' });
    await city.post('districtAdmin', `${AUTH}/DeleteMenu`, { id: section.id });
    expect((await menuOf('station'))[2]).toBe('CylinderList/钢瓶');
  });

  test.each([{ parent: 'GasCylinder' }, { parent: 'Nowhere' }, { parent: null }, { title: '' }])(
    'refuses %j for a page',
    async (change) => {
      const { id } = await entry('admin', 'CylinderList/气瓶档案');
      expect((await city.call('admin', `${AUTH}/UpdateMenu`, { json: { id, ...change } })).status).toBeOneOf([
        400, 404,
      ]);
    },
  );

  test('disables a group by its pages, but not one that holds the way back in', async () => {
    const disable = async (name) =>
      (
        await city.call('admin', `${AUTH}/BatchMenuIsValid`, {
          json: { ids: [(await entry('admin', name)).id], isValid: false },
        })
      ).status;
    expect([
      await disable('GasCylinder/液化气瓶管理'),
      await disable('Setting/系统设置'),
      await statuses('city'),
    ]).toEqual([200, 409, [403]]);
    expect(map(await city.sql('select page from qiping.feature_switch order by 1'), 'page')).toEqual(
      [...catalogFor(city.runtime).pages.keys()].filter((id) => id.startsWith('GasCylinder/')).sort(),
    );
  });
});

describe('a module', () => {
  const POLICIES = 'Register/InsurancePolicy';
  const toggleModule = async (login, module, enabled, region = undefined) =>
    (await city.call(login, '/api/features', { json: { module, enabled, region } })).status;
  const pagesOf = async (module, params = {}) =>
    (await city.get('admin', COMPARE, { Module: module, CountPerPage: 500, ...params })).list;

  test('is shown beside each page that it declares, but not beside one that it only patches', async () => {
    expect(await city.row('admin', 'Setting/MenuCompare', { page: GAS })).toMatchObject({
      module: 'archive',
      moduleTitle: '气瓶档案',
    });
    expect(map(await pagesOf('insurance'), 'page')).toContain(POLICIES);
    expect(map(await pagesOf('insurance'), 'page')).not.toContain(GAS);
  });

  test('is switched as a whole, and no other with it', async () => {
    const open = async () => (await city.call('station', `/api/pages/${POLICIES}`)).status;
    expect(await toggleModule('admin', 'insurance', false)).toBe(200);
    expect(map(await pagesOf('insurance'), 'enabled')).not.toContain(true);
    expect([await open(), ...(await statuses('station'))]).toEqual([403, 200]);
    expect(await toggleModule('admin', 'insurance', true)).toBe(200);
    expect(map(await pagesOf('insurance'), 'enabled')).not.toContain(false);
    expect(await open()).toBe(200);
  });

  test('leaves off a page that a district has turned off', async () => {
    expect(await toggle('districtAdmin', false, '110105')).toBe(200);
    for (const enabled of [true, false, true])
      expect(await toggleModule('cityAdmin', 'archive', enabled)).toBe(200);
    expect(await statuses('district', 'city')).toEqual([403, 200]);
  });

  test('keeps its essential pages on', async () => {
    expect(await toggleModule('admin', 'core', false)).toBe(200);
    const stillOn = (await pagesOf('core')).filter(({ enabled }) => enabled);
    expect(map(stillOn, 'page')).toContain('Setting/MenuCompare');
    expect(map(stillOn, 'isEssential')).not.toContain(false);
  });

  test('is switched only by those who may, in their own region, and by its right name', async () => {
    expect(await toggleModule('station', 'insurance', false)).toBe(403);
    expect(await toggleModule('tianjin', 'insurance', false, '110100')).toBe(403);
    expect(await toggleModule('admin', 'insurnace', false)).toBeOneOf([400, 404]);
    expect(await city.sql('select * from qiping.feature_switch')).toEqual([]);
  });
});
