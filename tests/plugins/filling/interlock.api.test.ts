/** What keeps an unsafe cylinder from being filled, and what a station cannot do to clear itself. */
import { map } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { useCity } from '../../support/city.ts';
import { csv } from '../../support/ledger.ts';
import { day, useOffice } from '../../support/workflows.ts';
import { at, checked, filled, fromNow, useScales } from '../../support/filling-records.ts';

const city = useCity();
const scales = useScales(city);
const office = useOffice(city);
const { done, refused } = office;
const [FILLINGS, CHECKS, STATIONS] = ['FillingList', 'BeforeAfterList', 'FillingStationList'].map(
  (name) => `GasCylinder/${name}`,
);
const OXYGEN = {
  设备品种: '钢质无缝气瓶',
  充装介质: '氧气',
  气瓶型号: 'X50',
  '容积(L)': 50,
  '空瓶重量(kg)': 55,
};

const verdictsOf = async (barcode) => map(await scales.listed(barcode), 'verdicts');
const failed = (barcode, time, more = {}) => checked(barcode, time, { passed: false, ...more });
const idOfFilling = ({ fillingGuid }) => city.idOf('filling', 'filling_guid', fillingGuid);
const idOfCheck = ({ guid }) => city.idOf('filling_check', 'guid', guid);

async function retag(cylinderBarcode, newBarcode) {
  const { id } = await done('station', 'Register/UpdateApply', 'retag', {
    cylinderBarcode,
    newBarcode,
    reason: '破损',
  });
  await done('district', 'Register/UpdateApply', 'approve', { id });
}

describe('a failed check', () => {
  test('refuses the permit at any station, under a new tag too, until a later check passes', async () => {
    const barcode = await scales.register();
    await scales.checks(failed(barcode, at('09:00'), { stage: 'after' }), 'S0002');
    await scales.checks(checked(barcode, at('08:00')));
    expect(await scales.permit(barcode)).toMatchObject({ allowed: false, failedCheckTime: at('09:00') });
    await retag(barcode, 'RETAGGED');
    expect(await scales.refusal('retagged')).toEqual(['failedCheck']);
    await scales.checks(checked('RETAGGED', fromNow(0)));
    expect(await scales.permit('RETAGGED')).toMatchObject({
      allowed: true,
      reasons: [],
      failedCheckTime: null,
    });
  });

  test('is not hidden by an earlier pass from a clock that runs fast', async () => {
    const barcode = await scales.register();
    const pass = checked(barcode, fromNow(5));
    await scales.checks(pass);
    await city.sql(
      `update filling_check set insert_time = insert_time - interval '3 minutes' where guid = $1`,
      pass.guid,
    );
    await scales.checks(failed(barcode, fromNow(-1), { stage: 'after' }));
    expect(await scales.refusal(barcode)).toEqual(['failedCheck']);
    await scales.checks(checked(barcode, fromNow(0)));
    expect(await scales.refusal(barcode)).toEqual([]);
  });

  test('is lifted by a white-list entry only if it was known at the approval', async () => {
    const cylinderBarcode = await scales.register();
    const known = failed(cylinderBarcode, fromNow(-120));
    await scales.checks(known);
    const form = { cylinderBarcode, verdict: 'failedCheck', expiry: day(9), reason: '标志褪色' };
    const { id } = await done('station', 'Register/WhiteList', 'add', form);
    await done('district', 'Register/WhiteList', 'approve', { id });
    await city.sql(`update exemption set audit_time = audit_time - interval '1 hour' where id = $1`, id);
    await city.sql('update filling_check set insert_time = time where guid = $1', known.guid);
    expect(await scales.refusal(cylinderBarcode)).toEqual([]);
    await scales.checks(failed(cylinderBarcode, fromNow(-1)));
    expect(await scales.refusal(cylinderBarcode)).toEqual(['failedCheck']);
  });

  test('is cleared by an inspection made since, which clears no earlier filling, and not by a voided one', async () => {
    const { barcode } = await office.cylinder();
    const inspect = (inspectionDay) =>
      done('inspector', 'Register/InspectionManage', 'add', {
        cylinderBarcode: barcode,
        reportCode: inspectionDay,
        inspectionDay,
        result: 1,
      });
    await scales.checks(failed(barcode, fromNow(-2 * 1440)));
    await inspect(day(-3));
    expect(await scales.refusal(barcode)).toEqual(['failedCheck']);
    const { id } = await inspect(day());
    expect(await scales.refusal(barcode)).toEqual([]);
    await scales.fillings([filled(barcode, fromNow(-60)), filled(barcode, fromNow(1))]);
    expect(await verdictsOf(barcode)).toEqual([['noBeforeCheck', 'failedCheck'], ['noBeforeCheck']]);
    expect(String((await city.call(null, `/q/${barcode}`)).body)).not.toContain('检查不合格');
    await done('inspector', 'Register/InspectionManage', 'void', { id, reason: '录错' });
    expect(await scales.refusal(barcode)).toContain('failedCheck');
  });

  test('that arrives late marks every filling up to the next check, however long after', async () => {
    const barcode = await scales.register();
    const marked = async () =>
      (await verdictsOf(barcode)).map((verdicts) => verdicts.includes('failedCheck'));
    await scales.fillings(
      ['03-10', '04-10', '05-10'].map((date) => filled(barcode, at(`2026-${date}T09:00`))),
    );
    await scales.checks(failed(barcode, at('09:00'), { stage: 'after' }));
    expect(await marked()).toEqual([false, true, true]);
    await scales.checks(checked(barcode, at('2026-04-20T09:00')), 'S0002');
    expect(await marked()).toEqual([false, true, false]);
  });

  test('is voided by a regulator alone, is then still found, and does not come back by itself', async () => {
    const barcode = await scales.register();
    const [pass, failure] = [checked(barcode, at('08:00')), failed(barcode, at('08:30'))];
    await scales.checks([pass, failure]);
    await scales.fillings(filled(barcode, at('09:00')));
    const id = await idOfCheck(failure);
    expect(await refused('station', CHECKS, 'void', { id, voidReason: '误点' })).toMatch(/^403.*监管单位/);
    await done('district', CHECKS, 'void', { id, voidReason: '误点' });
    await scales.checks(failure);
    const file = csv([{ 气瓶条码: barcode, 检查环节: '充前', 检查时间: '2026/3/10 8:30', 是否合格: '否' }]);
    expect(
      (await office.send('station', '/api/import/fillingCheck', file, 'a.csv')).body.rejected,
    ).toMatchObject([{ Message: expect.stringContaining('已经作废') }]);
    expect([await verdictsOf(barcode), await scales.refusal(barcode)]).toEqual([[[]], []]);
    expect(await city.row('station', 'GasCylinder/CheckHistory', { id })).toMatchObject({
      voidReason: '误点',
      voidUser: '区局监管员',
    });
    await done('station', CHECKS, 'void', { id: await idOfCheck(pass), voidReason: '扫错' });
    await done('district', 'GasCylinder/CheckHistory', 'restore', { id, restoreReason: '属实' });
    expect(await verdictsOf(barcode)).toEqual([['noBeforeCheck', 'failedCheck']]);
  });

  test('does not lock the station when the desk scans the cylinder to check it again', async () => {
    const barcode = await scales.register();
    const { id } = await done('city', 'Regulatory/LockRules', 'add', {
      verdict: 'failedCheck',
      response: 'lock',
      divisionCode: '110105',
    });
    const reasons = async () => (await city.get('station', '/api/desk/permit', { barcode })).reasons;
    await city.post('station', '/api/desk/checks', { records: [failed(barcode)] });
    expect(await reasons()).toEqual(['failedCheck']);
    await city.post('station', '/api/desk/checks', { records: [checked(barcode)] });
    expect(await reasons()).toEqual([]);
    await city.sql('delete from lock_rule where id = $1', id);
  });
});

describe("a licence's media", () => {
  const license = async (medium) =>
    city.act('city', STATIONS, 'edit', { id: await city.idOf('station', 'station_code', 'S0002'), medium });
  const listed = async () => (await city.row('city', STATIONS, { stationCode: 'S0002' })).medium;

  test('are stored under their own names, and a misspelt one is refused', async () => {
    await license('lpg, O2；液化气');
    expect(await listed()).toBe('液化石油气、氧气');
    expect((await license(['氮气', '天然气'])).body.warnings).toMatchObject([
      { Message: expect.stringContaining('压缩天然气、液化天然气') },
    ]);
    expect(await license('液化石由气')).toMatchObject({
      status: 400,
      body: { Message: expect.stringContaining('液化石由气') },
    });
    expect(await listed()).toBe('氮气、天然气');
    await license([]);
    expect(await listed()).toBeNull();
  });

  test('refuse any other, as they were when the filling began', async () => {
    const barcode = await scales.register({}, 'station2');
    await city.sql('delete from station_past');
    await license('氧气');
    expect(await scales.refusal(barcode, {}, 'S0002')).toEqual(['unlicensedMedium']);
    await license('氧气、液化石油气');
    expect([
      await scales.judge(filled(barcode, fromNow(-60)), 'S0002'),
      await scales.judge(filled(barcode, fromNow(1), { mediumName: 'LPG' }), 'S0002'),
      await scales.judge(filled('NOBODY', fromNow(1), { mediumName: '氮气' }), 'S0002'),
    ]).toEqual([['unlicensedMedium'], [], ['noArchive', 'unlicensedMedium']]);
  });

  test('still cover a medium that is renamed', async () => {
    const barcode = await scales.register({}, 'station2');
    const rename = (name) => city.sql('update medium set medium_name = $1 where id = 1', name);
    await rename('商品丙丁烷');
    expect(await scales.refusal(barcode, {}, 'S0002')).toEqual([]);
    await rename('液化石油气');
  });
});

test('a cylinder that is filled by pressure gets no permit without a working pressure', async () => {
  const barcode = await scales.register(OXYGEN);
  expect(await scales.refusal(barcode)).toContain('noLimit');
  expect(
    await scales.judge({
      fillingGuid: 'O2',
      cylinderBarcode: barcode,
      beginTime: at('09:00'),
      fillingPressure: 30,
    }),
  ).toContain('noLimit');
});

test('a cylinder stays blacklisted while an entry under any of its tags stands', async () => {
  const barcode = await scales.register();
  const add = (cylinderBarcode) =>
    done('district', 'GasCylinder/Blacklist', 'add', { cylinderBarcode, reason: '焊缝' });
  await add(barcode);
  await retag(barcode, 'LISTED');
  await done('district', 'GasCylinder/Blacklist', 'cancel', {
    id: (await add('LISTED')).id,
    cancelReason: '重复',
  });
  expect(await scales.refusal('LISTED')).toEqual(['blacklisted']);
});

describe("the day's count", () => {
  const voidOwn = async (record) =>
    done('station', FILLINGS, 'void', { id: await idOfFilling(record), voidReason: '误传' });

  test('keeps what the station voided itself, but not a record that it entered again', async () => {
    const barcode = await scales.register();
    const [first, second] = [filled(barcode, at('08:00')), filled(barcode, at('10:00'))];
    await scales.judge(first);
    await scales.fillings(second);
    await voidOwn(first);
    await voidOwn(second);
    await scales.fillings([filled(barcode, at('10:00'), { endWeight: 31.2 }), filled(barcode, at('12:00'))]);
    expect(await scales.listed(barcode)).toMatchObject([
      { verdicts: [], isTopUp: false },
      { verdicts: ['tooFrequent'] },
    ]);
  });

  test('keeps the fillings under a former tag, in whatever order they arrive', async () => {
    const barcode = await scales.register();
    await retag(barcode, 'COUNTED');
    await scales.judge(filled('COUNTED', at('12:00')));
    await scales.fillings([filled(barcode, at('08:00')), filled(barcode, at('10:00'))]);
    expect(await verdictsOf('COUNTED')).toEqual([['tooFrequent']]);
    const [{ verdicts }] = await scales.fillings([
      filled('COUNTED', at('2026-03-20T12:00')),
      ...['08', '10'].map((hour) => filled(barcode, at(`2026-03-20T${hour}:00`))),
    ]);
    expect(verdicts).toContain('tooFrequent');
  });
});

test('an end weight below the tare is refused where it is typed, and marked where a scale sends it', async () => {
  const barcode = await scales.register();
  const row = (hour, 充后重量, 充装量 = '') => ({
    气瓶条码: barcode,
    开始时间: `2026-03-10 ${hour}:00`,
    充后重量,
    充装量,
  });
  const { body } = await office.send(
    'station',
    '/api/import/filling',
    csv([row(10, 14.5), row(11, 14.5, 20)]),
    'a.csv',
  );
  expect(body).toMatchObject({ accepted: 1, rejected: [{ row: 2, field: 'endWeight' }] });
  expect(
    (
      await city.post('station', '/api/desk/fillings', {
        records: [filled(barcode, null, { endWeight: 15 })],
      })
    ).results,
  ).toMatchObject([{ status: 'refused', Message: expect.stringContaining('皮重') }]);
  await scales.judge(filled(barcode, at('09:00'), { endWeight: 15 }));
  expect(await verdictsOf(barcode)).toEqual([['badReading'], ['overWeight', 'badReading']]);
});

test('a guid that comes again with other content is told from a retry', async () => {
  const barcode = await scales.register();
  const [filling, check] = [
    filled(barcode, at('09:00'), { fillingWeight: 0 }),
    checked(barcode, at('08:00'), { valve: false }),
  ];
  await scales.checks(check);
  await scales.fillings(filling);
  const again = [
    ...(await scales.fillings([filling, { ...filling, endWeight: 31.2 }])),
    ...(await scales.checks([check, { ...check, valve: true }])),
  ];
  expect(again.map(({ status, changed }) => [status, changed])).toEqual([
    ['duplicate', undefined],
    ['duplicate', ['endWeight']],
    ['duplicate', undefined],
    ['duplicate', ['passed', 'valve']],
  ]);
  const typed = filled(barcode);
  const results = [];
  for (const endWeight of [31, 31, 31.2])
    results.push(
      ...(await city.post('station', '/api/desk/fillings', { records: [{ ...typed, endWeight }] })).results,
    );
  expect(results).toMatchObject([
    { status: 'stored' },
    { status: 'duplicate' },
    { status: 'refused', changed: ['endWeight'], Message: expect.stringContaining('充后重量：31') },
  ]);
});

test('every round of an explanation stays, a rejection waits for the station, and each decision can be undone', async () => {
  const [LIST, AUDIT] = ['GasCylinder/AbnormalFillingList', 'Regulatory/AbnormalFillingAudit'];
  const record = filled(await scales.register(), at('09:00'), { endWeight: 33 });
  await scales.judge(record);
  const [id, waiting] = [await idOfFilling(record), await office.waiting('station', LIST)];
  await done('station', LIST, 'explain', { id, explanation: '秤故障' });
  await done('district', AUDIT, 'reject', { id, auditOpinion: '请附证明' });
  expect(await office.waiting('station', LIST)).toBe(waiting + 1);
  await done('station', LIST, 'explain', { id, explanation: '已检定' });
  expect(await office.waiting('station', LIST)).toBe(waiting);
  await done('district', AUDIT, 'accept', { id });
  await done('district', AUDIT, 'reopen', { id, auditOpinion: '点错了' });
  await done('district', FILLINGS, 'void', { id, voidReason: '调试' });
  expect(
    await refused('station', 'GasCylinder/FillingHistory', 'restore', { id, restoreReason: 'x' }),
  ).toMatch(/^403/);
  await done('district', 'GasCylinder/FillingHistory', 'restore', { id, restoreReason: '作废错了' });
  expect(await verdictsOf(record.cylinderBarcode)).toEqual([['overWeight']]);
  const steps = (login) => city.call(login, `/api/detail/filling/steps?Id=${id}`);
  expect((await steps('station')).body.list.map(({ step, text }) => [step, text])).toEqual([
    ['explain', '秤故障'],
    ['reject', '请附证明'],
    ['explain', '已检定'],
    ['accept', null],
    ['reopen', '点错了'],
    ['void', '调试'],
    ['restore', '作废错了'],
  ]);
  expect((await steps('station2')).status).toBe(404);
});

test("a cylinder with no tare still cannot weigh less than its spec's lightest", async () => {
  const barcode = await scales.register({ '空瓶重量(kg)': '' });
  const only = (endWeight) => ({
    endWeight,
    selfWeight: 0,
    beginWeight: 0,
    fillingWeight: 0,
    presetWeight: 0,
  });
  expect(await scales.judge(filled(barcode, at('09:00'), only(3.1)))).toEqual(['badReading']);
  expect(await scales.judge(filled(barcode, at('12:00'), only(31)))).toEqual([]);
});
