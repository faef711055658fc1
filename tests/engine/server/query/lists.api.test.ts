import { map } from 'lodash-es';
import { beforeAll, describe, expect, test } from 'vitest';
import { monthOf, shiftMonth } from '../../../../engine/schema/calendar.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { LIST, PUBLIC_LIST, useCity } from '../../../support/city.ts';
import { csv, line, lines } from '../../../support/ledger.ts';
import { LARGE_CYLINDERS, listPage } from '../../../support/schemas.ts';

/** Each condition, beside SQL written by hand for the same rows. */
const MONTH = `date_trunc('month', now() at time zone 'Asia/Shanghai')`;
const CONDITIONS = {
  List: [{ cylinderStatus: [2, 7] }, 'cylinder_status in (2, 7)'],
  Bounds: [{ volume: { gt: 35.5, lte: 118 } }, 'volume > 35.5 and volume <= 118'],
  IsNull: [{ lastInspectionDate: { isNull: true } }, 'last_inspection_date is null'],
  NotKeepsEmptyValues: [
    { not: { cylinderRemark: '餐饮用户' } },
    `cylinder_remark is distinct from '餐饮用户'`,
  ],
  Any: [{ any: [{ category: 3 }, { blackList: true }] }, 'category = 3 or black_list'],
  Path: [
    { 'stationId.stationCode': 'S0002' },
    `station_id = (select id from station where station_code = 'S0002')`,
  ],
  Exists: [
    { exists: { inspections: { result: -1 } } },
    'id in (select cylinder_id from inspection where result = -1)',
  ],
  NotExists: [
    { not: { exists: { fillings: {} } } },
    `id not in (select cylinder_id from filling where cylinder_id is not null and state <> 'voided')`,
  ],
  Relative: [
    { nextInspectionDate: { gte: 'today', lte: { months: 6 } } },
    `next_inspection_date between ${MONTH} and ${MONTH} + interval '6 months'`,
  ],
  Computed: [
    { condition: 'overdueUninspected' },
    `cylinder_status <> 2 and next_inspection_date < ${MONTH} and scrap_date >= ${MONTH}`,
  ],
};

const city = useCity({
  schemas: {
    ...Object.fromEntries(
      Object.entries(CONDITIONS).map(([name, [where]]) => [
        `pages/Where/${name}.json`,
        listPage({ source: { entity: 'cylinder', where } }),
      ]),
    ),
    'pages/GasCylinder/Large.json': LARGE_CYLINDERS,
    'pages/Test/Capped.json': listPage({
      filters: { Barcode: { op: 'contains' }, ProofMaterial: { op: 'contains' } },
      export: { limit: 2500 },
    }),
    'pages/Test/Relayed.json': {
      kind: 'list',
      title: 'Relayed',
      endpoint: { path: '/api/relayed' },
      columns: { size: { title: 'Size', type: 'integer' } },
    },
    'entities/cylinder.json': { fields: { selfCode: { public: null, visibleTo: ['regulator'] } } },
    'pages/Public/PublicSearch.json': { columns: { selfCode: null } },
  },
  plugin: {
    routes: [
      {
        method: 'GET',
        path: '/api/relayed',
        access: 'signedIn',
        handle: () => ({ totalCount: 1, list: [{ id: 1, size: 7 }] }),
      },
    ],
  },
});
const barcodes = async (params, login = 'station') =>
  map((await city.get(login, LIST, { SortField: 'barcode', ...params })).list, 'barcode');

test.each(Object.keys(CONDITIONS))(
  'the condition %s holds the rows that hand-written SQL finds',
  async (name) => {
    const expected = await city.sql(
      `select id from cylinder where approval_status = 3 and (${CONDITIONS[name][1]}) order by id desc`,
    );
    const { totalCount, list } = await city.get('admin', `/api/data/Where/${name}`);
    expect(expected.length).toBeGreaterThan(0);
    expect([totalCount, map(list, 'id')]).toEqual([expected.length, map(expected.slice(0, 20), 'id')]);
  },
);

describe('a page file in a --schemas folder', () => {
  test("is in the manager's menu at once, and in nobody else's", async () => {
    const page = {
      id: 'GasCylinder/Large',
      title: '大容积气瓶',
      kind: 'list',
      url: '/api/samr/Cylinder/largeList?CylinderCategory=1',
    };
    expect(await city.get('admin', '/api/pages')).toContainEqual(page);
    expect(await city.get('admin', '/api/samr/Auth/GetUserPermission')).toContainEqual({
      menuName: 'Large/大容积气瓶',
      menuCode: '001008001',
    });
    expect(map(await city.get('city', '/api/pages'), 'id')).not.toContain(page.id);
    expect((await city.call('city', page.url)).status).toBe(403);
  });

  test('sends only its declared fields', async () => {
    const { list } = await city.get('admin', '/api/samr/Cylinder/largeList', {
      sortfield: 'VOLUME',
      SORTORDER: 'DESC',
    });
    expect(list[0]).toEqual({
      id: expect.any(Number),
      barcode: expect.any(String),
      stationName: expect.any(String),
      volume: 118,
      makeDate: expect.stringMatching(/^\d{4}-\d\d$/),
    });
  });

  test('can be answered by a plugin, when it has no source', async () => {
    const { url, columns } = await city.get('admin', '/api/pages/Test/Relayed');
    expect([columns[0].type, (await city.get('admin', url)).list]).toEqual(['integer', [{ id: 1, size: 7 }]]);
  });
});

test('pages that share a path are told apart by their parameters, and one is the default', async () => {
  const media = async (params) => new Set(map((await city.get('city', LIST, params)).list, 'mediumName'));
  expect([await media({}), await media({ CylinderCategory: 1 })]).toEqual([
    new Set(['液化石油气']),
    new Set(['液化石油气']),
  ]);
  expect(await media({ cylindercategory: 2 })).toContain('氧气');
});

test('a list of ids may be written with commas, repeated, in brackets or in a POST', async () => {
  const [{ count }] = await city.sql(
    'select count(*) from cylinder where approval_status = 3 and station_id in (1, 2)',
  );
  const calls = ['StationIds=1,2', 'StationIds=1&StationIds=2', 'StationIds[0]=1&StationIds[1]=2'].map(
    (query) => city.call('city', `${LIST}?${query}`),
  );
  const replies = await Promise.all([
    ...calls,
    city.call('city', LIST, { json: { stationIds: [1, 2], Barcode: null } }),
  ]);
  expect(map(replies, 'body.totalCount')).toEqual([count, count, count, count]);
});

test('a search of flags finds rows that have all of them, next to each other or not', async () => {
  const [{ count }] = await city.sql(
    `select count(*) from cylinder where approval_status = 3 and proof_material = '128'`,
  );
  expect([
    count > 0,
    (await city.get('admin', '/api/data/Test/Capped', { ProofMaterial: '81' })).totalCount,
  ]).toEqual([true, count]);
});

describe('dates', () => {
  const now = monthOf(new Date());
  beforeAll(async () => {
    const made = (months) => ({ 制造年月: shiftMonth(now, -months) });
    await city.upload(
      'station',
      csv([
        line('DATE1', made(48)),
        line('DATE2', made(49)),
        line('DATE3', made(96)),
        line('DATE4', made(97)),
      ]),
    );
    for (const [index, time] of [
      '2026-05-31T15:59:59Z',
      '2026-05-31T16:00:00Z',
      '2026-06-01T15:59:59.5Z',
      '2026-06-01T16:00:00Z',
    ].entries()) {
      await city.sql('update cylinder set record_time = $1 where barcode = $2', time, `DATE${index + 1}`);
    }
  });

  test('a cylinder is good through the last day of its month', async () => {
    const { list } = await city.get('station', LIST, { Barcode: 'DATE', SortField: 'barcode' });
    expect(map(list, 'condition')).toEqual([
      'valid',
      'overdueUninspected',
      'overdueUninspected',
      'overdueUnscrapped',
    ]);
    expect(await barcodes({ Barcode: 'DATE', IsExpiry: 0 })).toEqual(['DATE1']);
  });

  test('a day or a month on an instant is that whole day or month in China', async () => {
    expect(await barcodes({ Barcode: 'DATE', From: '2026-06-01', To: '2026-06-01' })).toEqual([
      'DATE2',
      'DATE3',
    ]);
    expect(await barcodes({ Barcode: 'DATE', To: '2026-05' })).toEqual(['DATE1']);
    expect(await barcodes({ Barcode: 'DATE', From: '2026-06-02 00:00:00' })).toEqual(['DATE4']);
  });
});

describe('an export', () => {
  beforeAll(() =>
    city.upload('district', csv(lines('EXP', 2501, { 单位内编号: 'SECRET' })), { stationId: 1 }),
  );

  test('from page 3 of 2,501 filtered rows has all 2,501, or is refused with the limit named', async () => {
    const params = { Barcode: 'EXP', PageIndex: 3, isExport: true };
    const cells = cellsOf(await city.get('district', LIST, { ...params, SortField: 'barcode' }));
    expect([cells.length, cells[1].slice(0, 2), cells.at(-1).slice(0, 2)]).toEqual([
      2502,
      [1, 'EXP000001'],
      [2501, 'EXP002501'],
    ]);
    await expect(city.get('admin', '/api/data/Test/Capped', params)).rejects.toThrow(
      /400.*共 2501 条.*上限 2500 条/,
    );
  });

  test("has the screen's headers, labels and joined names, and not a field that the role may not see", async () => {
    const params = { Barcode: 'EXP000001' };
    const exported = async (login) => {
      const [header, row] = cellsOf(await city.get(login, LIST, { ...params, isExport: true }));
      const { columns } = await city.get(login, '/api/pages/GasCylinder/CylinderList');
      expect(header).toEqual(
        map(
          columns.filter(({ display }) => display),
          'title',
        ),
      );
      return Object.fromEntries(header.map((title, index) => [title, row[index]]));
    };
    expect(await exported('district')).toMatchObject({
      自编号: 'SECRET',
      气瓶状态: '正常',
      制造单位: '北京示例压力容器有限公司',
      '容积(L)': 35.5,
      制造年月: '2024-03',
    });
    const [row] = (await city.get('station', LIST, params)).list;
    const seen = [
      await exported('station'),
      row,
      await city.get('station', '/api/samr/Cylinder/queryBaseInfoById', { Id: row.id }),
      await city.get(null, PUBLIC_LIST, params),
    ];
    expect(JSON.stringify(seen)).not.toMatch(/SECRET|selfCode|自编号/);
    expect((await city.call('station', `${LIST}?SelfCode=SECRET`)).status).toBe(400);
  });

  test('needs its own grant, and is logged', async () => {
    expect([
      (await city.call('auditor', LIST)).status,
      (await city.call('auditor', `${LIST}?isExport=true`)).status,
    ]).toEqual([200, 403]);
    expect(
      await city.sql(
        `select login, after from qiping.audit_log where action like '%/export' order by id limit 1`,
      ),
    ).toEqual([{ login: 'district', after: { rows: 2501 } }]);
  });

  test('is in English when asked', async () => {
    const { body } = await city.call('district', `${LIST}?Barcode=EXP000001&isExport=true`, {
      headers: { 'accept-language': 'en' },
    });
    expect(cellsOf(body).map((row) => row[3])).toEqual(['Status', 'Normal']);
  });
});
