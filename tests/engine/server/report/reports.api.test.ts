import fc from 'fast-check';
import { filter, map, sumBy, times } from 'lodash-es';
import { beforeAll, describe, expect, test } from 'vitest';
import { formatInstant, timeRangeOf } from '../../../../engine/schema/calendar.ts';
import { withParams } from '../../../../engine/schema/url.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { LIST, useCity } from '../../../support/city.ts';
import { csv } from '../../../support/ledger.ts';
import { BY_VENDOR, reportPage, SHARES, TENTHS } from '../../../support/reports.ts';
import { at, checked, filled, useScales } from '../../../support/filling-records.ts';

const byTime = (size, more = {}) => ({
  kind: 'report',
  title: 'Test',
  source: {
    entity: 'filling',
    groupBy: ['beginTime'],
    buckets: { beginTime: size },
    measures: { n: { title: 'n', count: '*' }, kg: { title: 'kg', sum: 'fillingWeight' } },
    ...more,
  },
  filters: { BeginTime: { op: 'range' }, Barcode: { field: 'cylinderBarcode' } },
  columns: { beginTime: {}, n: {}, kg: {} },
});
const city = useCity({
  schemas: {
    'pages/Test/Vendors.json': BY_VENDOR,
    'pages/Test/Shares.json': SHARES,
    'pages/Test/Remarks.json': reportPage({
      source: { groupBy: ['cylinderRemark', 'blackList'] },
      columns: { vendorName: null, cylinderRemark: {} },
      drill: null,
    }),
    'pages/Test/Secret.json': reportPage({
      source: {
        measures: { litres: { sum: 'wallThickness' }, share: { title: 'Share', ratio: ['litres', 'total'] } },
      },
      columns: { share: {} },
      export: {},
    }),
    'pages/Test/Days.json': byTime('day'),
    'pages/Test/Months.json': byTime('month'),
    'pages/Test/Years.json': byTime('year'),
    'entities/cylinder.json': { fields: { wallThickness: { visibleTo: ['station'] } } },
    'roles/wall.json': { pages: { 'Test/*': true } },
    'roles/bank.json': { pages: { 'Test/Shares': [] } },
  },
});
const scales = useScales(city);
const SUMMARY = '/api/samr/CylinderFilling/fillingsummary';
const read = (page, params = {}, login = 'admin') => city.get(login, `/api/data/Test/${page}`, params);

beforeAll(() => city.upload('station', csv(TENTHS)));

describe('a report', () => {
  test('equals the same GROUP BY by hand, and sends only what it declares', async () => {
    const byHand = await city.sql(`
      select vendor_name as "vendorName", count(*) as total, count(*) filter (where cylinder_status = 2) as scrapped, sum(volume) as litres
      from cylinder join vendor on vendor.id = vendor_id where approval_status = 3 group by 1
      order by vendor_name collate qiping.text_order`);
    const { totalCount, list, summary } = await read('Vendors');
    expect(list).toEqual(byHand.map((row) => ({ key: expect.any(String), ...row })));
    expect([totalCount, summary]).toEqual([
      byHand.length,
      { total: sumBy(byHand, 'total'), scrapped: sumBy(byHand, 'scrapped'), litres: sumBy(byHand, 'litres') },
    ]);
  });

  test('says 2.50 and 20% on every page, past the last too, and in the export', async () => {
    const pages = await Promise.all([1, 2, 3].map((PageIndex) => read('Shares', { PageIndex })));
    expect(pages.map(({ list }) => map(list, 'share'))).toEqual([[50, 12.5], [null, null], []]);
    for (const page of pages)
      expect(page).toMatchObject({ totalCount: 4, summary: { total: 25, litres: 2.5, share: 20 } });
    const workbook = await read('Shares', { isExport: true, PageIndex: 2 });
    expect(cellsOf(workbook, true).slice(1)).toEqual([
      ['厂A', '2', '1', '0.20', '2', '50%'],
      ['厂B', '8', '1', '0.80', '8', '12.5%'],
      ['厂C', '3', '0', '0.30', '0', ''],
      ['厂D', '12', '0', '1.20', '0', ''],
      ['合计', '25', '2', '2.50', '10', '20%'],
    ]);
    expect(cellsOf(workbook).at(-1)).toEqual(['合计', 25, 2, 2.5, 10, 0.2]);
  });

  test('with no matching row has a summary of zeros', async () => {
    expect(await read('Vendors', { Barcode: 'nothing' })).toEqual({
      totalCount: 0,
      list: [],
      summary: { total: 0, scrapped: 0, litres: 0 },
    });
  });

  test('sorts by a measure that it is asked to leave out', async () => {
    const { list, summary } = await read('Shares', {
      SortField: 'total',
      SortOrder: 'desc',
      Without: 'Total,marked',
    });
    expect([map(list, 'vendorName'), Object.keys(summary)]).toEqual([
      ['厂D', '厂B'],
      ['scrapped', 'litres', 'share'],
    ]);
  });

  test('gives a measure of a field, and a ratio of it, only to those who may see the field', async () => {
    expect(Object.keys((await read('Secret', {}, 'wall')).summary)).toEqual(['total', 'scrapped']);
    for (const params of ['DrillColumn=litres', 'SortField=litres'])
      expect((await city.call('wall', `/api/data/Test/Secret?${params}`)).status).toBe(400);
  });
});

describe('a count opens its rows', () => {
  test("under the report's permission and filters, with the lent columns, and exports them", async () => {
    const { key } = (await read('Shares')).list[1];
    const cell = { DrillRow: key, DrillColumn: 'marked', SortField: 'barcode', CountPerPage: 3 };
    expect((await city.call('wall', LIST)).status).toBe(403);
    expect(await read('Shares', cell, 'wall')).toMatchObject({
      totalCount: 8,
      list: times(3, (index) => ({ id: expect.any(Number), barcode: `TENTHB${index}`, vendorName: '厂B' })),
    });
    expect((await read('Shares', { ...cell, Barcode: 'B7' }, 'wall')).totalCount).toBe(1);
    const [header, ...rows] = cellsOf(await read('Shares', { ...cell, isExport: true }, 'wall'));
    expect([header.slice(0, 2), rows.length]).toEqual([['序号', '气瓶条码'], 8]);
    expect(
      (await city.call('bank', withParams('/api/data/Test/Shares', { ...cell, isExport: true }))).status,
    ).toBe(403);
  });

  test('also for a group with no value, and where no page lends columns', async () => {
    const { list } = await read('Remarks');
    expect(map(list, 'cylinderRemark')).toContain(null);
    for (const { key, total } of list)
      expect((await read('Remarks', { DrillRow: key, DrillColumn: 'total' })).totalCount).toBe(total);
    expect(Object.keys((await read('Remarks', { DrillColumn: 'total' })).list[0])).toEqual([
      'id',
      'barcode',
      'cylinderRemark',
      'blackList',
    ]);
  });

  test("with the measure's evidence beside the row's name", async () => {
    const { list } = await city.get('city', '/api/samr/CylinderFilling/SpecDifferSummary', {
      DrillColumn: 'breachCount',
    });
    // The others differ in their medium.
    const row = list.find(({ cylinderSpec, archiveSpec }) => cylinderSpec !== archiveSpec);
    expect([row.cylinderSpec, row.archiveSpec]).toEqual(['YSP23.5', expect.not.stringMatching(/^YSP23/)]);
  });

  test('a distinct count opens the latest row of each value, and the summary counts a value once', async () => {
    const barcode = await scales.register();
    await scales.fillings([filled(barcode, at('2021-05-02T09:00')), filled(barcode, at('2021-05-01T09:00'))]);
    await scales.fillings(filled(barcode, at('2021-05-03T09:00')), 'S0002');
    const active = (params) =>
      city.get('city', SUMMARY, {
        BeginTimeEnd: '2021-12-31',
        ...params,
      });
    const { list, summary } = await active();
    expect([list[0].cylinderCount, list[1].cylinderCount, summary.cylinderCount]).toEqual([1, 1, 1]);
    expect(await active({ DrillRow: list[0].key, DrillColumn: 'cylinderCount' })).toMatchObject({
      totalCount: 1,
      list: [{ beginTime: at('2021-05-02T09:00') }],
    });
  });

  test.each([
    [{ DrillColumn: 'vendorName' }],
    [{ DrillColumn: 'share' }],
    [{ DrillRow: '["厂A"]' }],
    [{ Without: 'nothing' }],
    [{ RevealRow: 1 }],
    ...['x', '[]', '[{}]', '["a","b"]', '["\\u0000"]', '7'].map((DrillRow) => [
      { DrillRow, DrillColumn: 'total' },
    ]),
  ])('%j is a 400', async (params) => {
    expect((await city.call('admin', withParams('/api/data/Test/Shares', params))).status).toBe(400);
  });

  test("another's key opens nothing", async () => {
    const [{ key }] = (await city.get('station2', SUMMARY)).list;
    expect(
      (await city.get('station', SUMMARY, { DrillRow: key, DrillColumn: 'fillingCount' })).totalCount,
    ).toBe(0);
  });
});

describe('entities side by side', () => {
  test('multiply nothing, and a station with no fillings has zeros', async () => {
    const barcode = await scales.register();
    await scales.checks(times(3, (hour) => checked(barcode, at(`2020-07-01T0${hour}:00`))));
    await scales.fillings([filled(barcode, at('2020-07-01T08:00')), filled(barcode, at('2020-07-01T12:00'))]);
    await scales.checks(checked(barcode, at('2020-07-01T08:00'), { stage: 'after' }), 'S0002');
    const { list, totalCount } = await city.get('city', SUMMARY, {
      BeginTimeStart: '2020-07-01',
      BeginTimeEnd: '2020-07-01',
    });
    expect(totalCount).toBe((await city.sql('select count(*) from station where station_type = 1'))[0].count);
    expect(list.slice(0, 3)).toMatchObject([
      {
        areaName: '朝阳区',
        fillingCount: 2,
        beforeCount: 3,
        afterCount: 0,
        cylinderCount: 1,
        fillingWeightSum: 0.029,
      },
      { fillingCount: 0, beforeCount: 0, afterCount: 1 },
      { fillingCount: 0, beforeCount: 0, afterCount: 0, cylinderCount: 0, fillingWeightSum: 0 },
    ]);
  });

  test("a district's shares have the same rows above and below the line", async () => {
    const [foreign, own] = [await scales.register({}, 'station2'), await scales.register()];
    await scales.judge(filled(foreign, at('2019-07-01T08:00')));
    await scales.judge(filled(own, at('2019-07-01T08:00')), 'S0002');
    const read = (path) =>
      city.get('district', `/api/samr/CylinderFilling/${path}`, {
        BeginTimeStart: '2019-07',
        BeginTimeEnd: '2019-07',
      });
    expect(map((await read('summary')).list, 'beforeCount')).toEqual([1, 1]);
    expect(filter((await read('ActiveCylinderSummarry')).list, 'activeCount')).toMatchObject([
      { areaName: '朝阳区', activeCount: 1 },
    ]);
  });

  test.each(['admin', 'city', 'district', 'station'])(
    "%s's summary counts the very rows of their lists",
    async (login) => {
      for (const CylinderCategory of [1, 2, 3]) {
        const total = async (path) =>
          (await city.get(login, `/api/samr/${path}`, { CylinderCategory, isExport: true }).then(cellsOf))
            .length - 1;
        const summaryOf = async (path) =>
          (await city.get(login, `/api/samr/${path}`, { CylinderCategory })).summary;
        expect((await summaryOf('CylinderFilling/fillingsummary')).fillingCount).toBe(
          await total('CylinderFilling/fillinglist'),
        );
        expect((await summaryOf('Cylinder/countByStation')).total).toBe(
          await total(CylinderCategory === 3 ? 'Cylinder/vclist' : 'Cylinder/list'),
        );
      }
    },
  );
});

describe('time', () => {
  test("buckets are China's, and each opens its rows", async () => {
    await scales.fillings(
      ['2018-12-31T15:59:59Z', '2018-12-31T16:00:00Z', '2019-02-01T00:00:00+08:00'].map((time) =>
        filled('NEWYEAR', time),
      ),
    );
    for (const [page, expected] of Object.entries({
      Days: [
        ['2018-12-31', 1],
        ['2019-01-01', 1],
        ['2019-02-01', 1],
      ],
      Months: [
        ['2018-12', 1],
        ['2019-01', 1],
        ['2019-02', 1],
      ],
      Years: [
        ['2018', 1],
        ['2019', 2],
      ],
    })) {
      // The first is answered from the roll-up, the second from the rows.
      for (const filter of [{ BeginTimeEnd: '2019-06-30' }, { Barcode: 'NEWYEAR' }]) {
        const { list } = await read(page, { ...filter, CountPerPage: 500 });
        const withRows = list.filter(({ n }) => n > 0);
        expect(withRows.map(({ beginTime, n }) => [beginTime, n])).toEqual(expected);
        for (const { key, n } of withRows)
          expect((await read(page, { ...filter, DrillRow: key, DrillColumn: 'n' })).list.length).toBe(n);
      }
    }
  });

  test(
    'totals from the roll-up equal the raw rows for any period, after late uploads and voids',
    { tags: ['soak'] },
    async () => {
      const barcodes = [await scales.register(), await scales.register({}, 'station2'), 'UNKNOWN'];
      const instant = fc
        .integer({ min: 0, max: 150 * 4 })
        .map((step) =>
          formatInstant(new Date(Date.parse('2023-11-20T00:00:00+08:00') + step * 6 * 3_600_000)),
        );
      const edge = fc.oneof(
        instant.map((time) => time.slice(0, 10)),
        instant.map((time) => time.slice(0, 7)),
        instant,
        fc.constant(undefined),
      );
      const arrival = fc.tuple(
        fc.constantFrom(...barcodes),
        instant,
        fc.constantFrom(31, 32.125),
        fc.constantFrom('S0001', 'S0002'),
      );
      await fc.assert(
        fc.asyncProperty(
          fc.array(arrival, { minLength: 4, maxLength: 8 }),
          fc
            .tuple(edge, edge)
            .map(([a, b]) => (a && b && timeRangeOf(a).from >= timeRangeOf(b).until ? [b, a] : [a, b])),
          fc.constantFrom('city', 'district'),
          async (arrivals, [start, end], login) => {
            for (const [barcode, time, endWeight, code] of arrivals)
              await scales.fillings(filled(barcode, time, { endWeight }), code);
            const [[barcode, time, , code], [other]] = arrivals;
            await scales.checks(checked(barcode, time), code);
            await city.act('city', 'GasCylinder/FillingList', 'void', {
              id: (await scales.listed(other))[0].id,
              voidReason: 'x',
            });

            const { list } = await city.get(login, SUMMARY, {
              BeginTimeStart: start,
              BeginTimeEnd: end,
              Without: 'cylinderCount,inspectNumber',
            });
            const raw = await city.sql(
              `select station_id, count(*) as "fillingCount", coalesce(sum(filling_weight), 0) / 1000 as "fillingWeightSum",
             count(*) filter (where verdicts = '{}') as "normalCount", count(*) filter (where is_top_up) as "appendCount",
             count(*) filter (where 'noBeforeCheck' = any (verdicts)) as "noBeforeCheckCount", count(*) filter (where 'tooFrequent' = any (verdicts)) as "tooFrequentCount"
           from filling where state <> 'voided' and category = 1 and (division_code like $3 or owner_division_code like $3)
             and begin_time >= $1::text::timestamptz and begin_time < $2::text::timestamptz group by 1 order by 1`,
              start ? timeRangeOf(start).from : '-infinity',
              end ? timeRangeOf(end).until : 'infinity',
              login === 'city' ? '1101%' : '110105',
            );
            expect(filter(list, 'fillingCount')).toMatchObject(
              raw.map(({ station_id, ...figures }) => ({ key: `[${station_id}]`, ...figures })),
            );
          },
        ),
        { seed: 20_240_229, numRuns: 40 },
      );
    },
  );

  test("a year's summary and a list's count read no filling, and a question that the roll-up cannot answer does", async () => {
    const count = async (url, params) =>
      city.get('city', url, params).then(({ summary, totalCount }) => summary?.fillingCount ?? totalCount);
    const ask = () =>
      Promise.all([
        count(SUMMARY, { BeginTimeStart: '2026-01-15', BeginTimeEnd: '2099-01-14' }),
        count('/api/samr/CylinderFilling/fillinglist', {}),
        count(SUMMARY, { BeginTimeStart: '2026-01-15 12:00' }),
      ]);
    const [year, listed, fromNoon] = await ask();
    await city.sql('update filling_rollup set row_count = row_count * 2');
    expect(await ask()).toEqual([year * 2, listed * 2, fromNoon]);
  });
});
