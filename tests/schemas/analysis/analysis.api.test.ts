/** The analysis pages against SQL written by hand, on the demo city with rows planted at the edges. */
import { filter, find, map, pick, range, sortBy, without } from 'lodash-es';
import { beforeAll, describe, expect, test } from 'vitest';
import { dayOf, monthOf, shiftDay, shiftMonth } from '../../../engine/schema/calendar.ts';
import { useCity } from '../../support/city.ts';
import { at, filled, useScales } from '../../support/filling-records.ts';

const city = useCity({
  schemas: {
    'pages/Test/Days.json': {
      extends: 'filling-analysis',
      title: 'Test',
      source: {
        groupBy: ['beginTime'],
        buckets: { beginTime: 'day' },
        measures: { before: { title: 'Before', count: '*', yearBefore: 'beginTime' } },
      },
      columns: { beginTime: {}, total: {}, before: {} },
    },
  },
});
const scales = useScales(city);
const today = dayOf(new Date());
const daysAgo = (days) => shiftDay(today, { days: -days });

async function read(page, params = {}, login = 'city') {
  const { url } = await city.get(login, `/api/pages/${page.includes('/') ? page : `DataAnalysis/${page}`}`);
  return city.get(login, url, { CountPerPage: 500, ...params });
}

const CHINA = `at time zone 'Asia/Shanghai'`;
const THIS_MONTH = `'${today.slice(0, 7)}-01'::date`;
const month = (instant) => `to_char(${instant} ${CHINA}, 'YYYY-MM')`;
const count = (test) => `count(*) filter (where ${test})`;
const rate = (test) => `round(100.0 * ${count(test)} / nullif(count(*), 0), 2)`;
const SHARE = 'round(100.0 * count(*) / sum(count(*)) over (), 2) as share';
const ABNORMAL = 'cardinality(verdicts) > 0';

/** The rows that count, in the districts that are like $1 and the categories in $2. */
const TABLES = `with
  applied as (select * from cylinder where division_code like $1 and category = any ($2)),
  used as (select * from applied where approval_status = 3 and cylinder_status = 0),
  fills as (select * from filling where state <> 'voided' and division_code like $1 and category = any ($2)),
  checks as (select * from inspection where state = 'effective' and division_code like $1 and inspected_category = any ($2))`;

const BY_HAND = {
  FillingTrend: `
    select month, sum(now) as total, sum(1 - now) as "totalBefore",
      coalesce(sum(now * kg), 0) / 1000 as tons, coalesce(sum((1 - now) * kg), 0) / 1000 as "tonsBefore",
      round(100.0 * (sum(now) - sum(1 - now)) / nullif(sum(1 - now), 0), 2) as "totalChange"
    from (
      select ${month('begin_time')} as month, 1 as now, filling_weight as kg from fills
      union all select to_char(begin_time ${CHINA} + interval '1 year', 'YYYY-MM'), 0, filling_weight from fills
      where (begin_time ${CHINA})::date <= '${today}'::date - interval '1 year') years group by 1`,
  RegistrationTrend: `
    select month, ${count('is_new')} as registered, ${count('not is_new')} as scrapped from (
      select ${month('approved_time')} as month, true as is_new from applied where approval_status = 3 and cylinder_status <> 8
      union all select ${month('status_time')}, false from applied where approval_status = 3 and cylinder_status = 2) events
    group by 1`,
  InspectionTrend: `
    select to_char(inspection_day, 'YYYY-MM') as month, count(*) as total, ${count('result = 1')} as passed,
      ${count('result = -1')} as condemned, ${rate('result = 1')} as "passRate" from checks group by 1`,
  AgeStructure: `
    select to_char(make_date, 'YYYY') as year, count(*) as total, ${SHARE},
      ${count(`next_inspection_date >= ${THIS_MONTH}`)} as qualified,
      ${count(`next_inspection_date < ${THIS_MONTH} and scrap_date >= ${THIS_MONTH}`)} as uninspected,
      ${count(`scrap_date < ${THIS_MONTH}`)} as unscrapped from used group by 1`,
  InspectionForecast: `
    select to_char(next_inspection_date, 'YYYY-MM') as month, count(*) as total,
      ${count('next_inspection_date <> scrap_date')} as "toInspect", ${count('next_inspection_date = scrap_date')} as "toScrap"
    from used where next_inspection_date >= ${THIS_MONTH} group by 1`,
  ScrapForecast: `
    select to_char(scrap_date, 'YYYY') as year, count(*) as total, ${count('category = 1')} as liquefied,
      ${count('category = 2')} as industrial, ${count('category = 3')} as vehicle
    from used where scrap_date >= ${THIS_MONTH} group by 1`,
  VendorQuality: `
    select vendor_name as "vendorName", to_char(make_date, 'YYYY') as year, count(*) as total, ${rate('result = -1')} as "failureRate"
    from checks join cylinder on cylinder.id = cylinder_id join vendor on vendor.id = vendor_id group by 1, 2`,
  MediumSummary: `
    select medium_name as "mediumName", count(*) as total, ${SHARE} from used join medium on medium.id = medium_id group by 1`,
  SpecSummary: `
    select name as "typeName", spec, count(*) as total, ${SHARE}
    from used join cylinder_type on cylinder_type.id = type_id group by 1, 2`,
  StationRanking: `
    select name as "stationName", count(*) as total, ${rate(`not ${ABNORMAL}`)} as "complianceRate",
      ${count(`'expired' = any (verdicts)`)} as expired, ${count(`'scrapped' = any (verdicts)`)} as scrapped,
      ${count(`'noArchive' = any (verdicts)`)} as "noArchive", ${count(`'noBeforeCheck' = any (verdicts)`)} as unchecked,
      ${count(`'overWeight' = any (verdicts) or 'overPressure' = any (verdicts)`)} as overfilled
    from fills join station on station.id = station_id group by 1`,
  RegionRanking: `
    select division_name as "divisionName", count(*) as total, ${rate(`next_inspection_date >= ${THIS_MONTH}`)} as "inDateRate"
    from used join division using (division_code) group by 1`,
  UploadDelay: `
    select name as "stationName", count(*) as total, round(avg(minutes), 1) as "averageDelay", max(minutes) as "longestDelay",
      ${count(`delay <= '1 hour'`)} as prompt, ${count(`delay > '1 hour' and delay <= '24 hours'`)} as slow,
      ${count(`delay > '24 hours'`)} as late
    from fills join station on station.id = station_id,
      lateral (select insert_time - begin_time as delay) d, lateral (select round(extract(epoch from delay) / 60, 2) as minutes) m
    group by 1`,
  OperatorWorkload: `
    select name as "stationName", operator_name as "operatorName", count(*) as total, ${count(ABNORMAL)} as abnormal,
      coalesce(sum(filling_weight), 0) / 1000 as tons from fills join station on station.id = station_id group by 1, 2`,
  HourlyFilling: `
    select to_char(begin_time ${CHINA}, 'HH24') || ':00' as hour, count(*) as total, ${SHARE}, ${rate(ABNORMAL)} as "abnormalRate"
    from fills group by 1`,
  InspectionPassRate: `
    select name as "stationName", count(*) as total, ${rate('result = 1')} as "passRate"
    from checks join institution on institution.id = institution_id group by 1`,
  ScrapReasons: `
    select scrap_sentenced_reason as "scrapSentencedReason", count(*) as condemned, ${SHARE} from checks where result = -1 group by 1`,
  InsuranceCoverage: `
    select division_name as "divisionName", count(*) as total, ${count('is_insured')} as insured,
      ${count('not is_insured')} as uninsured, ${rate('is_insured')} as coverage
    from used join division using (division_code), lateral (select used.id in (
      select cylinder_id from coverage join policy on policy.id = policy_id
      where state = 3 and '${today}' between start_date and expiry) as is_insured) i group by 1`,
  ApprovalTime: `
    select regulator_name as "regulatorName", count(*) as decided, round(avg(days), 2) as "averageDays", max(days) as "longestDays"
    from applied join regulator using (division_code),
      lateral (select round(extract(epoch from coalesce(approved_time, audit_time) - record_time) / 86400, 2) as days) d
    where approval_status in (2, 3) and audit_person_name <> '自动审核' group by 1`,
  CrossRegionFlow: `
    select home.division_name as "ownerDivisionName", here.division_name as "divisionName", count(*) as total,
      ${count('home.id <> here.id')} as crossing, ${count(`'thirdParty' = any (verdicts)`)} as "thirdParty"
    from fills join division home on home.division_code = owner_division_code
      join division here on here.division_code = fills.division_code group by 1, 2`,
};

/** By district, these have a row of zeros where SQL by hand has none. */
const ZERO_IN = { RegionRanking: 'total', InsuranceCoverage: 'total', ApprovalTime: 'decided' };

/** So have these, for each period without rows. */
const PERIODS = {
  FillingTrend: 'month',
  RegistrationTrend: 'month',
  InspectionTrend: 'month',
  InspectionForecast: 'month',
  ScrapForecast: 'year',
  AgeStructure: 'year',
  HourlyFilling: 'hour',
};

async function expectByHand(page, login, params, divisions, categories) {
  const expected = await city.sql(`${TABLES} ${BY_HAND[page]}`, divisions, categories);
  const { list } = await read(page, params, login);
  const keys = Object.keys(expected[0] ?? {});
  const ordered = (rows) => sortBy(rows, (row) => JSON.stringify(keys.map((key) => row[key])));
  const period = PERIODS[page];
  const isEmptyPeriod = (row) => period && without(keys, period).every((key) => !row[key]);
  const given = list
    .filter((row) => row[ZERO_IN[page]] !== 0 && !isEmptyPeriod(row))
    .map((row) => pick(row, keys));
  expect(ordered(given)).toEqual(ordered(expected));
  return expected.length;
}

/** Fillings of one cylinder at S0001. A time is when it began, and its upload is that many minutes later. */
async function plant(operatorName, delays, code = 'S0001') {
  const barcode = await scales.register();
  for (const [time, minutes] of Object.entries(delays)) {
    const record = filled(barcode, at(time), { operatorName });
    expect(await scales.fillings(record, code)).toMatchObject([{ status: 'stored' }]);
    await city.sql(
      `update filling set insert_time = (begin_time at time zone 'UTC' + $2 * interval '1 minute') at time zone 'UTC' where filling_guid = $1`,
      record.fillingGuid,
      minutes,
    );
  }
  return barcode;
}

const voidAllOf = (barcode) =>
  city.sql(`update filling set state = 'voided' where cylinder_barcode = $1`, barcode);

beforeAll(async () => {
  await plant('跨年', { '2019-12-31T23:59:59': 60, '2020-01-01T00:00:00': 61, '2020-12-31T23:59:59': 1441 });
  await plant('闰日', {
    '2020-02-28T12:00': 1,
    '2020-02-29T23:59:59': 1,
    '2020-03-01T00:00:00': 1,
    '2021-02-28T12:00': 1,
  });
  await plant('跨年', { '2020-06-01T12:00': 2 }, 'S0002');
  await voidAllOf(await plant('作废', { '2020-01-15T03:00': 9999, '2021-01-15T03:00': 9999 }));
});

describe.each(Object.keys(BY_HAND))('%s', (page) => {
  test('equals SQL by hand for the city', async () => {
    expect(await expectByHand(page, 'city', {}, '%', [1, 2, 3])).toBeGreaterThan(1);
  });

  test('equals it for one district and category', async () => {
    await expectByHand(page, 'city', { DivisionCode: '110108', Category: 1 }, '110108', [1]);
  });
});

// The flow between districts has a wider scope, which has a test of its own.
test.each(without(Object.keys(BY_HAND), 'CrossRegionFlow'))(
  "%s keeps to a regulator's district",
  async (page) => {
    await expectByHand(page, 'district', {}, '110105', [1, 2, 3]);
  },
);

async function opens(page, params, row, DrillColumn, field = 'beginTime') {
  const { list, totalCount } = await read(page, { ...params, DrillRow: row.key, DrillColumn });
  expect(totalCount).toBe(row[DrillColumn]);
  return map(list, field).sort();
}

describe('the year before', () => {
  test('ends and starts at midnight in China, leaves out voided fillings, and opens its own rows', async () => {
    const period = { BeginTimeStart: '2020-12', BeginTimeEnd: '2021-03' };
    const { list, summary } = await read('FillingTrend', { ...period, SortField: 'month' });
    expect(list.map((row) => [row.month, row.total, row.totalBefore, row.totalChange])).toEqual([
      ['2020-12', 1, 1, 0],
      ['2021-01', 0, 1, -100],
      ['2021-02', 1, 2, -50],
      ['2021-03', 0, 1, -100],
    ]);
    expect(summary).toMatchObject({ total: 2, totalBefore: 5, totalChange: -60, tonsBefore: 0.0725 });
    expect(await opens('FillingTrend', period, list[0], 'totalBefore')).toEqual([at('2019-12-31T23:59:59')]);
    expect(await opens('FillingTrend', period, list[1], 'totalBefore')).toEqual([at('2020-01-01T00:00:00')]);
    expect(await opens('FillingTrend', period, summary, 'totalBefore')).toHaveLength(5);
  });

  test('counts a leap day under the 28th', async () => {
    const period = { BeginTimeStart: '2021-02-28', BeginTimeEnd: '2021-02-28' };
    const { list } = await read('Test/Days', period, 'admin');
    expect(list).toMatchObject([{ beginTime: '2021-02-28', total: 1, before: 2 }]);
    const behind = await read(
      'Test/Days',
      { ...period, DrillRow: list[0].key, DrillColumn: 'before' },
      'admin',
    );
    expect(map(behind.list, 'beginTime')).toEqual([at('2020-02-29T23:59:59'), at('2020-02-28T12:00')]);
  });

  test('is compared only up to today', async () => {
    const before = async () => (await read('FillingTrend')).summary.totalBefore;
    const [known, day] = [await before(), shiftDay(today, { years: -1 })];
    await plant('去年', { [`${day}T23:59:59`]: 1, [`${shiftDay(day, { days: 1 })}T00:00:00`]: 1 });
    expect(await before()).toBe(known + 1);
  });
});

const PLANTED = { BeginTimeEnd: '2021-12-31' };

test('an hour is that of China, and opens the fillings of that hour on every day', async () => {
  const { list, summary } = await read('HourlyFilling', PLANTED);
  expect(list).toHaveLength(24);
  expect(filter(list, 'total').map(({ hour, total, share }) => [hour, total, share])).toEqual([
    ['00:00', 2, 25],
    ['12:00', 3, 37.5],
    ['23:00', 3, 37.5],
  ]);
  expect(summary.share).toBe(100);
  expect(await opens('HourlyFilling', PLANTED, list[0], 'total')).toEqual(
    ['2020-01-01T00:00:00', '2020-03-01T00:00:00'].map(at),
  );
});

test("the summary's average is of the fillings and not of the stations, and an hour late is within the hour", async () => {
  const { list, summary } = await read('UploadDelay', PLANTED);
  expect(map(list, 'averageDelay')).toEqual([223.7, 2]);
  expect(summary).toMatchObject({ averageDelay: 196, longestDelay: 1441, prompt: 6, slow: 1, late: 1 });
  expect(await opens('UploadDelay', PLANTED, list[0], 'late', 'uploadMinutes')).toEqual([1441]);
});

test('namesakes at two stations are two operators', async () => {
  expect(map((await read('OperatorWorkload', { ...PLANTED, OperatorName: '跨年' })).list, 'total')).toEqual([
    3, 1,
  ]);
});

test.each([
  ['FillingTrend', { BeginTimeEnd: '2001-01' }, { total: 0, totalChange: null, abnormalRate: null }],
  ['UploadDelay', { BeginTimeEnd: '2001-01' }, { total: 0, averageDelay: null, longestDelay: null }],
  ['HourlyFilling', { BeginTimeEnd: '2001-01' }, { total: 0, share: null }],
  ['ApprovalTime', { RecordTimeEnd: '2001-01' }, { decided: 0, averageDays: null, longestWait: null }],
])('%s gives no rate or average of nothing', async (page, params, summary) => {
  expect((await read(page, params)).summary).toMatchObject(summary);
});

test('a district without cylinders has no rate, and ranks last', async () => {
  const { list } = await read('RegionRanking', { Category: 3 });
  expect(list.at(-1)).toMatchObject({ total: 0, inDateRate: null });
  expect(list).toEqual(sortBy(list, ({ inDateRate }) => -(inDateRate ?? -1)));
});

test('a district sees the fillings that come in and those that go out, and no others', async () => {
  const { list } = await read('CrossRegionFlow');
  const own = list.filter(({ key }) => key.includes('110105'));
  expect(find(own, { key: '["110105","110108"]' }).crossing).toBeGreaterThan(0);
  expect((await read('CrossRegionFlow', {}, 'district')).list).toEqual(own);
});

test('a registration counts in the month of its approval, and not before it is approved', async () => {
  const barcode = await scales.register();
  const set = (values) => city.sql(`update cylinder set ${values} where barcode = $1`, barcode);
  const months = async () => (await read('RegistrationTrend', { MonthEnd: '2016-12' })).list;
  const waits = async () => (await read('ApprovalTime', { RecordTimeEnd: '2016-12' })).summary;
  await set(
    `record_time = '2015-12-30T12:00+08', approval_status = 1, auto_audit = 'held', approved_time = null, audit_time = null`,
  );
  expect(await months()).toEqual([]);
  const longestWait = (Date.parse(today) - Date.parse('2015-12-30')) / 86_400_000;
  expect(await waits()).toMatchObject({ decided: 0, pending: 1, longestWait });

  await set(`approval_status = 3, approved_time = '2016-01-01T00:00+08', audit_time = '2016-06-01T00:00+08'`);
  expect(await months()).toMatchObject(
    range(11, -1).map((index) => ({
      month: shiftMonth('2016-01', index),
      registered: index === 0 ? 1 : 0,
      scrapped: 0,
    })),
  );
  expect(await waits()).toMatchObject({ decided: 1, averageDays: 1.5, pending: 0 });
});

test('changes count towards the approval time only where a person decided them', async () => {
  await city.sql(
    `update amendment set apply_time = audit_time - id * interval '12 hours' where audit_time is not null`,
  );
  await city.sql(
    `update amendment set audit_user = '自动审核' where id = (select min(id) from amendment where state = 3)`,
  );
  const [expected] = await city.sql(`
    select count(*) as changes, round(avg(id / 2.0), 2) as "changeDays" from amendment
    where state in (2, 3) and audit_user <> '自动审核'`);
  expect(expected.changes).toBeGreaterThan(1);
  expect((await read('ApprovalTime')).summary).toMatchObject(expected);
});

test('a trend starts with a whole month', async () => {
  const { filters } = await city.get('city', '/api/pages/DataAnalysis/FillingTrend');
  expect(find(filters, { name: 'BeginTime' }).default).toBe(shiftMonth(monthOf(new Date()), -11));
});

async function setParameter(name, value) {
  const { id } = await city.row('admin', 'Setting/Parameter', { name });
  expect(await city.act('admin', 'Setting/Parameter', 'edit', { id, value: String(value) })).toMatchObject({
    status: 200,
  });
}

describe('silent stations', () => {
  const silent = async (stationCode) => find((await read('SilentStations')).list, { stationCode });
  const lastUpload = async (time) =>
    city.sql(
      'update filling set insert_time = $1 where station_id = $2',
      at(time),
      await city.idOf('station', 'station_code', 'S0003'),
    );

  test('are those of SQL by hand', async () => {
    await lastUpload(`${daysAgo(30)}T12:00`);
    const expected = await city.sql(`
      select station_code from station left join filling on station.id = station_id and state <> 'voided'
      where is_valid and coalesce(licence_expiry >= '${today}', true) group by 1
      having coalesce('${today}' - max(insert_time ${CHINA})::date >= 7, true) order by 1`);
    expect(map((await read('SilentStations')).list, 'stationCode').sort()).toEqual(
      map(expected, 'station_code'),
    );
  });

  test('are listed from the seventh day in China, or from the day that an administrator sets', async () => {
    await lastUpload(`${daysAgo(7)}T23:59:59`);
    expect(await silent('S0003')).toMatchObject({ silentDays: 7, phone: expect.stringContaining('****') });
    await lastUpload(`${daysAgo(6)}T00:00:00`);
    expect(await silent('S0003')).toBeUndefined();
    await setParameter('silentDays', 6);
    expect(await silent('S0003')).toMatchObject({ silentDays: 6 });
    await city.sql(`update station set licence_expiry = $1 where station_code = 'S0003'`, daysAgo(1));
    expect(await silent('S0003')).toBeUndefined();
  });
});

describe('dormant cylinders', () => {
  const edge = shiftDay(today, { months: -6 });
  const dormant = async (Barcode) => (await read('DormantCylinders', { Barcode }, 'station')).list[0];
  const backdate = (barcode) =>
    city.sql(`update cylinder set approved_time = '2019-01-01' where barcode = $1`, barcode);

  test('are those of SQL by hand', async () => {
    const expected = await city.sql(`
      select barcode from cylinder left join filling on cylinder.id = cylinder_id and state <> 'voided'
      where approval_status = 3 and cylinder_status = 0 group by 1
      having (greatest(max(begin_time), max(approved_time)) ${CHINA})::date <= '${edge}' order by 1`);
    expect(expected.length).toBeGreaterThan(0);
    expect(map((await read('DormantCylinders')).list, 'barcode')).toEqual(map(expected, 'barcode'));
  });

  test('are no new ones, nor any that another station has filled since; a voided filling is none', async () => {
    const old = await plant('旧', { [`${edge}T23:59:59`]: 1 });
    const away = await plant('旧', { [`${shiftDay(edge, { days: 1 })}T00:00:00`]: 1 }, 'S0002');
    expect(await dormant(old)).toBeUndefined();
    await Promise.all([old, away].map(backdate));
    expect(await dormant(old)).toMatchObject({ lastFillingTime: at(`${edge}T23:59:59`) });
    expect(await dormant(away)).toBeUndefined();
    await voidAllOf(away);
    expect(await dormant(away)).toMatchObject({ lastFillingTime: null, dormantDays: null });
    await setParameter('dormantMonths', 7);
    expect(await dormant(old)).toBeUndefined();
  });
});
