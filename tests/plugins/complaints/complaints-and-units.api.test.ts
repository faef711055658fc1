/** What regulators keep about units, and what the public sees of it and says about it. */
import { map, pick } from 'lodash-es';
import { beforeEach, describe, expect, test } from 'vitest';
import { dayOf, shiftDay } from '../../../engine/schema/calendar.ts';
import { cellsOf } from '../../../engine/testing/export-checks.ts';
import { licenceWarning } from '../../../plugins/archive/licence.ts';
import { LIST, PUBLIC_LIST, useCity } from '../../support/city.ts';
import { day, month, SEVEN, useOffice } from '../../support/workflows.ts';
import { checked, filled, fromNow, useScales } from '../../support/filling-records.ts';

const city = useCity();
const scales = useScales(city);
const office = useOffice(city);
const { done, refused } = office;
const html = async (url) => String((await city.call(null, url)).body);

describe('a complaint', () => {
  const PAGE = 'Regulatory/Complaints';
  const send = (form, init = {}) =>
    city.call(null, '/complaint', {
      method: 'POST',
      redirect: 'manual',
      body: new URLSearchParams({ cylinderBarcode: 'NOBODY', kind: 'damage', content: '漏气', ...form }),
      ...init,
    });
  const total = async () => (await city.sql('select from complaint')).length;
  async function file(form) {
    const { status, headers } = await send(form);
    expect(status).toBe(303);
    const [{ id }] = await city.sql('select max(id) as id from complaint');
    return { id, receipt: headers.get('location') };
  }
  const seenBy = (login, id) => city.row(login, PAGE, { id });
  beforeEach(() => city.sql('update complaint set network = null'));

  test("goes to the owner's regulator, and to the station only once assigned, without the phone number", async () => {
    const { barcode } = await office.cylinder();
    const { id, receipt } = await file({ cylinderBarcode: barcode, phone: '10012345678' });
    expect([await seenBy('district', id), await seenBy('station', id)]).toMatchObject([
      { state: 'filed', phone: '100****5678' },
      undefined,
    ]);
    expect(await refused('district', PAGE, 'answer', { id, answer: 'x' })).toMatch(/^409/);
    await done('district', PAGE, 'accept', { id });
    expect(await refused('district', PAGE, 'assign', { id, dueDay: day(-1) })).toMatch('不能早于今天');
    await done('district', PAGE, 'assign', { id, dueDay: day(), instruction: '内部要求' });

    const detail = await city.get('station', '/api/samr/Complaint/Detail', { Id: id });
    expect(detail).toMatchObject({ state: 'assigned', content: '漏气' });
    expect([detail.phone, (await seenBy('station', id)).phone, await seenBy('station2', id)]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    expect(await refused('station', PAGE, 'answer', { id, answer: 'x' })).toMatch(/^403/);
    await done('station', PAGE, 'report', { id, report: '内部反馈' });
    expect(await html(receipt)).toMatch('正在办理');
    await done('district', PAGE, 'answer', { id, answer: '已换瓶' });
    expect(await html(receipt)).toMatch(/已答复[^]*已换瓶/);
    expect(await html(receipt)).not.toMatch(/内部|5678/);
    expect(await city.get('district', '/api/samr/Complaint/list', { RevealRow: id })).toMatchObject({
      phone: '10012345678',
    });
  });

  test('about an unknown barcode goes to the city, which can forward it', async () => {
    const { id } = await file({});
    expect(await seenBy('district', id)).toBeUndefined();
    await done('city', PAGE, 'forward', { id, divisionCode: '110105' });
    await done('district', PAGE, 'accept', { id });
    expect(await refused('district', PAGE, 'assign', { id, dueDay: day() })).toMatch('请选择承办单位');
    await done('city', PAGE, 'forward', { id, divisionCode: '110108' });
    await done('city', PAGE, 'accept', { id });
    await done('city', PAGE, 'assign', { id, handlerId: 2, dueDay: day(), instruction: '查明' });
    await done('city', PAGE, 'assign', { id, dueDay: day(5) });
    expect(await city.row('station2', PAGE, { id })).toMatchObject({ instruction: '查明', dueDay: day(5) });
  });

  test('stays text, and is read only with its receipt, of which the server keeps no copy', async () => {
    const { receipt } = await file({ cylinderBarcode: '"><i>', content: '</dd><script>1</script>' });
    expect(await html(receipt)).toContain('&lt;/dd&gt;&lt;script&gt;');
    expect((await html(receipt)) + (await html('/complaint?barcode="><i>'))).not.toMatch(/<script|<i>/);
    const code = receipt.split('=')[1];
    const stored = JSON.stringify([
      await city.sql('select * from complaint'),
      await city.sql(`select * from qiping.audit_log where entity = 'complaint'`),
    ]);
    expect(stored).not.toMatch(new RegExp(code.replaceAll('-', '-?'), 'i'));
    expect((await city.call(null, `${receipt}0`)).status).toBe(404);
  });

  test.each([
    [{ content: '长'.repeat(501) }, '不能超过 500 个字符'],
    [{ content: ' ' }, '投诉内容：不能为空'],
    [{ content: 'a\0' }, '控制字符'],
    [{ kind: 'unheard' }, '问题类型：'],
    [{ phone: '</textarea>' }, '不是电话号码'],
  ])('that is wrong comes back with its cause and what was typed (%#)', async (form, cause) => {
    const before = await total();
    const { status, body } = await send({ cylinderBarcode: 'KEPT', ...form });
    expect([status, await total()]).toEqual([400, before]);
    expect(String(body)).toMatch(new RegExp(`role="alert">[^<]*${cause}[^]*value="KEPT"`));
  });

  test('sets nothing that the form does not ask, and a form is read nowhere else', async () => {
    const { id } = await file({ state: 'answered', handlerId: '1', content: '行\r\n'.repeat(250) });
    expect(await seenBy('city', id)).toMatchObject({ state: 'filed', handlerName: null });
    expect((await send({ content: 'x'.repeat(20_000) })).status).toBe(413);
    const body = new URLSearchParams({ id: String(id) });
    expect((await city.call('city', '/api/samr/Complaint/Accept', { method: 'POST', body })).status).toBe(
      415,
    );
  });

  test('is filed once if sent twice, and one address files five an hour', async () => {
    const [before, nonce] = [await total(), /name="nonce" value="(\w+)"/.exec(await html('/complaint'))[1]];
    const [first, second] = await Promise.all([file({ nonce }), file({ nonce })]);
    expect([second.receipt, await total()]).toEqual([first.receipt, before + 1]);
    const replies = await Promise.all([1, 2, 3, 4, 5].map((count) => send({ content: `第${count}次` })));
    expect(map(replies, 'status').sort()).toEqual([303, 303, 303, 303, 429]);
    await city.sql(`update complaint set time = time - interval '1 hour'`);
    await file({});
  });

  test('is not taken where nobody would read it', async () => {
    await city.post('admin', '/api/features', { page: PAGE, enabled: false });
    const [{ status, body }, scanned] = [await send({}), await html('/q/NOBODY')];
    await city.post('admin', '/api/features', { page: PAGE, enabled: true });
    expect([status, String(body), scanned.includes('/complaint')]).toEqual([
      403,
      expect.stringContaining('12315'),
      false,
    ]);
  });
});

describe('a tracing config', () => {
  const UPDATE = '/api/samr/Cylinder/UpdateTracingConfig';
  const SWITCHES = ['Owner', 'Maker', 'Codes', 'Vehicle', 'Fillings', 'Inspections', 'Insurance', 'Pictures'];
  const showOnly = (...names) =>
    city.post('city', UPDATE, {
      ids: [1, 5],
      ...Object.fromEntries(SWITCHES.map((name) => [`shows${name}`, names.includes(name)])),
    });
  const count = async (url, params) => (await city.get(null, url, params)).totalCount;

  test('is read in scope, and changed only by a regulator', async () => {
    expect((await city.get('station', '/api/samr/Cylinder/GetTracingConfig')).list).toMatchObject([
      { id: 1, showsOwner: true },
    ]);
    const attempt = async (login, id) =>
      (await city.call(login, UPDATE, { json: { id, showsOwner: false } })).status;
    expect([await attempt('station', 1), await attempt('district', 2)]).toEqual([403, 404]);
  });

  test('holds on the phone page and in the query, its export and its detail, while the verdict stays', async () => {
    const { id, barcode } = await office.cylinder();
    await scales.judge(filled(barcode, fromNow(-60), { endWeight: 32 }));
    const { stationName, vendorName } = await office.archive({ id });
    const everything = async () =>
      JSON.stringify([
        await html(`/q/${barcode}`),
        await city.get(null, PUBLIC_LIST, { Barcode: barcode }),
        cellsOf(await city.get(null, PUBLIC_LIST, { Barcode: barcode, isExport: true })),
        await city.get(null, '/api/samr/Cylinder/queryBaseInfoById', { Id: id }),
        await city.get(null, '/api/samr/CylinderFilling/FillingListByCylinderId', { CylinderId: id }),
      ]);
    const shown = async () => {
      const all = await everything();
      return [stationName, vendorName, '"fillingWeight":14.5', '14.5 kg'].map((text) => all.includes(text));
    };
    await showOnly(...SWITCHES);
    expect(await shown()).toEqual([true, true, true, true]);
    await showOnly('Fillings');
    expect(await shown()).toEqual([false, false, true, true]);
    expect(await count(PUBLIC_LIST, { Barcode: barcode, fillingStationId: 1 })).toBe(0);
    await showOnly();
    expect(await shown()).toEqual([false, false, false, false]);
    expect(await html(`/q/${barcode}`)).toMatch(/请勿使用[^]*最近一次充装超量[^]*此项未公示[^]*下次检验日期/);
    expect((await city.get('station', LIST, { Barcode: barcode })).list).toMatchObject([
      { stationName, vendorName },
    ]);
  });

  test('cannot be got round by a filter, a sort or a tab', async () => {
    const { id, barcode: Barcode, plateNum } = await office.vehicle();
    const [{ serial, vendor }] = await city.sql(
      'select serial_number as serial, vendor_id as vendor from cylinder where id = $1',
      id,
    );
    const ofStation = async (table) =>
      (
        await city.sql(
          `select cylinder_id as id from ${table} join cylinder on cylinder.id = cylinder_id where cylinder.station_id = 1 and approval_status = 3 and cylinder_status = 0 order by ${table}.id limit 1`,
        )
      )[0].id;
    const found = async () =>
      (
        await Promise.all([
          ...[{ StationId: 5 }, { VendorId: vendor }, { SerialNumber: serial }, { PlateNum: plateNum }].map(
            (filter) => count(PUBLIC_LIST, { Barcode, ...filter }),
          ),
          count('/api/samr/Cylinder/queryInspectionInfoById', { Id: await ofStation('inspection') }),
          count('/api/samr/Cylinder/queryImageInfoById', { Id: await ofStation('file') }),
        ])
      ).map(Boolean);
    await showOnly(...SWITCHES);
    expect(await found()).toEqual(Array(6).fill(true));
    await showOnly();
    expect(await found()).toEqual(Array(6).fill(false));
    expect(
      (await city.get(null, PUBLIC_LIST, { Barcode, ExtraFields: 'stationId,plateNum' })).list,
    ).toMatchObject([{ stationId: null, plateNum: null }]);

    const [later, earlier] = [
      await office.cylinder({ 产品编号: 'Z9' }),
      await office.cylinder({ 产品编号: 'A1' }),
    ];
    const { list } = await city.get(null, PUBLIC_LIST, { Barcode: 'W0', SortField: 'serialNumber' });
    expect(map(list, 'id').slice(-2)).toEqual([later.id, earlier.id]);
    await showOnly(...SWITCHES);
  });
});

describe('a licence', () => {
  const PAGE = 'Regulatory/LicenceExpiry';

  test('is listed exactly when its station is warned at login', async () => {
    const lastDayOf = (months) => shiftDay(`${month(months + 1)}-01`, { days: -1 });
    const expiries = [
      null,
      day(-1),
      day(),
      ...[0, 3, 6].flatMap((months) => [lastDayOf(months), `${month(months + 1)}-01`]),
    ];
    for (const own of [null, 0, 6]) {
      for (const expiry of expiries) {
        await city.sql(
          'update station set licence_expiry = $1, licence_warning_months = $2 where id = 2',
          expiry,
          own,
        );
        const { totalCount } = await city.get('station2', '/api/samr/UnitManage/QueryExpiryWarning');
        expect([expiry, own, totalCount]).toEqual([
          expiry,
          own,
          licenceWarning(expiry, dayOf(new Date()), own ?? 3) ? 1 : 0,
        ]);
      }
    }
  });

  test('leaves the list when a regulator records its renewal or shortens the warning', async () => {
    await city.sql(
      'update station set licence_expiry = $1, licence_warning_months = 6 where id = 2',
      day(70),
    );
    await done('city', PAGE, 'remind', { id: 2, licenceWarningMonths: 1 });
    expect(await city.row('city', PAGE, { id: 2 })).toBeUndefined();
    await city.sql('update station set licence_expiry = $1 where id = 2', day(-1));
    expect(await refused('station2', PAGE, 'renew', { id: 2, licenceExpiry: day(900) })).toMatch(/^403/);
    await done('city', PAGE, 'renew', { id: 2, licenceExpiry: day(900) });
    expect(await city.row('city', PAGE, { id: 2 })).toBeUndefined();
  });
});

describe('an institution', () => {
  const [PAGE, MANAGE] = ['Regulatory/InspectionStations', 'Register/InspectionManage'];
  const approve = (values) =>
    done('city', PAGE, 'edit', { id: 1, approvalExpiry: null, approvalScope: null, ...values });
  const formFor = ({ barcode }) => ({
    institutionId: 1,
    cylinderBarcode: barcode,
    reportCode: `R-${barcode}`,
    inspectionDay: day(),
    result: 1,
  });

  test('records inspections only within its approval, which limits nothing until it is filled in', async () => {
    const [first, second, third] = await office.cylinders(3);
    await approve({});
    const { id } = await done('inspector', MANAGE, 'add', formFor(first));
    await approve({ approvalExpiry: day(), approvalScope: '1' });
    await done('inspector', MANAGE, 'add', formFor(second));
    await approve({ approvalScope: '234' });
    expect(await refused('inspector', MANAGE, 'add', formFor(third))).toMatch(/^409.*核准范围/);
    await approve({ approvalExpiry: day(-1) });
    expect(await refused('inspector', MANAGE, 'add', formFor(third))).toMatch(`核准已于 ${day(-1)} 到期`);
    expect(
      await city.get('inspector', '/api/samr/CylinderInspection/CylinderValid', { Barcode: third.barcode }),
    ).toMatchObject({ valid: false });
    await done('inspector', MANAGE, 'correct', { id, reportCode: 'R-1', reason: '笔误' });
  });

  test("cannot go on with a vehicle's report, or inspect a vessel, once its approval has run out", async () => {
    const RECORD = 'VehicleCylinder/VcInspectionList';
    await approve({});
    const { id } = await done('inspector', RECORD, 'add', { ...formFor(await office.vehicle()), ...SEVEN });
    await approve({ approvalExpiry: day(-1) });
    const [{ code }] = await city.sql(
      'select vessel_code as code from vessel where status = 0 and scrap_date > now() limit 1',
    );
    const vessel = {
      vesselCode: code,
      inspectionType: 'annual',
      ...pick(formFor({}), 'reportCode', 'inspectionDay', 'result'),
    };
    expect([
      await refused('inspector', RECORD, 'submit', { id }),
      await refused('inspector', 'PressureVessel/VesselInspection', 'add', vessel),
    ]).toEqual(Array(2).fill(expect.stringMatching(/^409.*到期/)));
  });

  test('that is disabled has no users, and nobody records for it', async () => {
    await approve({});
    await done('city', PAGE, 'enable', { id: 1, isValid: false });
    expect((await city.call('inspector', LIST)).status).toBe(401);
    expect(await refused('admin', MANAGE, 'add', formFor(await office.cylinder()))).toMatch('已停用');
    await done('city', PAGE, 'enable', { id: 1, isValid: true });
  });

  test('keeps its own inspectors, each certificate once', async () => {
    const person = {
      name: '王示民',
      qualification: 'inspector',
      certificateNo: 'JY0000000001',
      certificateExpiry: day(-1),
    };
    const { id } = await done('inspector', 'Regulatory/Inspectors', 'add', person);
    expect(await city.row('district', 'Regulatory/Inspectors', { id })).toMatchObject({
      certificateState: 'expired',
      certificateNo: 'JY00****01',
    });
    expect(await refused('inspector', 'Regulatory/Inspectors', 'add', person)).toMatch(/^409.*已经登记过/);
    expect(
      await refused('inspector', 'Regulatory/Inspectors', 'add', { ...person, institutionId: 2 }),
    ).toMatch(/^4/);
  });
});

describe('sunshine filling', () => {
  const feedOf = (login, StationId) => city.get(login, '/api/sunshine', { StationId });
  const policyAt = async (url) => (await city.call(null, url)).headers.get('content-security-policy');

  test("is a station's latest records with their verdicts, and counts today's as its lists do", async () => {
    const { barcode } = await office.cylinder();
    await scales.checks(checked(barcode, fromNow(1), { passed: false }));
    await scales.fillings(filled(barcode, fromNow(1), { endWeight: 32 }));
    const { station, fillings, checks, today, time } = await feedOf('station');
    expect([
      station.id,
      fillings[0].cylinderBarcode,
      map(fillings[0].verdicts, 'title'),
      checks[0],
    ]).toMatchObject([1, barcode, ['超量', '未做充前检查', '检查不合格'], { stage: '充前', passed: false }]);
    const [counted] = await city.sql(
      `select count(*) as fillings, count(*) filter (where verdicts <> '{}') as abnormal from filling
      where station_id = 1 and state <> 'voided' and (begin_time at time zone 'Asia/Shanghai')::date = $1`,
      time.slice(0, 10),
    );
    expect(today).toMatchObject(counted);
    await done('city', 'GasCylinder/FillingList', 'void', { id: fillings[0].id, voidReason: '测试' });
    expect(map((await feedOf('wall', 1)).fillings, 'id')).not.toContain(fillings[0].id);
  });

  test('holds each caller to their scope', async () => {
    const statusOf = async (login) => (await city.call(login, '/api/sunshine?StationId=2')).status;
    expect(
      await Promise.all(['wall', 'station2', 'station', 'district', 'inspector', null].map(statusOf)),
    ).toEqual([200, 200, 404, 404, 403, 401]);
  });

  test("widens the policy to one station's cameras, at an address that only its viewers are told", async () => {
    const add = (login, stationId, host) =>
      city.call(login, '/api/samr/Monitor/Add', {
        json: { stationId, name: '新装', streamUrl: `http://${host}/a.m3u8` },
      });
    const own = new URL(city.origin).host;
    const other = own.replace('127.0.0.1', 'localhost');
    expect([(await add('station', 1, own)).status, (await add('city', 2, other)).status]).toEqual([403, 200]);
    const { id } = (await add('district', 1, own)).body;
    const [{ playableAt }, usual] = [await feedOf('station'), await policyAt('/Main')];
    expect(await policyAt(playableAt)).toBe(
      `${usual};connect-src 'self' http://${own};media-src 'self' blob:`,
    );
    for (const url of [
      '/SunshineDashboard?StationId=1',
      playableAt.replace('=1&', '=2&'),
      '/SunshineDashboard?StationId=x&key=y',
    ])
      expect(await policyAt(url)).toBe(usual);
    await city.post('district', '/api/samr/Monitor/Enable', { id, isValid: false });
    expect([await policyAt(playableAt), (await feedOf('station')).playableAt]).toEqual([usual, null]);
  });
});
