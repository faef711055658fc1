/** From a station's application to an approved cylinder, and back. */
import { differenceBy, map, range } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { cellsOf } from '../../../engine/testing/export-checks.ts';
import { LIST, PUBLIC_LIST, useCity } from '../../support/city.ts';
import { csv, line } from '../../support/ledger.ts';
import { day, month, useOffice } from '../../support/workflows.ts';
import { filled, fromNow, useScales } from '../../support/filling-records.ts';

const city = useCity();
const scales = useScales(city);
const office = useOffice(city);
const { done, refused, set, archive } = office;
const [APPLY, APPROVAL] = ['Register/CylinderApply', 'Register/CylinderApproval'];
const stateOf = async (cylinder) => (await archive(cylinder)).approvalStatus;

async function pending(count = 1, ...how) {
  await set({ auditRegistration: true });
  return office.cylinders(count, ...how);
}

describe('an application', () => {
  test('is in no list, total, permit or public answer until it is approved', async () => {
    const totals = async () => [
      (await city.get('station', LIST)).totalCount,
      (await city.get('station', '/api/samr/Cylinder/countByStation')).summary.total,
    ];
    const before = await totals();
    const [cylinder] = await pending();
    const { id, barcode } = cylinder;
    const found = async () => [
      await scales.refusal(barcode),
      (await city.get(null, PUBLIC_LIST, { Barcode: barcode })).totalCount,
      (await city.call(null, `/q/${barcode}`)).status,
    ];
    expect([await totals(), await found()]).toEqual([before, [['noArchive'], 0, 404]]);
    expect(
      await refused('station', 'Register/StopApply', 'stop', { cylinderBarcode: barcode, reason: 'x' }),
    ).toMatch(/^400.*没有档案/);

    await city.post('district', '/api/samr/Apply/Audit', { id, auditResult: 1 });
    expect([await totals(), await found()]).toEqual([before.map((count) => count + 1), [[], 1, 200]]);
    expect(await archive(cylinder)).toMatchObject({
      approvalStatus: 3,
      auditPersonName: '区局监管员',
      auditRegulatorName: '朝阳区市场监督管理局',
    });
  });

  test('is withdrawn, edited, rejected with a reason, and resubmitted', async () => {
    const [cylinder] = await pending();
    const { id } = cylinder;
    expect(await refused('station', APPLY, 'edit', { id, selfWeight: 17 })).toMatch(/^409/);
    await done('station', APPLY, 'withdraw', { id });
    expect(await refused('district', APPROVAL, 'approve', { id })).toMatch(/^409/);
    await done('station', APPLY, 'edit', { id, barcode: 'RETYPED', selfWeight: 17 });
    await done('station', APPLY, 'resubmit', { id });
    expect(await refused('district', APPROVAL, 'reject', { id })).toMatch(/^400.*不能为空/);
    await done('district', APPROVAL, 'reject', { id, auditNotice: '缺合格证' });
    expect(await city.row('station', APPROVAL, { id })).toMatchObject({
      barcode: 'RETYPED',
      approvalStatus: 2,
      auditNotice: '缺合格证',
      rowActions: ['withdraw', 'resubmit'],
    });

    await set({ auditRegistration: false });
    await done('station', APPLY, 'resubmit', { id });
    expect(await archive(cylinder)).toMatchObject({ approvalStatus: 1, holds: ['reviewed'] });
  });

  test('that is discarded gives up its barcode and its serial number', async () => {
    const [{ id, barcode }] = await pending();
    await done('station', APPLY, 'withdraw', { id });
    await done('station', APPLY, 'discard', { id });
    expect(
      (await city.upload('station2', csv([line(barcode, { 制造年月: month(-12) })]))).body.accepted,
    ).toBe(1);
  });

  test('is decided by its own regulator, and never by whoever made it', async () => {
    const [[ours], [theirs], [managers]] = [
      await pending(),
      await pending(1, {}, 'station2'),
      await pending(1, {}, 'admin', { stationId: 1 }),
    ];
    expect(await refused('station', APPROVAL, 'approve', { id: ours.id })).toMatch(/^403/);
    expect(await refused('district', APPROVAL, 'withdraw', { id: ours.id })).toMatch(/^403/);
    expect(await refused('district', APPROVAL, 'approve', { id: theirs.id })).toMatch(/^404/);
    expect(await refused('admin', APPROVAL, 'approve', { id: managers.id })).toMatch(/^403.*其他人/);
    expect((await city.row('admin', APPROVAL, { id: managers.id })).rowActions).toEqual(['withdraw']);
    expect(
      (await city.call('district', '/api/samr/Apply/Audit', { json: { id: ours.id } })).body.Message,
    ).toContain('auditResult');
  });

  test('that two decide at once is decided once', async () => {
    const [cylinder] = await pending();
    const replies = await Promise.all([
      city.act('district', APPROVAL, 'approve', { id: cylinder.id }),
      city.act('city', APPROVAL, 'reject', { id: cylinder.id, auditNotice: 'x' }),
    ]);
    expect(map(replies, 'status').sort()).toEqual([200, 409]);
    expect(await stateOf(cylinder)).toBe(replies[0].status === 200 ? 3 : 2);
    expect(
      await city.sql(`select from qiping.audit_log where entity = 'cylinder' and row_id = $1`, cylinder.id),
    ).toHaveLength(1);
  });

  test("takes in the fillings of its barcode once approved, and is then the cylinder's first entry", async () => {
    const [{ id, barcode }] = await pending();
    expect(await scales.judge(filled(barcode, fromNow(-300)))).toEqual(['noArchive']);
    await done('district', APPROVAL, 'approve', { id });
    expect(await scales.judge(filled(barcode, fromNow(-100)))).toEqual([]);
    expect(
      (await city.get('station', '/api/samr/CylinderFilling/FillingListByCylinderId', { Id: id })).totalCount,
    ).toBe(2);
  });
});

describe('in bulk', () => {
  test('each row has its own result, and the others go through', async () => {
    const [[first, decided, last], [theirs]] = [await pending(3), await pending(1, {}, 'station2')];
    await done('district', APPROVAL, 'approve', { id: decided.id });
    const { changed, results } = await done('district', APPROVAL, 'approve', {
      ids: map([first, decided, theirs, last], 'id'),
    });
    expect([changed, results.map(({ status, code }) => code ?? status)]).toEqual([
      2,
      ['done', 'conflict', 'notFound', 'done'],
    ]);
    expect(results[1].Message).toContain(decided.barcode);
    expect(await refused('district', APPROVAL, 'reject', { ids: [theirs.id] })).toMatch(/^400/);
    expect(await refused('district', APPROVAL, 'approve', { ids: range(1, 10_002) })).toMatch(/^400.*10000/);
  });

  test('a barcode that names no row has a result of its own', async () => {
    const [{ id, barcode }] = await pending();
    expect(
      (
        await city.post('district', '/api/samr/Apply/Audit', {
          barcode: ['constructor', barcode],
          auditResult: 1,
        })
      ).results,
    ).toMatchObject([
      { name: 'constructor', code: 'notFound' },
      { id, name: barcode, status: 'done' },
    ]);
  });

  test('progress comes before the reply, and every row is logged', async () => {
    const ids = map(await pending(1100), 'id');
    const response = await fetch(`${city.origin}/api/samr/Apply/Audit?auditResult=1&progress=true`, {
      method: 'POST',
      headers: { authorization: `Bearer ${await city.token('city')}`, 'content-type': 'application/json' },
      body: JSON.stringify({ ids }),
    });
    const lines = (await response.text())
      .trim()
      .split('\n')
      .map((text) => JSON.parse(text));
    expect(lines.map(({ progress, reply }) => progress?.done ?? reply.changed)).toEqual([0, 500, 1000, 1100]);
    expect(
      await city.sql(
        `select from qiping.audit_log where entity = 'cylinder' and row_id = any ($1::bigint[])`,
        ids,
      ),
    ).toHaveLength(1100);
  });

  test('an action that changes all its rows or none still does, unless the call asks for each', async () => {
    const ids = map(await office.cylinders(2), 'id');
    const stop = (json, query = '') =>
      city.call('district', `/api/samr/CylinderFilling/RegulatorStopCylinder${query}`, {
        json: { ...json, statusReason: 'x' },
      });
    await stop({ id: ids[0] });
    expect((await stop({ ids })).status).toBe(409);
    expect(map((await stop({ ids }, '?Each=true')).body.results, 'status')).toEqual(['refused', 'done']);
  });
});

describe('the automatic audit', () => {
  test('approves every valid row by default, and holds by the rules that are on', async () => {
    const odd = [{ 制造年月: '2019-01' }, { 制造单位: '无名气瓶厂' }, { 气瓶型号: 'X1', '容积(L)': 33 }];
    const enter = async () => {
      const rows = [];
      const [{ known }] = await city.sql('select vendor_name as known from vendor where id = 1');
      for (const cells of [{}, ...odd]) rows.push(await office.cylinder({ 制造单位: known, ...cells }));
      return rows;
    };
    const verdicts = (rows) =>
      Promise.all(rows.map(async (row) => (await archive(row)).holds ?? stateOf(row)));
    expect(await verdicts(await enter())).toEqual([3, 3, 3, 3]);
    await set({ holdOverdue: true, holdUnknownVendor: true, holdNoLimit: true });
    const rows = await enter();
    expect(await verdicts(rows)).toEqual([3, ['overdue'], ['unknownVendor'], ['noLimit']]);

    await set({ holdOverdue: false });
    await city.post('district', '/api/samr/Cylinder/autoaudit/batch', { ids: map(rows.slice(1), 'id') });
    expect(await verdicts(rows)).toEqual([3, 3, ['unknownVendor'], ['noLimit']]);
  });

  test("does not hold a regulator's own entry, and a district cannot loosen its city's settings", async () => {
    await set({ auditRegistration: true });
    expect(await stateOf(await office.cylinder({}, 'district', { stationId: 1 }))).toBe(3);
    const { id } = await city.row('district', 'Setting/ReviewSetting', { name: 'auditRegistration' });
    expect(await refused('district', 'Setting/ReviewSetting', 'edit', { id, value: 'false' })).toMatch(
      /^400.*宽松/,
    );
    const password = await city.row('admin', 'Setting/Parameter', { name: 'passwordDays' });
    expect(await refused('city', 'Setting/ReviewSetting', 'edit', { id: password.id, value: '1' })).toMatch(
      /^404/,
    );
  });
});

test('a rollback ends the permit, and the station cannot undo it by resubmitting', async () => {
  const cylinder = await office.cylinder();
  const { id, barcode } = cylinder;
  await city.post('district', '/api/samr/Cylinder/CancleAudit', { id, auditNotice: '钢印不符' });
  await done('station', APPLY, 'withdraw', { id });
  expect(await refused('station', APPLY, 'edit', { id, barcode: 'OTHER' })).toMatch(/^400.*不能再修改/);
  expect(await refused('station', APPLY, 'edit', { id, serialNumber: 'OTHER' })).toMatch(/^400.*监管单位/);
  expect([
    await refused('station', APPLY, 'discard', { id }),
    await refused('district', APPLY, 'discard', { id }),
  ]).toEqual([expect.stringMatching(/^403/), expect.stringMatching(/^409/)]);
  await done('station', APPLY, 'resubmit', { id });
  expect([await stateOf(cylinder), await scales.refusal(barcode)]).toEqual([1, ['noArchive']]);
  expect([
    await scales.judge(filled(barcode, fromNow(-60))),
    await scales.judge(filled(barcode, fromNow(5))),
  ]).toEqual([[], ['noArchive']]);
});

test("a spot check draws from the caller's own cylinders, and follows a finding to its remedy", async () => {
  const SPOT = 'Register/SpotCheck';
  const open = async () =>
    (
      await city.get('station', '/api/samr/AuditApprovedCylinderSpotCheck/list', {
        State: 0,
        CountPerPage: 500,
      })
    ).list;
  const before = await open();
  await done('district', SPOT, 'draw', { stationId: 1, sampleSize: 5 });
  const drawn = differenceBy(await open(), before, 'cylinderBarcode');
  expect(drawn).toHaveLength(5);
  expect(await refused('district', SPOT, 'draw', { divisionCode: '110108' })).toMatch(/^40[34]/);
  expect(await refused('district', SPOT, 'draw', { since: day(1) })).toMatch(/^409/);
  const { id } = drawn[0];
  await done('district', SPOT, 'fail', { id, finding: '缺照片' });
  await done('station', SPOT, 'rectify', { id, remedy: '已补' });
  expect(await city.row('city', SPOT, { id })).toMatchObject({ state: 3, auditResult: -1, remedy: '已补' });

  const waiting = await office.waiting('district', SPOT);
  await done('district', SPOT, 'accept', { id });
  expect(await office.waiting('district', SPOT)).toBe(waiting - 1);
  await done('district', SPOT, 'reopen', { id, stepReason: '查错了瓶' });
  await done('district', SPOT, 'pass', { id });
  const { detail } = (await city.get('station', `/api/pages/${SPOT}`)).rowActions.find(
    ({ name }) => name === 'view',
  );
  const steps = JSON.stringify(await city.get('station', detail.tabs[1].rows.url, { Id: id }));
  for (const text of ['缺照片', '已补', '查错了瓶']) expect(steps).toContain(text);
});

test('a repeat rule changes what counts as one cylinder, in its own division', async () => {
  const twin = (barcode, login) =>
    city.upload(login, csv([line(barcode, { 产品编号: 'SAME', 制造年月: `2023-0${barcode[1]}` })]));
  await twin('R1', 'station');
  expect(await refused('district', 'Register/RepeatRule', 'add', { keyFields: '23' })).toMatch(/^400.*编号/);
  const { id } = await done('district', 'Register/RepeatRule', 'add', { keyFields: '12' });
  expect([(await twin('R2', 'station')).body.accepted, (await twin('R3', 'station2')).body.accepted]).toEqual(
    [0, 1],
  );
  await city.post('district', '/api/samr/Cylinder/DelCylinderRepeatRule', { id });
  expect((await twin('R2', 'station')).body.accepted).toBe(1);
});

test('an import is recorded with its refused rows, for its own station and regulator alone', async () => {
  const file = csv([line('B1'), line('B2', { 制造年月: '不详' })]);
  await city.upload('station', file, { dryRun: true }, 'trial.csv');
  await city.upload('station', file, {}, '台账.csv');
  const [batch] = (await city.get('district', '/api/data/Register/ImportBatches')).list;
  expect(batch).toMatchObject({ fileName: '台账.csv', accepted: 1, rejected: 1, userName: '一号站档案员' });
  const download = (login) => city.call(login, `/api/data/Register/ImportBatches?FileRow=${batch.id}`);
  expect(cellsOf((await download('station')).body)[1]).toEqual(
    expect.arrayContaining(['B2', expect.stringContaining('不详')]),
  );
  expect([
    (await download('station2')).status,
    await city.row('admin', 'Register/ImportBatches', { fileName: 'trial.csv' }),
  ]).toEqual([404, undefined]);
});

test('what waits for each role is counted, and listed by the same rule', async () => {
  const counts = async () => [
    await office.waiting('district', APPROVAL),
    await office.waiting('station', APPLY),
    await office.waiting('station', APPROVAL),
  ];
  const [regulators, stations] = await counts();
  const [first] = await pending(3);
  await done('district', APPROVAL, 'reject', { id: first.id, auditNotice: 'x' });
  expect(await counts()).toEqual([regulators + 2, stations + 1, 0]);
  expect((await city.get('district', '/api/samr/Apply/AuditList', { Waiting: true })).totalCount).toBe(
    regulators + 2,
  );
});
