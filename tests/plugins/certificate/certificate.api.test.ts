/** The use-registration certificate, the second client that serves it, and insurance. */
import { map, omit } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { shiftDay } from '../../../engine/schema/calendar.ts';
import { withParams } from '../../../engine/schema/url.ts';
import { lastDayOfCover } from '../../../plugins/insurance/premium.ts';
import { openSession } from '../../../plugins/login/server/sessions.ts';
import { sha256 } from '../../../plugins/login/server/sha256.ts';
import { LIST, useCity } from '../../support/city.ts';
import { day, month, PARTICULARS, useOffice } from '../../support/workflows.ts';
import { fromNow, useScales } from '../../support/filling-records.ts';

const city = useCity();
const scales = useScales(city);
const office = useOffice(city);
const { done, refused, set } = office;
const [APPLY, REVIEW, ISSUED] = ['CertApplication', 'Review', 'Certificates'].map(
  (name) => `VehicleCylinder/Vc${name}`,
);
const YEAR = day().slice(2, 4);

const formFor = async ({ plateNum }, more) => ({
  ...PARTICULARS,
  plateNum,
  documents: [await office.document()],
  ...more,
});
const apply = async (vehicle) => (await done('driver', APPLY, 'add', await formFor(vehicle))).id;
const refusal = ({ barcode }, code = 'S0005') => scales.refusal(barcode, {}, code);
const detail = (login, { registerId }, params) =>
  city.call(login, withParams('/swagger/CertApplication/Detail', { RegisterId: registerId, ...params }));

describe('a certificate', () => {
  test('gives its cylinders a permit from its issue until it is cancelled', async () => {
    const vehicle = await office.vehicle(2);
    expect(await refusal(vehicle)).toEqual(['noCertificate']);
    const issued = await office.certify(vehicle);
    expect(issued).toMatchObject({
      certificateNo: expect.stringMatching(`^瓶31京A\\d{5}\\(${YEAR}\\)$`),
      registerId: expect.stringMatching(/^[0-9a-f]{32}$/),
      cylinderCount: 2,
    });
    expect(await Promise.all(vehicle.cylinders.map((each) => refusal(each)))).toEqual([[], []]);
    expect(
      await scales.judge(
        {
          fillingGuid: 'EARLIER',
          cylinderBarcode: vehicle.barcode,
          beginTime: fromNow(-60),
          fillingPressure: 19,
        },
        'S0005',
      ),
    ).toEqual(['noCertificate']);
    expect(
      (
        await city.call('district', '/api/samr/Cylinder/CylinderUpdate', {
          method: 'PUT',
          json: { id: vehicle.id, plateNum: '京A00001' },
        })
      ).body.Message,
    ).toContain('先注销');

    expect(await refused('driver', ISSUED, 'revoke', { id: issued.id, endReason: 'x' })).toMatch(/^403/);
    await done('district', ISSUED, 'revoke', { id: issued.id, endReason: '车辆转让' });
    expect([await refusal(vehicle), (await detail(null, issued)).body.CertApplication]).toMatchObject([
      ['noCertificate'],
      { IsCancelled: true, CancelDate: day() },
    ]);
    expect((await office.certify(vehicle)).certificateNo).not.toBe(issued.certificateNo);
  });

  test('has a number from the regional template, never twice, whoever approves at once', async () => {
    await set({ certificateTemplate: '{division}-{year}-{serial}' });
    await city.sql(`update cylinder set issued_no = '110105-${YEAR}-00002' where id = 1`);
    const ids = [];
    for (let count = 0; count < 4; count++) ids.push(await apply(await office.vehicle()));
    await Promise.all([
      city.post('district', '/swagger/Review/webReviewSubmitBatch', { ids: ids.slice(0, 3), auditResult: 1 }),
      city.post('city', '/swagger/Review/SendResult/Many', { ids: ids.slice(1), auditResult: 1 }),
    ]);
    const { list } = await city.get('city', '/swagger/CertApplication/Issued', {
      CertificateNo: '110105-',
      SortField: 'certificateNo',
    });
    expect(map(list, 'certificateNo')).toEqual([1, 3, 4, 5].map((serial) => `110105-${YEAR}-0000${serial}`));

    await expect(set({ certificateTemplate: '瓶{foo}{serial}' })).rejects.toThrow('格式不正确');
  });

  test('opens for anybody by its register id, masked, and in full only for its own people, who are logged', async () => {
    const issued = await office.certify(await office.vehicle());
    const { body } = await detail(null, issued);
    expect(body).toMatchObject({
      CertApplication: { PlateNumber: issued.plateNum, MobilePhone: '100****5678' },
      Cylinders: [{ Medium: '压缩天然气', WorkPressure: 20, Cubage: 80, ProductionDate: month(-12) }],
      MayReveal: false,
    });
    for (const secret of Object.values(omit(PARTICULARS, 'constructionCompany', 'supervisionOrg')))
      expect(JSON.stringify(body)).not.toContain(secret);
    expect(
      await Promise.all(
        [null, 'station2', 'insurer'].map(
          async (login) => (await detail(login, issued, { Reveal: true })).status,
        ),
      ),
    ).toEqual([401, 403, 403]);
    expect((await detail('driver', issued, { Reveal: true })).body.CertApplication).toMatchObject({
      MobilePhone: PARTICULARS.mobilePhone,
      Vin: PARTICULARS.vin,
    });
    expect(
      await city.sql(
        `select login from qiping.audit_log where category = 'reveal' and row_id = $1`,
        issued.id,
      ),
    ).toEqual([{ login: 'driver' }]);
    expect((await detail(null, { registerId: issued.id })).status).toBe(404);
  });

  test('tells when a cylinder on it is no longer fit', async () => {
    const vehicle = await office.vehicle(2);
    const issued = await office.certify(vehicle);
    await done('district', 'VehicleCylinder/CylinderList', 'regulatorStop', {
      id: vehicle.id,
      statusReason: 'x',
    });
    expect((await detail(null, issued)).body).toMatchObject({ UnfitCount: 1, Cylinders: { length: 2 } });
  });

  test("masks a person's name", async () => {
    const issued = await office.certify(await office.vehicle(), { partyCode: '11010519491231002X' });
    expect((await detail(null, issued)).body.CertApplication.UseCompanyName).toBe('北****');
  });
});

describe('an application for one', () => {
  test.each([
    [{ partyCode: '91350100M000100Y44' }, /^400.*校验位/],
    [{ vin: 'SHORT' }, /^400.*不能含有“O”/],
    [{ plateNum: '京A1' }, /^400.*7 位/],
    [{ plateNum: '京Y99999' }, /^400.*没有在用的气瓶/],
    [{ startDate: day(1) }, /^400.*不能晚于今天/],
    [{ mobilePhone: 'abc' }, /^400.*不是电话号码/],
    [{ documents: null }, /^400.*不能为空/],
  ])('with %j is refused', async (more, message) =>
    expect(await refused('driver', APPLY, 'add', await formFor(await office.vehicle(), more))).toMatch(
      message,
    ),
  );

  test("is refused for an overdue cylinder, another's vehicle, or a vehicle that has one", async () => {
    const [old, theirs, twice] = [
      await office.vehicle(1, { 制造年月: month(-40) }),
      await office.vehicle(1, { 使用单位: '别的车队' }),
      await office.vehicle(),
    ];
    await apply(twice);
    const replies = [];
    for (const vehicle of [old, theirs, twice])
      replies.push(await refused('driver', APPLY, 'add', await formFor(vehicle)));
    expect(replies).toEqual(
      [/^400.*已超期/, /^400.*权限范围/, /^409/].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  test("is approved only as it was made: after a change of the vehicle's cylinders it must be resubmitted", async () => {
    const vehicle = await office.vehicle();
    const id = await apply(vehicle);
    await office.vehicle(1, { 车牌号: vehicle.plateNum });
    expect(await refused('district', REVIEW, 'approve', { id })).toContain('有变化');
    await done('district', REVIEW, 'reject', { id, auditOpinion: '重新提交' });
    await done('driver', APPLY, 'resubmit', { id });
    await done('district', REVIEW, 'approve', { id });
    expect((await city.row('driver', ISSUED, { id })).cylinderCount).toBe(2);
  });
});

test('the vehicle white list stands in for a certificate, in its own district, until it ends', async () => {
  const WHITE = 'VehicleCylinder/VcWhiteList';
  const vehicle = await office.vehicle();
  const { id } = await done('district', WHITE, 'add', {
    stationId: 5,
    plateNum: vehicle.plateNum.toLowerCase(),
    expiry: day(),
    reason: '外地班车',
  });
  expect(await refused('district', WHITE, 'approve', { id })).toMatch(/^403/);
  expect(await refusal(vehicle)).toEqual(['noCertificate']);
  await city.post('city', '/api/samr/VehicleWhiteList/Audit', { id, auditResult: 1 });
  expect([await refusal(vehicle), await refusal(vehicle, 'S0006')]).toEqual([[], ['noCertificate']]);
  await city.sql('update vehicle_pass set expiry = expiry - 1 where id = $1', id);
  expect(await refusal(vehicle)).toEqual(['noCertificate']);
});

test("a station changes a vehicle's plate only by application, which a printed spelling then finds", async () => {
  await city.sql(
    `insert into qiping.account (login_code, user_name, role, kind, station_id, is_valid, is_deleted) values ('cng', 'cng', 'station', 'station', 5, true, false)`,
  );
  const vehicle = await office.vehicle();
  expect(
    await refused('cng', 'VehicleCylinder/CylinderList', 'edit', { id: vehicle.id, plateNum: '京Y00001' }),
  ).toMatch(/^400.*申请变更/);
  const { id } = await done('cng', 'Register/UpdateApply', 'add', {
    cylinderBarcode: vehicle.barcode,
    plateNum: '京Y00001',
    reason: '换牌',
  });
  await done('district', 'Register/UpdateApply', 'approve', { id });
  expect(
    (await city.get('driver', '/swagger/Review/ByPlateNumber/Full', { PlateNumber: '京y·00001' })).list,
  ).toMatchObject([{ id: vehicle.id }]);
});

describe('the second client', () => {
  const withToken = (token, url, init) =>
    city.call(null, url, { ...init, headers: { authorization: `Bearer ${token}` } });
  const fresh = async (holder = 'browser') =>
    openSession(
      city.runtime.database.sql,
      await city.idOf('qiping.account', 'login_code', 'district'),
      holder,
    );
  const exchange = (token, json = {}) => withToken(token, '/swagger/Auth/Login', { json });
  const idle = (token, minutes) =>
    city.sql(
      `update qiping.session set use_time = now() - $2 * interval '1 minute' where token_hash = $1`,
      sha256(token),
      minutes,
    );
  const LISTED = '/swagger/Review/tobeReviewList';

  test('exchanges a live session, for that account alone, and ends with it', async () => {
    const token = await fresh();
    expect([
      (await city.call(null, '/swagger/Auth/Login', { json: { uid: 1 } })).status,
      (await exchange(token, { uid: 1 })).status,
    ]).toEqual([401, 403]);
    const { Token } = (
      await exchange(token, { clientKey: 'x', type: 4, unitCode: '110100', approvalArea: 0 })
    ).body.ResultInfo;
    expect((await withToken(Token, LISTED)).body).toEqual(await city.get('district', LISTED));
    await withToken(token, '/api/samr/Auth/logout', { json: {} });
    expect((await withToken(Token, LISTED)).status).toBe(401);
  });

  test("keeps its 30 minutes, for its own token and for a browser's, but not for a script's", async () => {
    const [first, script] = [await fresh(), await fresh('script')];
    const { Token } = (await exchange(first)).body.ResultInfo;
    await idle(Token, 29);
    expect((await withToken(Token, LISTED)).status).toBe(200);
    for (const token of [first, Token, script]) await idle(token, 31);
    for (const token of [Token, first])
      expect((await withToken(token, LISTED)).body.Message).toBe('您已经超过30分钟未操作，请重新登录！');
    expect([(await withToken(script, LISTED)).status, (await withToken(first, LIST)).status]).toEqual([
      200, 200,
    ]);
  });

  test.each([
    'Review/Page',
    'Review/ByPlateNumber/Full?PlateNumber=京',
    'Review/Config',
    'Review/Analyze',
    'Review/webReviewDetail?Id=1',
    'Review/webReviewedList',
    'ApplicantUser/List',
    'CylinderInspectionRecord/queryList',
    'CylinderInspectionRecord/inspectDetail?Id=1',
    'CylinderInspectionRecord/queryExamine',
    'CylinderInspectionRecord/print',
    'CylinderInspectionRecord/printDetailById?Id=1',
    'Vehicle/getVehicleType',
    'SystemBaseData/CylinderType',
    'ValveManufacturer/query',
    'ValveType/query',
    'Cylinder/orgQuery',
    'Cylinder/orgTotal',
    'Cylinder/orgDetailList',
    'Cylinder/getNextInspectDateList',
  ])('answers %s', async (path) => expect((await city.call('admin', `/swagger/${path}`)).status).toBe(200));

  test('deletes a valve type, but no maker that still has one', async () => {
    const remove = (what, id) => city.call('city', `/swagger/${what}/delete?id=${id}`, { method: 'DELETE' });
    const { id: makerId } = await city.post('city', '/swagger/ValveManufacturer/add', { name: '新阀门厂' });
    const { id } = await city.post('city', '/swagger/ValveType/add', { name: 'QF-9', makerId });
    expect([
      (await remove('ValveManufacturer', makerId)).status,
      (await remove('ValveType', id)).status,
      (await remove('ValveManufacturer', makerId)).status,
    ]).toEqual([409, 200, 200]);
  });
});

describe('insurance', () => {
  const INSURE = 'Register/InsuranceApply';
  const policyFor = (cylinders, more) => ({
    productId: 1,
    startDate: day(),
    barcodes: map(cylinders, 'barcode').join('\n'),
    ...more,
  });
  const isUninsured = async ({ barcode }) =>
    (await city.get('station', '/api/samr/Insurance/UninsuredList', { Barcode: barcode })).totalCount === 1;

  test('is priced to the fen by spec, keeps its price, and covers from the decision to the expiry', async () => {
    const cylinders = [
      ...(await office.cylinders(3)),
      await office.cylinder({ 气瓶型号: 'YSP12', '容积(L)': 12, '空瓶重量(kg)': 7 }),
      await office.cylinder({ 气瓶型号: 'YSP4.7', '容积(L)': 4.7, '空瓶重量(kg)': 3.4 }),
    ];
    const { id, warnings } = await done('station', INSURE, 'add', policyFor([...cylinders, cylinders[0]]));
    expect(warnings[0].Message).toBe('5 只气瓶，保费合计 18.05 元');
    const rate = await city.row('insurer', 'Register/InsuranceRate', { spec: 'YSP35.5', premium: 3.35 });
    await done('insurer', 'Register/InsuranceRate', 'edit', { id: rate.id, premium: 9.99 });
    expect([
      await refused('station', INSURE, 'approve', { id }),
      await refused('city', INSURE, 'approve', { id }),
    ]).toEqual([expect.stringMatching(/^403/), expect.stringMatching(/^403/)]);
    expect(await isUninsured(cylinders[0])).toBe(true);

    await done('insurer', INSURE, 'approve', { id, policyNo: 'P-1' });
    expect(await city.row('station', 'Register/InsurancePolicy', { id })).toMatchObject({
      policyNo: 'P-1',
      premium: 18.05,
      cylinderCount: 5,
      coverAmount: 200_000,
      validity: 'valid',
      expiry: lastDayOfCover(day(), 12),
    });
    expect([
      await isUninsured(cylinders[0]),
      String((await city.call(null, `/q/${cylinders[0].barcode}`)).body),
    ]).toEqual([false, expect.stringContaining('示范财产保险')]);
    await city.sql('update policy set expiry = $2 where id = $1', id, day(-1));
    expect([
      await isUninsured(cylinders[0]),
      (await city.row('insurer', 'Register/InsurancePolicy', { id })).validity,
    ]).toEqual([true, 'expired']);
  });

  test("is refused for days that are covered, a period with no rate, the past, or another's cylinder", async () => {
    const [cylinder, theirs] = [await office.cylinder(), await office.cylinder({}, 'station2')];
    const attempt = (more, cylinders = [cylinder]) =>
      refused('station', INSURE, 'add', policyFor(cylinders, more));
    expect(await attempt({ months: 7 })).toMatch(/^400.*7 个月的费率/);
    expect(await attempt({ startDate: day(-1) })).toMatch(/^400.*不能早于今天/);
    expect(await attempt({}, [cylinder, theirs])).toMatch(`${theirs.barcode} 没有档案`);
    expect((await Promise.all([attempt(), attempt()])).sort()).toEqual([
      expect.stringMatching(/^200/),
      expect.stringMatching(/^400.*待承保的申请 TB/),
    ]);
    expect(await attempt({ startDate: shiftDay(lastDayOfCover(day(), 12), { days: 1 }) })).toMatch(/^200/);
  });

  test('is quoted without being stored, and is not underwritten for a cylinder that has left use since', async () => {
    const cylinder = await office.cylinder({ 气瓶型号: 'YSP12', '容积(L)': 12, '空瓶重量(kg)': 7 });
    expect(
      await city.post('station', '/api/samr/Insurance/Apply?dryRun=true', policyFor([cylinder])),
    ).toMatchObject({ changed: 0, warnings: [{ Message: expect.stringContaining('1.85') }] });
    const { id } = await done('station', INSURE, 'add', policyFor([cylinder]));
    await done('district', 'GasCylinder/CylinderList', 'regulatorStop', {
      id: cylinder.id,
      statusReason: 'x',
    });
    expect(await refused('insurer', INSURE, 'approve', { id })).toMatch(/^409.*停用/);
  });

  test("of another insurer is out of an insurer's sight and reach", async () => {
    const { id: insurerId } = await done('admin', 'Setting/Insurers', 'add', { name: '别家保险' });
    const { id: productId } = await done('admin', 'Register/InsuredAmount', 'add', {
      name: '别家产品',
      insurerId,
      coverAmount: 1000,
    });
    expect(await refused('insurer', 'Register/InsuranceRate', 'add', { productId, premium: 1 })).toMatch(
      /^404/,
    );
    await done('admin', 'Register/InsuranceRate', 'add', { productId, premium: 1 });
    const { id } = await done('station', INSURE, 'add', policyFor([await office.cylinder()], { productId }));
    expect(await refused('insurer', INSURE, 'approve', { id })).toMatch(/^404/);
  });
});
