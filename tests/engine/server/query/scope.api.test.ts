import { map, uniq } from 'lodash-es';
import { beforeAll, describe, expect, test } from 'vitest';
import { LIST, PUBLIC_LIST, useCity } from '../../../support/city.ts';

const city = useCity({
  schemas: {
    'roles/insurer.json': { pages: { '*/CylinderList': true } },
    'regions/440900/region.json': { domains: ['maoming.example'] },
    'regions/120100/region.json': { domains: ['tianjin.example'] },
    'regions/110105/pages/GasCylinder/CylinderList.json': { title: '朝阳档案' },
  },
});
const VEHICLES = '/api/samr/Cylinder/vclist';
const RECORD = '/api/samr/Cylinder/queryBaseInfoById';
const FILLINGS = '/api/samr/CylinderFilling/FillingListByCylinderId';
const INSPECTIONS = '/api/samr/Cylinder/queryInspectionInfoById';
const IMAGES = '/api/samr/Cylinder/queryImageInfoById';
const status = async (login, url) => (await city.call(login, url)).status;

test.each([
  ['admin', LIST, 'category = 1'],
  ['city', LIST, 'category = 1'],
  ['district', LIST, `category = 1 and division_code = '110105'`],
  ['district', VEHICLES, `department_id in (select id from department where division_code = '110105')`],
  ['station', LIST, 'station_id = 1'],
  ['station2', LIST, 'station_id = 2'],
  [
    'inspector',
    LIST,
    'category = 1 and station_id in (select station_id from binding where institution_id = 1 and state = 3)',
  ],
  ['driver', VEHICLES, 'department_id = 1'],
  ['insurer', LIST, 'false'],
  [null, PUBLIC_LIST, 'cylinder_status <> 8'],
])('%s sees at %s the cylinders where %s', async (login, url, condition) => {
  const expected = map(
    await city.sql(`select id from cylinder where approval_status = 3 and ${condition} order by id desc`),
    'id',
  );
  const { totalCount, list } = await city.get(login, url, { CountPerPage: 500 });
  expect([totalCount, map(list, 'id')]).toEqual([expected.length, expected.slice(0, 500)]);
  expect(totalCount > 0).toBe(condition !== 'false');
});

test('a filter cannot widen a scope', async () => {
  expect((await city.get('station', LIST, { StationId: 2 })).totalCount).toBe(0);
  expect((await city.get('district', LIST, { RegulatorId: 1 })).totalCount).toBe(
    (await city.get('district', LIST)).totalCount,
  );
});

test('a page that is not granted is a 403, and without a good token a 401', async () => {
  const badToken = await city.call(null, LIST, { headers: { authorization: 'Bearer nonsense' } });
  expect([
    await status('driver', LIST),
    await status('bank', '/api/pages/GasCylinder/CylinderList'),
    await status(null, LIST),
    await status(null, '/api/pages'),
    badToken.status,
  ]).toEqual([403, 403, 401, 401, 401]);
});

describe('the detail', () => {
  let cylinder;
  beforeAll(async () => {
    [cylinder] = await city.sql(`
      select id, barcode from cylinder where station_id = 1 and id in (select cylinder_id from inspection)
      and id in (select cylinder_id from filling where delivery_user is not null) limit 1`);
  });
  const urls = () => [
    `${RECORD}?Id=${cylinder.id}`,
    `${FILLINGS}?CylinderId=${cylinder.id}`,
    `${FILLINGS}?Barcode=${cylinder.barcode}&sumType=0`,
    `${INSPECTIONS}?Id=${cylinder.id}`,
    `${IMAGES}?Id=${cylinder.id}`,
  ];

  test.each([
    ['station', 200],
    ['district', 200],
    [null, 200],
    ['station2', 404],
    ['driver', 404],
    ['bank', 403],
  ])('answers %s with %i on every tab', async (login, expected) => {
    expect(uniq(await Promise.all(urls().map((url) => status(login, url))))).toEqual([expected]);
  });

  test("lists that cylinder's fillings, newest first, with personal details masked", async () => {
    const { totalCount, list } = await city.get('district', FILLINGS, {
      CylinderId: cylinder.id,
      CountPerPage: 500,
    });
    expect(map(list, 'id')).toEqual(
      map(
        await city.sql('select id from filling where cylinder_id = $1 order by begin_time desc', cylinder.id),
        'id',
      ),
    );
    expect(map(list, 'ordinalNum').at(-1)).toBe(totalCount);
    expect(list.find(({ deliveryUser }) => deliveryUser)).toMatchObject({
      deliveryUser: expect.stringMatching(/^.\*{4}$/),
      deliveryAddress: '示例街道样板****',
    });
  });

  test('gives the public no person, not even masked', async () => {
    const bodies = await Promise.all(
      [...urls(), '/api/pages/Public/PublicSearch'].map((url) => city.get(null, url)),
    );
    expect(JSON.stringify(bodies)).not.toMatch(
      /delivery|operatorName|recordMan|auditPersonName|cylinderRemark|departmentName/,
    );
  });

  test('serves a file only through the cylinder that it belongs to', async () => {
    const [image] = (await city.get('station', IMAGES, { Id: cylinder.id })).list;
    const [other] = (await city.get('station2', LIST)).list;
    const { headers, body } = await city.call('station', `${IMAGES}?Id=${cylinder.id}&FileRow=${image.id}`);
    expect([headers.get('content-type'), body.toString('latin1').slice(1, 4)]).toEqual(['image/png', 'PNG']);
    expect([
      await status('station2', `${IMAGES}?Id=${cylinder.id}&FileRow=${image.id}`),
      await status('station2', `${IMAGES}?Id=${other.id}&FileRow=${image.id}`),
    ]).toEqual([404, 404]);
  });

  test('needs to be told which cylinder, and hides a deleted one from the public', async () => {
    expect(await status('city', FILLINGS)).toBe(400);
    await city.sql('update cylinder set cylinder_status = 8 where id = $1', cylinder.id);
    expect(uniq(await Promise.all(urls().map((url) => status(null, url))))).toEqual([404]);
  });
});

describe('dropdowns', () => {
  const dropdown = (login, name, params) => city.get(login, `/api/samr/DropDown/${name}`, params);

  test("root the regulators' tree at the caller", async () => {
    expect(await dropdown('city', 'regulator')).toMatchObject([
      { regulatorName: '北京市市场监督管理局', children: { length: 16 } },
    ]);
    expect(await dropdown('district', 'regulator')).toMatchObject([
      { regulatorName: '朝阳区市场监督管理局', children: [] },
    ]);
  });

  test('offer the stations within scope, narrowed by regulator and type', async () => {
    expect(await dropdown('station2', 'fillingstation')).toEqual([
      { id: 2, name: expect.any(String), stationType: 1, divisionCode: '110108' },
    ]);
    const regulatorId = await city.idOf('regulator', 'division_code', '110105');
    const stations = await dropdown('city', 'FillingstationForCylinderQuery', {
      regulatorId,
      StationType: 2,
      IsAll: true,
    });
    expect(uniq(stations.map(({ divisionCode, stationType }) => `${divisionCode} ${stationType}`))).toEqual([
      '110105 2',
    ]);
  });

  test("have the specification's fields", async () => {
    const first = async (name) => Object.keys((await dropdown('station', name))[0]).join();
    expect(
      await Promise.all(
        ['cylindervendor', 'cylindertype', 'fillingMedium', 'cylinderspec', 'cylinderstatus'].map(first),
      ),
    ).toEqual(['id,vendorName', 'id,name', 'id,mediumName', 'id,name', 'id,name']);
  });

  test("keep user units, which may be people's names, from the public", async () => {
    expect(await status(null, '/api/samr/DropDown/cylinderdepartment')).toBe(401);
  });
});

describe('the region', () => {
  const publicPage = async (domain) =>
    (await city.call(null, '/api/pages/Public/PublicSearch', { headers: { domain } })).body;

  test("is a user's own, and the installation's for the manager", async () => {
    const titles = await Promise.all(
      ['district', 'station', 'station2', 'admin'].map(
        async (login) => (await city.get(login, '/api/pages/GasCylinder/CylinderList')).title,
      ),
    );
    expect(titles).toEqual(['朝阳档案', '朝阳档案', '气瓶档案', '气瓶档案']);
  });

  test('comes from the domain for the public', async () => {
    const ownerships = async (domain) =>
      map(
        (await publicPage(domain)).filters
          .find(({ name }) => name === 'BelongType')
          .options.filter(({ offered }) => offered !== false),
        'title',
      );
    expect([await ownerships('maoming.example'), await ownerships('elsewhere.example')]).toEqual([
      ['自有', '托管'],
      ['自有', '非自有'],
    ]);
    const link = async (domain) => (await publicPage(domain)).rowActions.at(-1).address;
    expect([await link('tianjin.example'), await link('elsewhere.example')]).toEqual([
      '/q/1200/{barcode}',
      '/q/1101/{barcode}',
    ]);
    expect(
      map(
        (await city.call(null, '/api/site', { headers: { domain: 'tianjin.example' } })).body.tiles,
        'group',
      ),
    ).not.toContain('VehicleCylinder');
  });
});
