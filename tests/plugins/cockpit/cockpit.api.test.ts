/** One number, everywhere: a card, the report that it opens, the rows behind that, and a count made by hand. */
import fc from 'fast-check';
import { find, map, mapValues, pick, sumBy } from 'lodash-es';
import { describe, expect, onTestFinished, test } from 'vitest';
import { operatorContext } from '../../../app/install.ts';
import { withParams } from '../../../engine/schema/url.ts';
import { fromSearchParams } from '../../../engine/web/list/list-query.ts';
import { findFocusedColumn } from '../../../engine/web/report/tab-and-focus.ts';
import { FIGURES, buildFigureLink, SUMMARY, USAGE } from '../../../plugins/cockpit/protocol.ts';
import { readDistrictFigures, sumFigures } from '../../../plugins/cockpit/server/figures.ts';
import { rateArea } from '../../../plugins/risk/server/rate-area.ts';
import { useCity } from '../../support/city.ts';
import { day, month, useOffice } from '../../support/workflows.ts';

/** 海淀区 has taken columns away, and 丰台区 a filter. */
const city = useCity({
  schemas: {
    'regions/110108/pages/DataAnalysis/UsageSummary.json': { columns: { scrapped: null } },
    'regions/110108/pages/Regulatory/RiskFactors.json': { columns: { abnormal: null, stations: null } },
    'regions/110106/pages/DataAnalysis/UsageSummary.json': { filters: { Category: null } },
  },
});
const office = useOffice(city);
const ZEROS = mapValues(FIGURES, () => 0);
const YEAR = `${day().slice(0, 4)}-01-01`;
const USAGE_URL = `/api/data/${USAGE}`;

async function figures(login, selection = {}) {
  const { status, body } = await city.call(login, withParams(`${SUMMARY}/Summary`, selection));
  expect(status).toBeOneOf([200, 204]);
  return status === 204 ? ZEROS : body;
}

async function byHand({ DivisionCode, CylinderCategory = null }) {
  const count = (table, category, where) =>
    `(select count(*) from ${table} where division_code like $1 and ${category} = coalesce($2::int, ${category}) and ${where})`;
  const cylinders = (where) => count('cylinder', 'category', `approval_status = 3 and ${where}`);
  const [row] = await city.sql(
    `select ${cylinders('cylinder_status not in (5, 6, 8)')} as "registerdCylinderCount",
      ${cylinders(`cylinder_status = 0 and least(next_inspection_date, scrap_date) >= '${month()}-01'`)} as "normalCylinderCount",
      ${cylinders('cylinder_status = 2')} as "scrappedCylinderCount",
      ${count('filling', 'category', `state <> 'voided' and begin_time >= '${YEAR}T00:00+08' and begin_time < '${day(1)}T00:00+08'`)} as "fillingCount",
      ${count('(select i.state, inspection_day, c.division_code, category from inspection i join cylinder c on c.id = cylinder_id) i', 'category', `state = 'effective' and inspection_day between '${YEAR}' and '${day()}'`)} as "inspectionCount",
      ${count('station', 'station_type', 'is_valid')} as "fillingStationCount",
      (select count(*) from institution where is_valid and division_code like $1) as "inspectionStationCount"`,
    `${DivisionCode ?? '1101'}%`,
    CylinderCategory,
  );
  return row;
}

/** The column and the filters that the browser takes from a card's link. */
function opening(views, name, selection) {
  const { pathname, searchParams } = new URL(buildFigureLink(name, selection, day()), city.origin);
  const page = find(views, { id: pathname.slice(1) });
  const query = fromSearchParams(page, searchParams);
  return { url: withParams(page.url, query.filters), column: findFocusedColumn(page, query).name };
}

test.each([undefined, 1, 2, 3])(
  'in category %s and every region, each card equals its report, the rows behind that, and a count by hand',
  async (CylinderCategory) => {
    const views = await Promise.all(
      [USAGE, 'DataAnalysis/Enterprise'].map((id) => city.get('city', `/api/pages/${id}`)),
    );
    const onMap = await city.get('city', `${SUMMARY}/jsc_QueryByDivision`, { CylinderCategory });
    expect(onMap).toHaveLength(16);
    const reports = new Map();
    for (const DivisionCode of [undefined, ...map(onMap, 'divisionCode')]) {
      const selection = { CylinderCategory, DivisionCode };
      const cards = await figures('city', selection);
      expect(cards).toEqual(await byHand(selection));
      if (DivisionCode) expect(find(onMap, { divisionCode: DivisionCode })).toMatchObject(cards);
      for (const [name, card] of Object.entries(cards)) {
        const { url, column } = opening(views, name, selection);
        if (!reports.has(url)) reports.set(url, await city.get('city', url));
        // A total may come from a roll-up, so it is the last row that is asked for.
        const last = await city.get('city', url, {
          DrillColumn: column,
          CountPerPage: 1,
          PageIndex: card || 1,
        });
        expect([url, reports.get(url).summary[column], last.totalCount, last.list.length]).toEqual([
          url,
          card,
          card,
          Math.min(card, 1),
        ]);
      }
    }
  },
);

async function expectParts() {
  const { list, summary } = await city.get('city', USAGE_URL);
  for (const row of [...list, summary])
    expect(row.qualified + row.uninspected + row.unscrapped + row.scrapped + row.idle).toBe(row.registered);
  return summary;
}

describe('the states of cylinders', () => {
  test('add up to those registered, whatever is changed and however', async () => {
    const change = fc.record({
      from: fc.integer({ min: 1, max: 580 }),
      status: fc.constantFrom(0, 2, 5, 6, 7, 8, 9, 10),
      months: fc.integer({ min: -1, max: 1 }),
    });
    for (const { from, status, months } of fc.sample(change, { seed: 6, numRuns: 6 })) {
      await city.sql(
        'update cylinder set cylinder_status = $2, next_inspection_date = least(scrap_date, $3::date) where id between $1 and $1 + 20',
        from,
        status,
        `${month(months)}-01`,
      );
      await expectParts();
      expect(await figures('city')).toEqual(await byHand({}));
    }
  });

  test('past its life but within inspection, a cylinder is qualified only with the setting off', async () => {
    const { id } = await office.cylinder();
    const before = await expectParts();
    await city.sql('update cylinder set scrap_date = $2 where id = $1', id, `${month(-1)}-01`);
    const moved = { qualified: before.qualified - 1, unscrapped: before.unscrapped + 1 };
    expect(await expectParts()).toMatchObject(moved);
    onTestFinished(() => city.sql('delete from qiping.parameter_value'));
    const setting = await city.row('admin', 'Setting/Parameter', { name: 'normalCylinderNoScrap' });
    await office.done('admin', 'Setting/Parameter', 'edit', { id: setting.id, value: 'false' });
    expect(await expectParts()).toMatchObject(pick(before, 'qualified', 'unscrapped'));
    expect((await figures('city')).normalCylinderCount).toBe(before.qualified);
  });
});

test('an inspection stays where it was counted when its cylinder leaves the district, and is not counted once void', async () => {
  const { id, barcode } = await office.cylinder();
  const inspected = async () => (await figures('district')).inspectionCount;
  const before = await inspected();
  const inspection = await office.done('inspector', 'Register/InspectionManage', 'add', {
    cylinderBarcode: barcode,
    reportCode: 'COCKPIT-1',
    inspectionType: 'periodic',
    inspectionDay: day(),
    result: 1,
  });
  await city.sql(`update cylinder set division_code = '110108' where id = $1`, id);
  expect(await inspected()).toBe(before + 1);
  await office.done('admin', 'Register/InspectionManage', 'void', { id: inspection.id, reason: '录错' });
  expect(await inspected()).toBe(before);
});

describe('scope', () => {
  test('a district gets its own figures, and nothing of another', async () => {
    const own = await figures('city', { DivisionCode: '110105' });
    expect(await figures('district')).toEqual(own);
    expect(await figures('district', { DivisionCode: '110100' })).toEqual(own);
    expect(await city.get('district', `${SUMMARY}/jsc_QueryByDivision`)).toEqual([
      { divisionCode: '110105', divisionName: '朝阳区', ...own },
    ]);
    const other = await city.call('district', `${SUMMARY}/Summary?DivisionCode=110108`);
    expect([other.status, other.body.length]).toEqual([204, 0]);
    expect(await city.get('district', `${SUMMARY}/random`, { DivisionCode: '110108' })).toEqual({});
  });

  test("an insurer gets its region's totals, and no row behind them", async () => {
    const { registerdCylinderCount } = await figures('city');
    expect((await figures('insurer')).registerdCylinderCount).toBe(registerdCylinderCount);
    expect(sumBy(await city.get('insurer', `${SUMMARY}/jsc_QueryByDivision`), 'registerdCylinderCount')).toBe(
      registerdCylinderCount,
    );
    for (const url of [`${SUMMARY}/random`, `${USAGE_URL}?DrillColumn=registered`])
      expect((await city.call('insurer', url)).status).toBe(403);
  });

  test("an insurer's figures are its city regulator's, and leave out another city", async () => {
    const { id } = await office.cylinder();
    const move = (code) => city.sql('update cylinder set division_code = $1 where id = $2', code, id);
    await move('110105');
    const before = await figures('insurer');
    await move('120101');
    onTestFinished(() => move('110105'));
    expect((await figures('insurer')).registerdCylinderCount).toBe(before.registerdCylinderCount - 1);
    for (const DivisionCode of [undefined, '110000', '110108', '120100']) {
      const read = async (login) => [
        await figures(login, { DivisionCode }),
        await city.get(login, `${SUMMARY}/jsc_QueryByDivision`, { DivisionCode }),
      ];
      expect(await read('insurer')).toEqual(await read('city'));
    }
  });
});

test('a sample is the newest row behind its figure', async () => {
  const { barcode } = await office.cylinder();
  const samples = await city.get('city', `${SUMMARY}/random`, { CylinderCategory: 1 });
  const [scrapped] = await city.sql(
    `select barcode from cylinder where cylinder_status = 2 and approval_status = 3 and category = 1 order by id desc limit 1`,
  );
  expect(samples).toMatchObject({
    registeredBarcode: barcode,
    normalBarcode: barcode,
    scrappedBarcode: scrapped.barcode,
  });
});

test.each([
  ['DivisionCode=11', '“11”不是六位的行政区划代码'],
  ['CylinderCategory=9', '“9”'],
  ['Division=110105', '是否应为 DivisionCode'],
])('%s is refused with the cause', async (query, cause) => {
  const { status, body } = await city.call('city', `${SUMMARY}/Summary?${query}`);
  expect([status, body.Message]).toEqual([400, expect.stringContaining(cause)]);
});

test('a region’s patch of a report changes no figure and no score, or else there is none', async () => {
  const [plain, withoutColumns, withoutFilter] = ['110100', '110108', '110106'].map((region) =>
    operatorContext(city.runtime, region),
  );
  expect(sumFigures(await readDistrictFigures(withoutColumns, {}))).toEqual(await figures('admin'));
  expect(await rateArea(withoutColumns, '110100')).toEqual(await rateArea(plain, '110100'));
  await expect(readDistrictFigures(withoutFilter, { CylinderCategory: 1 })).rejects.toMatchObject({
    status: 400,
  });
});

test('the year before the calendar’s first is empty', async () => {
  const params = { BeginTimeStart: '1000-01', BeginTimeEnd: '1000-02' };
  expect((await city.get('city', '/api/data/DataAnalysis/FillingTrend', params)).summary.totalBefore).toBe(0);
});
