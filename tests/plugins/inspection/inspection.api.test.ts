/** Inspections, and what they do to cylinders and vessels. */
import { map, pick, pickBy } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { LIST, useCity } from '../../support/city.ts';
import { csv } from '../../support/ledger.ts';
import { day, month, PDF, SEVEN, useOffice } from '../../support/workflows.ts';
import { filled, fromNow, useScales } from '../../support/filling-records.ts';

const city = useCity({ schemas: { 'roles/auditor.json': { includes: ['inspector', 'approver'] } } });
const scales = useScales(city);
const office = useOffice(city);
const { done, refused, archive } = office;
const MANAGE = 'Register/InspectionManage';
const [RECORD, AUDIT, SIGN] = ['List', 'Audit', 'Approval'].map(
  (name) => `VehicleCylinder/VcInspection${name}`,
);
const CONDEMNING = { result: -1, scrapSentencedReason: '瓶体腐蚀' };

const formFor = ({ barcode }, more) => ({
  cylinderBarcode: barcode,
  reportCode: `R-${barcode}`,
  inspectionDay: day(),
  result: 1,
  ...more,
});
const record = async (cylinder, more) => (await done('inspector', MANAGE, 'add', formFor(cylinder, more))).id;
const datesOf = async (cylinder) =>
  Object.values(
    pick(await archive(cylinder), 'lastInspectionDate', 'nextInspectionDate', 'scrapDate', 'cylinderStatus'),
  );
const overdue = (...how) => office.cylinder({ 制造年月: month(-50) }, ...how);

test('an institution inspects only the cylinders of stations that a regulator has bound to it', async () => {
  const BINDING = 'Register/InspectionBinding';
  const cylinder = await overdue('station2');
  const attempt = () => refused('inspector', MANAGE, 'add', formFor(cylinder));
  const { id } = await done('inspector', BINDING, 'add', { stationId: 2 });
  expect(await attempt()).toMatch(/^400.*没有档案/);
  expect(await refused('inspector', BINDING, 'add', { stationId: 2 })).toMatch(/^409/);
  expect([
    await refused('inspector', BINDING, 'approve', { id }),
    await refused('district', BINDING, 'approve', { id }),
  ]).toEqual([expect.stringMatching(/^403/), expect.stringMatching(/^404/)]);
  await done('city', BINDING, 'approve', { id });
  const inspection = await record(cylinder, { inspectionDay: day(-400) });
  await done('station2', BINDING, 'revoke', { id, endReason: 'x' });
  expect((await city.get('inspector', LIST, { Barcode: cylinder.barcode })).totalCount).toBe(0);
  expect(
    await refused('inspector', MANAGE, 'correct', { id: inspection, inspectionDay: day(), reason: 'x' }),
  ).toMatch(/^409.*权限范围/);
});

test('an institution can ask beforehand whether it may inspect a barcode', async () => {
  const ask = ({ barcode }) =>
    city.get('inspector', '/api/samr/CylinderInspection/CylinderValid', { Barcode: barcode });
  expect(await ask(await office.cylinder({ 制造年月: month(-97) }))).toMatchObject({
    valid: true,
    needsAssessment: true,
  });
  expect(await ask(await overdue('station2'))).toEqual({
    valid: false,
    Message: expect.stringContaining('没有档案'),
  });
});

describe('an inspection', () => {
  test('that passes moves the next date, with its items and photos, and clears no earlier filling', async () => {
    const cylinder = await overdue();
    const inspectItemsJson = [{ name: '外部检查', children: [{ name: '瓶体', value: '合格' }] }];
    const photos = [await office.document()];
    const id = await record(cylinder, { inspectItemsJson, photos });
    expect([await datesOf(cylinder), await scales.refusal(cylinder.barcode)]).toEqual([
      [month(), month(46), month(46), 0],
      [],
    ]);
    expect(await city.row('station', 'GasCylinder/InspectionList', { id })).toMatchObject({
      inspectItemsJson,
      photos,
      nextInspectionDate: month(46),
    });
    expect(await scales.judge(filled(cylinder.barcode, fromNow(-60)))).toEqual(['expired']);
  });

  test('that condemns scraps, and one that assesses extends the life', async () => {
    const [condemned, old] = [await overdue(), await office.cylinder({ 制造年月: month(-97) })];
    await record(condemned, CONDEMNING);
    expect(await scales.refusal(condemned.barcode)).toEqual(['scrapped']);
    expect(await refused('inspector', MANAGE, 'add', formFor(condemned, { reportCode: 'AGAIN' }))).toMatch(
      /^409.*报废/,
    );
    expect(await refused('inspector', MANAGE, 'add', formFor(old))).toMatch(/^400.*使用年限/);
    await record(old, { inspectionType: 'assessment' });
    expect(await datesOf(old)).toEqual([month(), month(47), month(47), 0]);
  });

  test.each([
    [{ inspectionDay: day(1) }, '不能晚于今天'],
    [{ inspectionDay: '2001-02-30' }, '不是有效的日期'],
    [{ inspectionDay: '2001-01-01' }, '早于制造年月'],
    [{ nextInspectionDate: month(47) }, '最迟月份'],
    [{ valve: '不合格' }, '不能是合格'],
    [{ inspectItemsJson: [{ name: 'a', children: [{ name: 'b', value: '不合格' }] }] }, '不能是合格'],
    [
      {
        inspectItemsJson: [{ name: 'a', children: [{ name: 'b', children: [{ name: 'c', children: [] }] }] }],
      },
      '格式不正确',
    ],
    [{ result: -1 }, '判废原因'],
  ])('with %j is refused: %s', async (more, cause) => {
    expect(await refused('inspector', MANAGE, 'add', formFor(await overdue(), more))).toMatch(
      new RegExp(`^400.*${cause}`),
    );
  });

  test('is corrected and voided with a reason, and the cylinder follows', async () => {
    const cylinder = await office.cylinder({
      制造年月: month(-30),
      上次检验日期: month(-20),
      下次检验日期: month(10),
    });
    const id = await record(cylinder);
    const correct = (json) => refused('inspector', MANAGE, 'correct', { id, ...json });
    expect(await correct({ inspectionDay: `${month(-2)}-05` })).toMatch(/^400.*原因/);
    await correct({ inspectionDay: `${month(-2)}-05`, reason: '日期录错' });
    expect(await datesOf(cylinder)).toEqual([month(-2), month(46), month(66), 0]);
    await city.post('inspector', '/api/samr/CylinderInspection/DeleteInspection', { id, reason: '条码录错' });
    expect(await datesOf(cylinder)).toEqual([month(-20), month(10), month(66), 0]);
    expect(
      (await city.get(null, '/api/samr/Cylinder/queryInspectionInfoById', { Id: cylinder.id })).totalCount,
    ).toBe(0);
  });

  test('that condemned is voided by a regulator alone, and brings back no destroyed cylinder', async () => {
    const [spared, destroyed] = await office.cylinders(2);
    const ids = [await record(spared, CONDEMNING), await record(destroyed, CONDEMNING)];
    const { id } = await done('station', 'Register/Scrap', 'add', {
      cylinderBarcode: destroyed.barcode,
      reason: 'x',
      destroyMethod: 'cut',
      destroyDate: day(),
      documents: [await office.document()],
    });
    await done('district', 'Register/Scrap', 'approve', { id });
    expect(await refused('inspector', MANAGE, 'void', { id: ids[0], reason: 'x' })).toMatch(/^403.*监管单位/);
    await done('district', MANAGE, 'void', { ids, reason: 'x' });
    expect([await scales.refusal(spared.barcode), await scales.refusal(destroyed.barcode)]).toEqual([
      [],
      ['scrapped'],
    ]);
  });

  test("that condemned and is voided leaves a regulator's stop in force", async () => {
    const cylinder = await office.cylinder();
    const condemnAndVoid = async () =>
      done('district', MANAGE, 'void', { id: await record(cylinder, CONDEMNING), reason: 'x' });
    await condemnAndVoid();
    await done('district', 'GasCylinder/CylinderList', 'regulatorStop', {
      id: cylinder.id,
      statusReason: 'x',
    });
    await condemnAndVoid();
    expect(await scales.refusal(cylinder.barcode)).toEqual(['notInUse']);
  });

  test('is imported in any order, once, and filed under its report', async () => {
    const [first, second] = await office.cylinders(2, { 制造年月: month(-120) });
    const row = ({ barcode }, months, more) => ({
      气瓶编号: barcode,
      报告编号: 'BATCH',
      检验日期: `${month(months).replace('-', '/')}/5`,
      检验类别: '定期检验',
      检验结果: '合格',
      送检单位: '新客户',
      ...more,
    });
    const file = csv([
      row(first, -2),
      row(first, -25, { 检验类别: '安全评估' }),
      row(first, -73),
      row(second, -2),
      row({ barcode: 'NONE' }, -2),
    ]);
    const upload = async () => (await office.send('inspector', '/api/import/inspection', file, 'a.csv')).body;
    expect(await upload()).toMatchObject({
      accepted: 3,
      rejected: [
        { row: 5, column: '检验结果' },
        { row: 6, column: '气瓶编号' },
      ],
    });
    expect(await upload()).toMatchObject({ accepted: 0, unchanged: 3 });
    expect(await datesOf(first)).toEqual([month(-2), month(24), month(24), 0]);
    const { id } = await done('inspector', 'Register/InspectionReport', 'add', {
      reportCode: 'BATCH',
      reportDate: day(),
      content: await office.document(PDF),
    });
    expect([
      (await city.row('station', 'Register/InspectionReport', { id })).cylinderCount,
      await city.row('station2', 'Register/InspectionReport', { id }),
    ]).toEqual([3, undefined]);
  });
});

describe("a vehicle's inspection", () => {
  const draft = async (login, vehicle) => (await done(login, RECORD, 'add', formFor(vehicle, SEVEN))).id;

  test('counts only once an inspector, an auditor and an approver have signed it', async () => {
    const vehicle = await office.vehicle(1, { 制造年月: month(-40) });
    const before = await datesOf(vehicle);
    const id = await draft('inspector', vehicle);
    expect(await refused('approver', SIGN, 'sign', { id })).toMatch(/^409/);
    await done('inspector', RECORD, 'submit', { id });
    expect(await refused('inspector', AUDIT, 'examine', { id })).toMatch(/^403/);
    await city.post('auditor', '/swagger/CylinderInspectionRecord/inspectExamine', {
      id,
      auditResult: -1,
      opinion: '补照片',
    });
    await done('inspector', RECORD, 'edit', { id, waterTestPressure: 30 });
    await done('inspector', RECORD, 'submit', { id });
    await done('auditor', AUDIT, 'examine', { id });
    expect(await refused('inspector', RECORD, 'edit', { id, metal: 'x' })).toMatch(/^409/);
    expect(await datesOf(vehicle)).toEqual(before);

    await city.post('approver', '/swagger/CylinderInspectionRecord/inspectApproval', { id, auditResult: 1 });
    expect((await datesOf(vehicle)).slice(0, 2)).toEqual([month(), month(36)]);
    const printed = () => city.get('driver', '/swagger/CylinderInspectionRecord/printDetail', { Id: id });
    const report = await printed();
    expect(
      new Set(Object.values(pickBy(report, (_, key) => key.endsWith('Signature'))).filter(Boolean)).size,
    ).toBe(3);
    const document = () =>
      city.get('driver', '/api/documents/VehicleCylinder/VcInspectionPrint/print', { Id: id });
    const signed = await document();
    const entries = signed.blocks.flatMap(({ rows = [] }) => rows.flat());
    expect(entries).toContainEqual({ title: '使用单位', text: report.departmentName });
    expect(entries).toContainEqual({ title: '下次检验日期', text: month(36) });
    expect(new Set(map(signed.blocks.at(-1).signatures, ({ picture }) => picture.length)).size).toBe(3);
    expect(await refused('inspector', MANAGE, 'correct', { id, reason: 'x' })).toMatch(/^409/);

    const signature = await city.row('inspector', 'VehicleCylinder/VcSignature', { login: 'inspector' });
    const picture = await office.document();
    expect(
      await refused('approver', 'VehicleCylinder/VcSignature', 'edit', { id: signature.id, picture }),
    ).toMatch(/^409/);
    await done('inspector', 'VehicleCylinder/VcSignature', 'edit', { id: signature.id, picture });
    expect(await printed()).toEqual(report);
    expect(await document()).toEqual(signed);
  });

  test('takes three people, even where one holds all three roles', async () => {
    const [own, others] = [
      await draft('auditor', await office.vehicle()),
      await draft('inspector', await office.vehicle()),
    ];
    await done('inspector', RECORD, 'submit', { ids: [own, others] });
    expect(map((await done('auditor', AUDIT, 'examine', { ids: [own, others] })).results, 'code')).toEqual([
      'forbidden',
      undefined,
    ]);
    expect(await refused('auditor', SIGN, 'sign', { id: others })).toMatch(/^403.*其他人/);
  });

  test('that is recorded elsewhere is a draft, and is not submitted without its seven items', async () => {
    const { id, warnings } = await done('inspector', MANAGE, 'add', formFor(await office.vehicle()));
    expect(warnings[0].Message).toContain('草稿');
    expect(await refused('inspector', RECORD, 'submit', { id })).toMatch(/^409.*七项/);
  });

  test('has its page of signatures only at an institution with that feature', async () => {
    const pages = async () => map(await city.get('inspector', '/api/pages'), 'id');
    expect(await pages()).toContain('VehicleCylinder/VcSignature');
    await done('city', 'Regulatory/InspectionStations', 'edit', { id: 1, hasSignatures: false });
    expect(await pages()).not.toContain('VehicleCylinder/VcSignature');
    expect((await city.call('inspector', '/api/data/VehicleCylinder/VcSignature')).status).toBe(403);
  });
});

describe('a vessel', () => {
  const page = (name) => `PressureVessel/Vessel${name}`;
  let serial = 0;
  async function vessel(more) {
    const vesselCode = `V${++serial}`;
    const form = {
      vesselCode,
      kind: 'tankTruck',
      departmentId: 1,
      institutionId: 1,
      mediumId: 1,
      workingPressure: 1.6,
      selfWeight: 20_000,
      fillLimit: 24_000,
      makeDate: month(-6),
      ...more,
    };
    return { vesselCode, ...(await done('district', page('List'), 'add', form)) };
  }
  const check = (login, { vesselCode }, minutes) =>
    done(login, page('BeforeAfter'), 'add', {
      vesselCode,
      stage: 'before',
      time: fromNow(minutes),
      passed: true,
    });
  async function load({ vesselCode }, minutes, more = {}) {
    const { id } = await done('station', page('FillingList'), 'add', {
      vesselCode,
      beginTime: fromNow(minutes),
      beginWeight: 20_000,
      endWeight: 44_000,
      ...more,
    });
    return () => city.row('district', page('FillingList'), { id }, { VesselCode: vesselCode });
  }

  test('is loaded under the rules of a filling, and a late check corrects its verdict', async () => {
    const sound = await vessel();
    const [full, over, unknown] = [
      await load(sound, -200),
      await load(sound, -100, { endWeight: 44_000.5 }),
      await load({ vesselCode: 'NONE' }, -100),
    ];
    await check('station2', sound, -300);
    expect((await full()).verdicts).toEqual(['noBeforeCheck']);
    await check('station', sound, -300);
    expect([await full(), await over(), await unknown()]).toMatchObject([
      { verdicts: [], fillingWeight: 24_000 },
      { verdicts: ['overWeight'], excessWeight: 0.5 },
      { verdicts: ['noArchive', 'noBeforeCheck'] },
    ]);
  });

  test('has its dates moved by a pass, which clears no earlier loading, and is scrapped by a condemnation', async () => {
    const late = await vessel({ makeDate: month(-14) });
    const inspect = (more) =>
      done('inspector', page('Inspection'), 'add', {
        vesselCode: late.vesselCode,
        inspectionType: 'annual',
        inspectionDay: day(),
        reportCode: 'R',
        result: 1,
        ...more,
      });
    expect(await city.row('driver', page('Due'), { id: late.id })).toMatchObject({
      due: 'overdue',
      nextAnnualDate: month(-2),
    });
    await check('station', late, -300);
    await inspect();
    expect(await city.row('driver', page('List'), { id: late.id })).toMatchObject({
      due: 'fine',
      nextAnnualDate: month(12),
      nextPeriodicDate: month(46),
    });
    expect([(await (await load(late, -60))()).verdicts, (await (await load(late, 2))()).verdicts]).toEqual([
      ['expired'],
      [],
    ]);
    await inspect({ reportCode: 'AGAIN', result: -1 });
    expect((await (await load(late, 5))()).verdicts).toEqual(['scrapped']);
  });

  test('is judged by every weight, its latest check and the licensed media, and takes no impossible weight', async () => {
    const [sound, oxygen] = [await vessel(), await vessel({ mediumId: 10 })];
    await check('station', sound, -300);
    expect(
      await refused('station', page('FillingList'), 'add', {
        vesselCode: sound.vesselCode,
        beginTime: fromNow(-9),
        endWeight: 8400,
      }),
    ).toMatch(/^400.*皮重/);
    const disagreeing = await load(sound, -100, { fillingWeight: 25_000 });
    expect(await disagreeing()).toMatchObject({ verdicts: ['overWeight'], excessWeight: 1000 });
    const { id } = await done('station2', page('BeforeAfter'), 'add', {
      vesselCode: sound.vesselCode,
      stage: 'before',
      time: fromNow(-200),
      passed: false,
    });
    expect((await disagreeing()).verdicts).toEqual(['overWeight', 'failedCheck']);
    await done('city', page('BeforeAfter'), 'void', { id, voidReason: '录错' });
    expect((await disagreeing()).verdicts).toEqual(['overWeight']);
    expect((await (await load(oxygen, -100))()).verdicts).toEqual(['noBeforeCheck', 'unlicensedMedium']);
  });

  test('gets back its dates and its status when a wrong inspection or scrapping is undone', async () => {
    const { id, vesselCode } = await vessel({ makeDate: month(-30), lastAnnualDate: month(-14) });
    const inspect = async (reportCode, result) =>
      (
        await done('inspector', page('Inspection'), 'add', {
          vesselCode,
          inspectionType: 'annual',
          inspectionDay: day(),
          reportCode,
          result,
        })
      ).id;
    const standing = async () =>
      pick(await city.row('district', page('List'), { id }), 'status', 'nextAnnualDate');
    const [first, second, condemning] = [
      await inspect('A', 1),
      await inspect('B', 1),
      await inspect('C', -1),
    ];
    expect([
      await refused('inspector', page('Inspection'), 'void', { id: condemning, voidReason: '选错' }),
      await refused('district', page('List'), 'restore', { id, statusReason: '选错' }),
    ]).toEqual([expect.stringMatching(/^403/), expect.stringMatching(/^409.*作废那次检验/)]);
    await done('district', page('Inspection'), 'void', { id: condemning, voidReason: '选错' });
    await done('inspector', page('Inspection'), 'void', { id: first, voidReason: '录错' });
    expect(await standing()).toEqual({ status: 0, nextAnnualDate: month(12) });
    await done('inspector', page('Inspection'), 'void', { id: second, voidReason: '录错' });
    await done('district', page('List'), 'scrap', { id, statusReason: '报废' });
    await done('district', page('List'), 'restore', { id, statusReason: '选错' });
    expect(await standing()).toEqual({ status: 0, nextAnnualDate: month(-2) });
  });

  test('is imported with its plate and its dates checked', async () => {
    const row = (code, more) => ({
      设备代码: code,
      设备品种: '槽车',
      车牌号: '京a·1234挂',
      使用单位: '新运输公司',
      充装介质: 'LPG',
      '公称工作压力(MPa)': 1.6,
      制造年月: '2022年3月',
      上次年度检查: '',
      ...more,
    });
    const file = csv([row('I1'), row('I2', { 车牌号: '京A12' }), row('I3', { 上次年度检查: '2021-01' })]);
    const upload = async () => (await office.send('district', '/api/import/vessel', file, 'a.csv')).body;
    expect(await upload()).toMatchObject({
      accepted: 1,
      rejected: [{ column: '车牌号' }, { column: '上次年度检查' }],
    });
    expect((await upload()).unchanged).toBe(1);
  });
});
