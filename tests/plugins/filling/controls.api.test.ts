/** What regulators do about cylinders, stations and fillings. Each shows in the very next permit or total. */
import { map, omit, pick, sum } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { monthOf, shiftMonth } from '../../../engine/schema/calendar.ts';
import { withParams } from '../../../engine/schema/url.ts';
import { useCity } from '../../support/city.ts';
import { csv, xlsx } from '../../support/ledger.ts';
import { useOffice } from '../../support/workflows.ts';
import { at, checked, filled, fromNow, useScales } from '../../support/filling-records.ts';

const city = useCity();
const scales = useScales(city);
const { done, refused } = useOffice(city);
const FILLINGS = 'GasCylinder/FillingList';
const cylinderId = (barcode) => city.idOf('cylinder', 'barcode', barcode);
const stationId = (code) => city.idOf('station', 'station_code', code);

/** A stored filling of a new cylinder. */
async function stored(more = {}, code = 'S0001') {
  const record = filled(await scales.register(), at('09:00'), more);
  await scales.judge(record, code);
  return { ...record, id: await city.idOf('filling', 'filling_guid', record.fillingGuid) };
}

describe('cylinders', () => {
  test('the blacklist takes a cylinder once, and lets it go in bulk', async () => {
    const barcodes = [await scales.register(), await scales.register()];
    const add = (cylinderBarcode) => ({ cylinderBarcode, reasonType: 'defect', reason: '焊缝' });
    const ids = [];
    for (const barcode of barcodes)
      ids.push((await done('district', 'GasCylinder/Blacklist', 'add', add(barcode))).id);
    expect(await scales.refusal(barcodes[0])).toEqual(['blacklisted']);
    expect(await refused('district', 'GasCylinder/Blacklist', 'add', add(barcodes[0]))).toMatch(/^409/);
    expect(
      await refused('district', 'GasCylinder/Blacklist', 'add', add(await scales.register({}, 'station2'))),
    ).toMatch(/^400.*没有档案/);
    expect(await refused('station', 'GasCylinder/Blacklist', 'cancel', { ids, cancelReason: 'x' })).toMatch(
      /^403/,
    );
    const { summary } = await city.get('city', '/api/samr/CylinderBlack/summary');
    expect(sum(Object.values(omit(summary, 'total')))).toBe(summary.total);

    await city.post('district', '/api/samr/CylinderBlack/bulkCancel', { ids, cancelReason: '复检合格' });
    expect(await scales.refusal(barcodes[0])).toEqual([]);
    expect(
      await city.get('station', '/api/samr/CylinderBlack/BlackListDetail', { Id: ids[1] }),
    ).toMatchObject({ state: 'ended', cancelUser: '区局监管员' });
    expect(
      map(
        (await city.get('station', '/api/samr/CylinderChange/list', { Barcode: barcodes[0] })).list,
        'after',
      ),
    ).toEqual(['否', '是']);
  });

  test('stopping, losing and restoring are kept with who and why', async () => {
    const barcode = await scales.register();
    const id = await cylinderId(barcode);
    await done('district', 'GasCylinder/CylinderList', 'regulatorStop', { id, statusReason: '凹陷' });
    expect(await scales.refusal(barcode)).toEqual(['notInUse']);
    expect(
      await refused('district', 'GasCylinder/CylinderList', 'regulatorStop', { id, statusReason: '再次' }),
    ).toMatch(/^409/);
    expect(await refused('district', 'GasCylinder/CylinderList', 'regulatorLose', { id })).toMatch(
      /^400 原因：不能为空/,
    );
    await done('city', 'GasCylinder/CylinderList', 'regulatorLose', { id, statusReason: '找不到' });
    expect(await city.row('station', 'GasCylinder/AbnormalCylinderList', { id })).toMatchObject({
      cylinderStatus: 10,
      statusUser: '市局监管员',
      statusReason: '找不到',
    });

    const lost = async () =>
      (await city.get('station', '/api/data/GasCylinder/LostSummary')).summary.filledSince;
    const before = await lost();
    await scales.fillings(filled(barcode, fromNow(-60)));
    expect(await lost()).toBe(before);
    await scales.fillings(filled(barcode, fromNow(1)));
    expect(await lost()).toBe(before + 1);

    await done('district', 'GasCylinder/AbnormalCylinderList', 'restore', {
      ids: [id],
      statusReason: '找回',
    });
    expect(await scales.refusal(barcode)).toEqual([]);
    const { list } = await city.get('city', '/api/samr/CylinderFilling/RegulatorOperateCylinder', {
      Barcode: barcode,
    });
    expect(list.map(({ operation, reason }) => [operation, reason])).toEqual([
      ['restore', '找回'],
      ['lose', '找不到'],
      ['stop', '凹陷'],
    ]);
  });

  test('an edit is a row of the history for each field, in words', async () => {
    const barcode = await scales.register();
    const json = { id: await cylinderId(barcode), selfWeight: 17, vendorId: 1 };
    await city.call('district', '/api/samr/Cylinder/CylinderUpdate', { method: 'PUT', json });
    expect(
      (await city.get('station', '/api/samr/CylinderChange/list', { Barcode: barcode })).list,
    ).toMatchObject([
      { fieldTitle: '空瓶重量', before: '16.5', after: '17', userName: '区局监管员' },
      {
        fieldTitle: '制造单位',
        before: '北京示例压力容器有限公司',
        after: expect.stringContaining('气瓶制造有限公司'),
      },
    ]);
  });

  test('the lists of due and overdue cylinders share out the late ones, and the window is a parameter', async () => {
    const month = (offset) => shiftMonth(monthOf(new Date()), offset);
    const barcodes = [];
    for (const age of [44, 45, 48, 49, 97]) barcodes.push(await scales.register({ 制造年月: month(-age) }));
    const on = async (page) =>
      (await city.get('station', `/api/data/GasCylinder/${page}`, { Barcode: 'T', CountPerPage: 500 })).list
        .map(({ barcode }) => barcodes.indexOf(barcode))
        .filter((index) => index >= 0)
        .sort();
    expect([
      await on('InspectionDue'),
      await on('OverdueUninspected'),
      await on('OverdueUnscrapped'),
    ]).toEqual([[1, 2], [3], [4]]);
    await city.post('admin', '/javaApi/newSamr/AddParameter', {
      divisionCode: '110105',
      name: 'inspectionWarningMonths',
      value: '4',
    });
    expect(await on('InspectionDue')).toEqual([0, 1, 2]);
  });

  test('a new valve replaces the last, and says whether the cylinder retains pressure', async () => {
    const cylinderBarcode = await scales.register({
      设备品种: '钢质无缝气瓶',
      充装介质: '氧气',
      气瓶型号: '40L氧气',
      '容积(L)': 40,
    });
    await done('station', 'Pressure/ValveList', 'add', {
      cylinderBarcode,
      valveNo: 'V2',
      isRetaining: true,
      fitDate: '2025-06-01',
    });
    await done('station', 'Pressure/ValveList', 'add', {
      cylinderBarcode,
      valveNo: 'V1',
      isRetaining: false,
      fitDate: '2024-04-01',
    });
    expect(
      (
        await city.get('station', '/api/samr/Cylinder/queryCylinderValveById', {
          Id: await cylinderId(cylinderBarcode),
        })
      ).list,
    ).toMatchObject([
      { valveNo: 'V1', state: 'replaced', replaceDate: '2025-06-01' },
      { valveNo: 'V2', state: 'fitted' },
    ]);
    expect((await city.get('station', '/api/data/Pressure/RetainingValveSummary')).summary).toMatchObject({
      total: 1,
      fitted: 1,
      fittedRate: 100,
    });
    expect(
      await scales.judge(filled(cylinderBarcode, at('09:00'), { fillingPressure: 15.5, groupCode: 'G1' })),
    ).toEqual(['overPressure', 'unlicensedMedium']);
    expect((await city.get('station', '/api/data/Pressure/OverPressureList')).list).toMatchObject([
      { workingPressure: 15, excessPressure: 0.5 },
    ]);
  });
});

describe('locks', () => {
  const LOCKS = 'GasCylinder/LockControl';
  const lockOf = async (deviceNumber) =>
    city.row('district', LOCKS, { deviceNumber }, { StationId: await stationId('S0001') });
  const unlock = async (deviceNumber) =>
    done('district', LOCKS, 'unlock', { id: (await lockOf(deviceNumber)).id, reason: '已整改' });

  test('a regulator locks a scale or the whole station, and the station cannot open it', async () => {
    const barcode = await scales.register();
    const ask = () => Promise.all(['01', '02'].map((balance) => scales.refusal(barcode, { balance })));
    const { id } = await lockOf('01');
    await done('district', LOCKS, 'lock', { id, reason: '秤不准' });
    expect(await ask()).toEqual([['locked'], []]);
    expect((await scales.call('lock?balance=01')).body).toEqual({ locked: true, reason: '秤不准' });
    expect(await scales.heartbeats({ deviceNumber: '01' })).toMatchObject([{ locked: true }]);
    expect(await refused('station', LOCKS, 'unlock', { id, reason: 'x' })).toMatch(/^403/);
    expect(await refused('district', LOCKS, 'unlock', { id })).toMatch(/^400 原因：不能为空/);
    expect(
      await refused('district', 'GasCylinder/ScaleDevices', 'delete', {
        id: (await city.sql('select device_id from device_lock where id = $1', id))[0].device_id,
      }),
    ).toMatch(/^409/);
    await unlock('01');
    await done('city', LOCKS, 'lock', { id: (await lockOf(null)).id, reason: '停业整顿' });
    expect(await ask()).toEqual([['locked'], ['locked']]);
    await scales.fillings([filled(barcode, fromNow(-5)), filled(barcode, fromNow(1))]);
    expect(
      (await city.get('district', '/api/data/Regulatory/LockLog', { Event: 'ignored' })).list,
    ).toMatchObject([{ cylinderBarcode: barcode, deviceNumber: '01' }]);
    await unlock(null);
    expect(await ask()).toEqual([[], []]);
    const { list } = await city.get('district', '/api/data/Regulatory/LockLog', {
      Event: 'locked',
      StationId: await stationId('S0001'),
    });
    expect(list).toMatchObject([
      { deviceNumber: null, reason: '停业整顿', userName: '市局监管员' },
      { deviceNumber: '01', reason: '秤不准' },
    ]);
  });

  test("rules warn, refuse or lock, and a station's own beats its region's", async () => {
    const overdue = await scales.register({ 制造年月: '2021-01' });
    const rule = (login, values) =>
      done(login, 'Regulatory/LockRules', 'add', { verdict: 'expired', ...values });
    const wide = await rule('city', { divisionCode: '110100', response: 'warn' });
    expect(await scales.permit(overdue)).toMatchObject({
      allowed: true,
      reasons: ['expired', 'noBeforeCheck'],
    });
    const own = await rule('district', { stationId: await stationId('S0001'), response: 'lock' });
    expect(await scales.refusal(overdue, { balance: '02' })).toEqual(['expired']);
    expect(await lockOf('02')).toMatchObject({ state: 'locked', verdicts: ['expired'] });
    expect(
      await refused('city', 'Regulatory/LockRules', 'add', { verdict: 'expired', response: 'refuse' }),
    ).toMatch(/^409/);
    expect(
      await refused('district', 'Regulatory/LockRules', 'add', {
        verdict: 'scrapped',
        divisionCode: '110100',
        response: 'warn',
      }),
    ).toMatch(/^403/);
    expect(await refused('district', 'Regulatory/LockRules', 'delete', { id: wide.id })).toMatch(/^404/);
    await unlock('02');
    for (const { id } of [wide, own]) await done('city', 'Regulatory/LockRules', 'delete', { id });
    expect([await scales.refusal(overdue, { balance: '02' }), (await lockOf('02')).state]).toEqual([
      ['expired'],
      'open',
    ]);
  });

  test('an uploaded breach locks the scale that made it, once', async () => {
    const { id } = await done('district', 'Regulatory/LockRules', 'add', {
      verdict: 'overWeight',
      response: 'lock',
    });
    const record = await stored({ endWeight: 33, balance: '03' });
    expect(await lockOf('03')).toMatchObject({ state: 'locked', verdicts: ['overWeight'] });
    await unlock('03');
    await scales.fillings(record);
    expect((await lockOf('03')).state).toBe('open');
    await done('district', 'Regulatory/LockRules', 'delete', { id });
  });
});

test("a union lets its members fill each other's cylinders, for as long as they are in it", async () => {
  const barcode = await scales.register({}, 'station2');
  const join = async (login, code) =>
    city.act(login, 'Regulatory/StationUnion', 'add', {
      unionName: '联盟',
      stationId: await stationId(code),
    });
  await join('city', 'S0002');
  expect((await join('district', 'S0001')).body.Message).toContain('须由上级监管单位添加');
  const { id } = (await join('city', 'S0001')).body;
  expect(await scales.refusal(barcode)).toEqual([]);
  await city.sql(`update union_member set join_time = join_time - interval '2 hours'`);
  expect(
    (
      await city.call('district', `/api/samr/UnitManage/DeleteFillingStationUnion?id=${id}`, {
        method: 'DELETE',
      })
    ).status,
  ).toBe(200);
  expect(await scales.refusal(barcode)).toEqual(['thirdParty']);
  expect([
    await scales.judge(filled(barcode, fromNow(-2000))),
    await scales.judge(filled(barcode, fromNow(-60))),
  ]).toEqual([['thirdParty'], []]);
});

test('a frequency limit holds from the next filling, and leaves the stored ones as they were judged', async () => {
  const [early, late] = [await scales.register(), await scales.register()];
  const twice = async (barcode) => [
    await scales.judge(filled(barcode, at('08:00'))),
    await scales.judge(filled(barcode, at('12:00'))),
  ];
  await twice(early);
  const { id } = await done('district', 'Regulatory/FillingFrequency', 'add', { timesADay: 1 });
  expect(await twice(late)).toEqual([[], ['tooFrequent']]);
  await scales.checks(checked(early, at('07:00')));
  expect(map(await scales.listed(early), 'verdicts')).toEqual([[], []]);
  await city.call('district', '/api/samr/UnitManage/DeleteFillingFrequency', {
    method: 'DELETE',
    json: { id },
  });
  expect(await twice(await scales.register())).toEqual([[], []]);
});

describe('explanations', () => {
  const [LIST, AUDIT] = ['GasCylinder/AbnormalFillingList', 'Regulatory/AbnormalFillingAudit'];

  test('go from the station to the regulator and back, each row offering only what is open', async () => {
    const { id, cylinderBarcode } = await stored({ endWeight: 33 });
    const offers = async (login, page) =>
      (await city.row(login, page, { id }, { Barcode: cylinderBarcode }))?.rowActions;
    expect([await offers('station', LIST), await offers('district', AUDIT)]).toEqual([
      ['explain'],
      undefined,
    ]);
    expect(await refused('district', AUDIT, 'accept', { id })).toMatch(/^409/);
    await done('station', LIST, 'explain', { id, explanation: '秤故障' });
    expect([await offers('station', LIST), await offers('district', AUDIT)]).toEqual([
      [],
      ['accept', 'reject'],
    ]);
    await done('district', AUDIT, 'reject', { id, auditOpinion: '请附检定证书' });
    await done('station', LIST, 'explain', { id, explanation: '已检定' });
    const statuses = map(
      await Promise.all(['district', 'city'].map((login) => city.act(login, AUDIT, 'accept', { id }))),
      'status',
    );
    expect(statuses.sort()).toEqual([200, 409]);
    expect(await city.get('station', '/api/samr/CylinderFilling/FillingDetail', { Id: id })).toMatchObject({
      state: 'accepted',
      explanation: '已检定',
      auditOpinion: null,
      verdicts: ['overWeight'],
    });
  });

  test("the owner's regulator sees another district's filling, but neither audits nor voids it", async () => {
    const { id, cylinderBarcode } = await stored({}, 'S0002');
    await done('station2', LIST, 'explain', { id, explanation: '误充' });
    expect(await scales.listed(cylinderBarcode, 'district')).toMatchObject([
      { verdicts: ['thirdParty'], rowActions: expect.not.arrayContaining(['void']) },
    ]);
    expect(await refused('district', AUDIT, 'accept', { id })).toMatch(/^403/);
    expect(await refused('district', FILLINGS, 'void', { id, voidReason: 'x' })).toMatch(
      /^403.*充装单位所在地/,
    );
    expect(await refused('station', FILLINGS, 'void', { id, voidReason: 'x' })).toMatch(/^404/);
  });
});

describe('voiding', () => {
  const totals = async () =>
    pick(
      (await city.get('station', '/api/samr/CylinderFilling/fillingsummary')).summary,
      'fillingCount',
      'overWeightCount',
      'fillingWeightSum',
    );

  test('moves the record to the history, corrects the totals, and lets no upload bring it back', async () => {
    const before = await totals();
    const record = await stored({ endWeight: 33 });
    const { id, fillingGuid, cylinderBarcode } = record;
    expect((await totals()).overWeightCount).toBe(before.overWeightCount + 1);
    expect(await refused('station', FILLINGS, 'void', { id, voidReason: '误传' })).toMatch(
      /^403.*只能由监管单位作废/,
    );
    await city.post('district', '/api/samr/CylinderFilling/DeleteRecordByFillingGuid', {
      fillingGuid,
      voidReason: '调试',
    });
    expect((await scales.fillings(record))[0].status).toBe('duplicate');
    expect([await totals(), await scales.listed(cylinderBarcode)]).toEqual([before, []]);
    expect(
      (
        await city.get(null, '/api/samr/CylinderFilling/FillingListByCylinderId', {
          Barcode: cylinderBarcode,
        })
      ).totalCount,
    ).toBe(0);
    expect(await city.row('station', 'GasCylinder/FillingHistory', { id })).toMatchObject({
      voidReason: '调试',
      voidUser: '区局监管员',
      verdicts: ['overWeight'],
    });
    expect(await refused('district', FILLINGS, 'void', { id, voidReason: '再次' })).toMatch(/^409/);
  });

  test('by a station takes its sound records, unless that would clear another', async () => {
    const { id, cylinderBarcode } = await stored();
    await scales.fillings([filled(cylinderBarcode, at('11:00')), filled(cylinderBarcode, at('13:00'))]);
    expect(await refused('station', FILLINGS, 'void', { id, voidReason: '误传' })).toMatch(/^403.*会消除/);
    await done('district', FILLINGS, 'void', { id, voidReason: '误传' });
    const rest = await scales.listed(cylinderBarcode);
    expect(map(rest, 'verdicts')).toEqual([[], []]);
    expect(
      (
        await city.post('station', '/api/samr/CylinderFilling/BatchDeleteRecord', {
          ids: [(await stored()).id, (await stored()).id],
          voidReason: '误传',
        })
      ).changed,
    ).toBe(2);
  });

  test('by a station leaves a filling whose verdict a later record has cleared', async () => {
    const barcode = await scales.register();
    await scales.fillings(filled(barcode, at('09:00')));
    await scales.checks(checked(barcode, at('08:00')));
    const [{ id, rowActions }] = (
      await city.get('station', '/api/samr/CylinderFilling/fillinglist', {
        Barcode: barcode,
        ClearedVerdict: 'noBeforeCheck',
      })
    ).list;
    expect(rowActions).not.toContain('void');
    expect(await refused('station', FILLINGS, 'void', { id, voidReason: 'x' })).toMatch(/^403/);
  });

  test("stops at the station's cut-off date, and a bulk then voids nothing", async () => {
    const [closed, open] = [
      await stored({ beginTime: at('2026-02-28T23:59') }),
      await stored({ beginTime: at('2026-03-01T00:00') }),
    ];
    await done('district', 'GasCylinder/FillingStationList', 'edit', {
      id: await stationId('S0001'),
      voidCutOff: '2026-02-28',
    });
    expect(await refused('admin', FILLINGS, 'void', { ids: [open.id, closed.id], voidReason: 'x' })).toMatch(
      /^409.*作废截止日期/,
    );
    await done('district', FILLINGS, 'void', { id: open.id, voidReason: 'x' });
  });
});

describe('without a connected scale', () => {
  const send = (entity, rows, params = {}) => {
    const body = new FormData();
    body.set('file', new Blob([csv(rows)]), 'records.csv');
    return city.call('station', withParams(`/api/import/${entity}`, params), { method: 'POST', body });
  };

  test('a spreadsheet is judged like an upload, once', async () => {
    const barcode = await scales.register();
    const row = (充装时间, 总重) => ({ 钢瓶编码: barcode, 充装时间, '皮重(kg)': 16.5, 总重 });
    const rows = [
      row('2026/4/2 8:00', 31),
      row('2026年4月2日 10:00', '31.5kg'),
      row('2026-04-02 14:00:00', 31),
      row('2026-04-02', 31),
      row('2099-04-02 08:00', 31),
      row('2026/4/2 8:00', 30),
    ];
    expect((await send('filling', rows, { dryRun: true })).body.accepted).toBe(3);
    expect(await scales.listed(barcode)).toEqual([]);
    const { body } = await send('filling', rows);
    expect([body.accepted, map(body.rejected, 'row')]).toEqual([3, [5, 6, 7]]);
    await send('fillingCheck', [
      { 气瓶条码: barcode, 检查环节: '充装前', 检查时间: '2026/4/2 7:55', 是否合格: '是' },
    ]);
    const listed = await scales.listed(barcode);
    expect(map(listed, 'verdicts')).toEqual([[], ['overWeight'], ['tooFrequent']]);
    await done('district', FILLINGS, 'void', { id: listed[1].id, voidReason: '录错' });
    expect((await send('filling', rows.slice(0, 3))).body).toMatchObject({
      accepted: 0,
      unchanged: 2,
      rejected: [{ row: 3, Message: expect.stringContaining('已经作废') }],
    });
  });

  test('a filling counts once whether its file or its upload comes first, and a typed row hides no other reading', async () => {
    const barcode = await scales.register();
    const row = (time) => ({ 气瓶条码: barcode, 开始时间: `2026-03-10 ${time}`, 充后重量: 31 });
    await scales.fillings(filled(barcode, at('07:00')));
    expect((await send('filling', ['07:00', '09:00', '11:00'].map(row))).body).toMatchObject({
      accepted: 2,
      unchanged: 1,
    });
    const results = await scales.fillings([
      filled(barcode, at('09:00')),
      filled(barcode, at('11:00'), { endWeight: 33 }),
    ]);
    expect(results).toMatchObject([
      { status: 'duplicate' },
      { status: 'stored', verdicts: expect.arrayContaining(['overWeight']) },
    ]);
    await done('district', FILLINGS, 'void', { id: (await scales.listed(barcode))[0].id, voidReason: 'x' });
    expect((await send('filling', [row('07:00')])).body.rejected).toMatchObject([
      { Message: expect.stringContaining('已经作废') },
    ]);
  });

  test('a date and times in columns of their own, spelt as people do, are read; the preview tells the verdicts', async () => {
    const barcode = await scales.register();
    const row = (充装日期, 开始时间, 结束时间, 总重 = 31) => ({
      充装日期,
      钢瓶编号: barcode,
      开始时间,
      结束时间,
      总重,
    });
    const rows = [
      row('2026年4月2日', '下午8:30', '20时35分'),
      row('2026/4/3', '12:05 AM', ''),
      row('', '2026-04-04T01:00:00Z', ''),
      row('', '9:00', ''),
      row('2026/4/5', '9:00', '', ''),
    ];
    const { body } = await send('filling', rows, { dryRun: true });
    expect(map(body.rows, 'beginTime')).toEqual(
      ['2026-04-02T20:30', '2026-04-03T00:05', '2026-04-04T09:00'].map(at),
    );
    expect(map(body.rejected, 'Message')).toEqual([
      expect.stringContaining('只有时刻'),
      expect.stringContaining('至少要有一项'),
    ]);
    expect([body.warnings[0].Message, body.ignored]).toEqual(['判定：未做充前检查', undefined]);
    await send('filling', rows.slice(0, 1));
    expect(await scales.listed(barcode)).toMatchObject([{ fillingWeight: 14.5, fillingSeconds: 300 }]);
  });

  test("a workbook's date cell and time cell are joined", async () => {
    const cells = [
      ['气瓶条码', '日期', '充装时间', '总重'],
      ['X', { t: 'n', v: 46114, z: 'yyyy-mm-dd' }, { t: 'n', v: 0.8125, z: 'h:mm' }, 31],
    ];
    const body = new FormData();
    body.set('file', new Blob([xlsx({ Sheet: cells })]), 'records.xlsx');
    expect(
      (await city.call('station', '/api/import/filling?dryRun=true', { method: 'POST', body })).body.rows,
    ).toMatchObject([{ beginTime: at('2026-04-02T19:30') }]);
  });

  test('a typed check that passes with a failed item is refused', async () => {
    const { body } = await send('fillingCheck', [
      { 气瓶条码: 'X', 检查环节: '充前', 检查时间: '2026/4/2 7:55', 是否合格: '是', 无泄漏: '否' },
    ]);
    expect(body.rejected).toMatchObject([{ field: 'passed' }]);
  });

  test('a check that is added by hand corrects the filling after it', async () => {
    const cylinderBarcode = await scales.register();
    await scales.fillings(filled(cylinderBarcode, fromNow(5)));
    await city.post('station', '/api/samr/CylinderFilling/AddBeforeAfterRecord', {
      cylinderBarcode,
      stage: 'before',
      passed: true,
    });
    expect(map(await scales.listed(cylinderBarcode), 'verdicts')).toEqual([[]]);
  });

  test("the desk's records carry the server's time, whatever is sent", async () => {
    const barcode = await scales.register();
    await city.post('station', '/api/desk/fillings', {
      records: [filled(barcode, at('09:00'), { BeginTime: at('09:00') })],
    });
    const [{ beginTime, source }] = await scales.listed(barcode);
    expect([source, beginTime > fromNow(-2)]).toEqual(['desk', true]);
  });

  test('a delivery is recorded once, and its customer is masked', async () => {
    const { id } = await stored();
    const delivery = {
      id,
      deliveryTime: at('12:00'),
      deliveryOperator: '送气员',
      deliveryUser: '王示民',
      deliveryAddress: '示例街道样板小区1号楼101室',
    };
    expect(await refused('station', FILLINGS, 'deliver', { ...delivery, deliveryTime: at('08:00') })).toMatch(
      /^400 配送时间：早于/,
    );
    await done('station', FILLINGS, 'deliver', delivery);
    expect(await city.row('district', 'GasCylinder/DeliveryList', { id })).toMatchObject({
      deliveryUser: '王****',
      deliveryAddress: '示例街道样板****',
    });
    expect(await refused('station', FILLINGS, 'deliver', delivery)).toMatch(/^409/);
  });
});

describe('pictures', () => {
  const PNG = Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
    'base64',
  );
  const send = (content, login = 'station') => {
    const body = new FormData();
    body.set('file', new Blob([content]), 'signature.png');
    return city.call(login, '/api/forms/GasCylinder/Operators/add', { method: 'POST', body });
  };

  test("a signature is served under its row's scope", async () => {
    const { id } = await done('station', 'GasCylinder/Operators', 'add', {
      name: '张示民',
      signature: (await send(PNG)).body.key,
    });
    const fetchAs = (login) => city.call(login, `/api/samr/UnitManage/QueryOperator?FileRow=${id}`);
    expect([(await fetchAs('district')).body, (await fetchAs('station2')).status]).toEqual([PNG, 404]);
  });

  test('anything but a picture, one too large and a key that was never given are refused', async () => {
    const replies = [
      await send('<svg xmlns="http://www.w3.org/2000/svg"/>'),
      await send(Buffer.concat([PNG, Buffer.alloc(10 * 2 ** 20)])),
      await send(PNG, 'inspector'),
    ];
    expect(map(replies, 'status')).toEqual([400, 413, 403]);
    for (const signature of [`${'0'.repeat(64)}.png`, '../database'])
      expect(await refused('station', 'GasCylinder/Operators', 'add', { name: 'x', signature })).toMatch(
        /^400 签名/,
      );
  });
});
