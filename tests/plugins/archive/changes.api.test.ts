/** What happens to an approved cylinder: changes, transfers, exemptions, and what its label then tells. */

import { gzipSync } from 'node:zlib';
import { countBy, find, map, noop } from 'lodash-es';
import { describe, expect, test, vi } from 'vitest';
import { withParams } from '../../../engine/schema/url.ts';
import { useCity } from '../../support/city.ts';
import { csv, line } from '../../support/ledger.ts';
import { day, month, PDF, useOffice } from '../../support/workflows.ts';
import { checked, filled, fromNow, useScales } from '../../support/filling-records.ts';

const city = useCity();
const scales = useScales(city);
const office = useOffice(city);
const { done, refused, set, archive } = office;
const [UPDATE, STOP, TRANSFER] = ['Register/UpdateApply', 'Register/StopApply', 'Register/Transfer'];

const apply = async (page, action, { barcode }, form = {}) =>
  (await done('station', page, action, { cylinderBarcode: barcode, reason: '原因', ...form })).id;
const approved = async (page, ...rest) =>
  done('district', page, 'approve', { id: await apply(page, ...rest) });
const statusOf = async (cylinder) => (await archive(cylinder)).cylinderStatus;

describe('an update', () => {
  test('shows before and after, and changes nothing until it is approved', async () => {
    const cylinder = await office.cylinder({ 制造年月: '2024-03' });
    const id = await apply(UPDATE, 'add', cylinder, { selfWeight: 17, makeDate: '2024-05' });
    expect((await city.row('district', UPDATE, { id })).changes).toEqual([
      { name: '空瓶重量', value: '16.5 → 17 kg' },
      { name: '制造年月', value: '2024-03 → 2024-05' },
      { name: '下次检验日期', value: '2028-03 → 2028-05' },
      { name: '报废年月', value: '2032-03 → 2032-05' },
    ]);
    expect((await archive(cylinder)).selfWeight).toBe(16.5);
    expect(
      await refused('station', STOP, 'stop', { cylinderBarcode: cylinder.barcode, reason: 'x' }),
    ).toMatch(/^409/);
    await city.post('district', '/api/samr/CylinderUpdateApply/Audit', { id, auditResult: 1 });
    expect(await archive(cylinder)).toMatchObject({ selfWeight: 17, nextInspectionDate: '2028-05' });
  });

  test('is refused at once if the archive would refuse it, or if it changes nothing', async () => {
    const [{ barcode }, other] = await office.cylinders(2);
    const attempt = (form) =>
      refused('station', UPDATE, 'add', { cylinderBarcode: barcode, reason: 'x', ...form });
    expect(await attempt({ nextInspectionDate: month(60) })).toMatch(/^400.*最迟月份/);
    expect(await attempt({ serialNumber: other.barcode })).toMatch(/^400.*已有/);
    expect(await attempt({ selfWeight: 16.5 })).toMatch(/^400.*没有要改的/);
    expect(
      await refused('station2', UPDATE, 'add', { cylinderBarcode: barcode, reason: 'x', selfWeight: 1 }),
    ).toMatch(/^400.*没有档案/);
  });

  test('is not approved once the archive has moved on, while the others of its batch are', async () => {
    const cylinders = await office.cylinders(5);
    const ids = [];
    for (const cylinder of cylinders) ids.push(await apply(UPDATE, 'add', cylinder, { selfWeight: 17 }));
    await city.call('district', '/api/samr/Cylinder/CylinderUpdate', {
      method: 'PUT',
      json: { id: cylinders[3].id, selfWeight: 16 },
    });
    const { results } = await done('district', UPDATE, 'approve', { ids });
    expect(map(results, 'status')).toEqual(['done', 'done', 'done', 'refused', 'done']);
    expect(await Promise.all(cylinders.map(async (each) => (await archive(each)).selfWeight))).toEqual([
      17, 17, 17, 16, 17,
    ]);
  });

  test('whose effect fails leaves no decision and no log entry', async () => {
    const id = await apply(UPDATE, 'add', await office.cylinder(), { selfWeight: 17.7 });
    await city.sql('alter table cylinder add constraint broken check (self_weight <> 17.7)');
    const logged = vi.spyOn(console, 'error').mockImplementation(noop);
    expect(await refused('district', UPDATE, 'approve', { id })).toMatch(/^500/);
    logged.mockRestore();
    await city.sql('alter table cylinder drop constraint broken');
    expect((await city.row('district', UPDATE, { id })).state).toBe(1);
    expect(
      await city.sql(`select deed from qiping.audit_log where entity = 'amendment' and row_id = $1`, id),
    ).toEqual([{ deed: '申请变更' }]);
  });
});

test('a replaced tag stops working, still judges the fillings from before, and is never given again', async () => {
  const [cylinder, other] = await office.cylinders(2);
  const old = cylinder.barcode;
  await approved(UPDATE, 'retag', cylinder, { newBarcode: 'NEW-TAG' });
  expect([await scales.refusal(old), await scales.refusal('NEW-TAG')]).toEqual([['noArchive'], []]);
  expect(await scales.judge(filled(old, fromNow(-60)))).toEqual([]);
  expect(
    (await city.get('station', '/api/samr/CylinderFilling/FillingListByCylinderId', { Barcode: 'NEW-TAG' }))
      .totalCount,
  ).toBe(1);
  expect(
    (await city.upload('station2', csv([line(old, { 产品编号: 'ANOTHER' })]))).body.rejected[0].Message,
  ).toContain('旧标签');
  for (const newBarcode of [old, 'NEW-TAG'])
    expect(
      await refused('station', UPDATE, 'retag', { cylinderBarcode: other.barcode, newBarcode, reason: 'x' }),
    ).toMatch(/^400.*新条码/);
  expect(String((await city.call(null, `/q/${old}`)).body)).toContain('标签已经作废');
});

describe('a status', () => {
  test('is stopped, resumed and cancelled by application', async () => {
    const cylinder = await office.cylinder();
    const seen = [];
    for (const [page, action] of [
      [STOP, 'stop'],
      [STOP, 'resume'],
      ['Register/CancelApply', 'add'],
    ]) {
      await approved(page, action, cylinder);
      seen.push([await statusOf(cylinder), await scales.refusal(cylinder.barcode)]);
    }
    expect(seen).toEqual([
      [7, ['notInUse']],
      [0, []],
      [5, ['notInUse']],
    ]);
    expect(
      await refused('station', STOP, 'resume', { cylinderBarcode: cylinder.barcode, reason: 'x' }),
    ).toMatch(/^409.*注销/);
  });

  test("needs no audit where the parameter says so, but a regulator's stop always does", async () => {
    const [own, ordered] = await office.cylinders(2);
    await set({ auditStop: false });
    expect(await city.get('station', '/api/samr/Parameter/GetStopNeedAuditParam')).toEqual({
      stopNeedAudit: false,
    });
    await apply(STOP, 'stop', own);
    expect(await statusOf(own)).toBe(7);
    await done('district', 'GasCylinder/CylinderList', 'regulatorStop', {
      id: ordered.id,
      statusReason: 'x',
    });
    await apply(STOP, 'resume', { barcode: `${own.barcode}\n${ordered.barcode}` });
    expect([await statusOf(own), await statusOf(ordered)]).toEqual([0, 7]);
  });

  test('is scrapped only with proof of destruction', async () => {
    const cylinder = await office.cylinder();
    const form = { destroyMethod: 'flatten', destroyDate: day(), documents: [await office.document()] };
    const attempt = (changes) =>
      refused('station', 'Register/Scrap', 'add', {
        cylinderBarcode: cylinder.barcode,
        reason: 'x',
        ...form,
        ...changes,
      });
    expect([await attempt({ documents: [] }), await attempt({ destroyDate: day(1) })]).toEqual([
      expect.stringMatching(/^400.*不能为空/),
      expect.stringMatching(/^400.*不能晚于今天/),
    ]);
    await approved('Register/Scrap', 'add', cylinder, form);
    expect(await scales.refusal(cylinder.barcode)).toEqual(['scrapped']);
  });
});

describe('a transfer', () => {
  test('changes the owner after three parties have agreed, and leaves past fillings where they were made', async () => {
    const cylinder = await office.cylinder();
    const { barcode } = cylinder;
    await scales.judge(filled(barcode, fromNow(-600)));
    const received = async () =>
      (await city.get('station2', '/api/samr/Cylinder/CountTransferCylinderByStation')).summary.inCount;
    const before = await received();
    const id = await apply(TRANSFER, 'add', cylinder, { receiverId: 2 });
    expect(await refused('district', TRANSFER, 'approve', { id })).toMatch(/^409/);
    expect(await refused('station', TRANSFER, 'receive', { id })).toMatch(/^403.*转入单位/);
    await done('station2', TRANSFER, 'receive', { id });
    expect([await received(), await scales.refusal(barcode, {}, 'S0002')]).toEqual([before, ['thirdParty']]);

    await done('district', TRANSFER, 'approve', { id });
    expect([
      await received(),
      await scales.refusal(barcode, {}, 'S0002'),
      await scales.refusal(barcode),
    ]).toEqual([before + 1, [], ['thirdParty']]);
    expect(await scales.judge(filled(barcode, fromNow(-300)))).toEqual([]);
    expect([
      (await scales.listed(barcode, 'station')).length,
      (await scales.listed(barcode, 'station2')).length,
    ]).toEqual([2, 0]);
    const { list } = await city.get('station2', '/api/samr/CylinderChange/list', { Barcode: barcode });
    expect(find(list, { fieldTitle: '产权单位' })).toMatchObject({
      deed: '过户',
      after: (await archive(cylinder)).stationName,
    });
  });

  test('goes only to another station of its kind, once at a time', async () => {
    const cylinder = await office.cylinder();
    const offer = (receiverId) =>
      refused('station', TRANSFER, 'add', { cylinderBarcode: cylinder.barcode, receiverId });
    expect([await offer(1), await offer(3)]).toEqual([
      expect.stringMatching(/^400.*本来/),
      expect.stringMatching(/^400.*不充装/),
    ]);
    const id = await apply(TRANSFER, 'add', cylinder, { receiverId: 2 });
    expect(await offer(2)).toMatch(/^409/);
    await done('station', TRANSFER, 'withdraw', { id });
    await apply(TRANSFER, 'add', cylinder, { receiverId: 2 });
    expect(await refused('station', TRANSFER, 'resubmit', { id })).toMatch(/^409/);
  });

  test('and another application for the same cylinder wait for each other', async () => {
    const [offered, stopping] = await office.cylinders(2);
    await apply(TRANSFER, 'add', offered, { receiverId: 2 });
    await apply(STOP, 'stop', stopping);
    expect(await refused('station', STOP, 'stop', { cylinderBarcode: offered.barcode, reason: 'x' })).toMatch(
      /^409.*正在过户/,
    );
    expect(
      await refused('station', TRANSFER, 'add', { cylinderBarcode: stopping.barcode, receiverId: 2 }),
    ).toMatch(/^409.*待审批/);
  });

  test("lets a station pick another's name, and see nothing else of it", async () => {
    const stations = await city.get('station', '/api/options/station/anywhere');
    expect([stations.length, Object.keys(stations[1])]).toEqual([36, ['id', 'name']]);
    expect(await city.get('insurer', '/api/options/station/anywhere')).toEqual([]);
  });
});

test('the white list lifts one rule at the permit while it holds, and the filling keeps its verdict', async () => {
  const WHITE = 'Register/WhiteList';
  const cylinder = await office.cylinder({ 制造年月: month(-60) });
  const { barcode } = cylinder;
  expect(
    await refused('station', WHITE, 'add', {
      cylinderBarcode: barcode,
      verdict: 'expired',
      reason: 'x',
      expiry: day(181),
    }),
  ).toMatch(/^400.*180/);
  const id = await apply(WHITE, 'add', cylinder, { verdict: 'expired', expiry: day() });
  expect(await scales.refusal(barcode)).toEqual(['expired']);
  await done('district', WHITE, 'approve', { id });
  expect(await scales.permit(barcode)).toMatchObject({
    allowed: true,
    reasons: ['noBeforeCheck'],
    exempt: ['expired'],
  });
  expect(await scales.refusal(barcode, {}, 'S0002')).toEqual(['thirdParty']);

  await scales.judge(filled(barcode, fromNow(-90)));
  await scales.judge(filled(barcode, fromNow(0)));
  expect(
    (await scales.listed(barcode)).map(({ verdicts, exemptVerdicts }) => [verdicts, exemptVerdicts]),
  ).toEqual([
    [['expired'], null],
    [['expired'], ['expired']],
  ]);
  await done('district', WHITE, 'revoke', { id, endReason: 'x' });
  expect(await scales.refusal(barcode)).toEqual(['expired']);
});

test('an exemption does not outlast a later decision, and none is given to a condemned cylinder', async () => {
  const cylinder = await office.cylinder({ 制造年月: month(-100) });
  const form = { cylinderBarcode: cylinder.barcode, verdict: 'scrapped', expiry: day(9), reason: 'x' };
  const { id } = await done('station', 'Register/WhiteList', 'add', form);
  expect(await refused('district', 'Register/WhiteList', 'withdraw', { id })).toMatch(/^403/);
  await done('district', 'Register/WhiteList', 'approve', { id });
  expect(await scales.refusal(cylinder.barcode)).toEqual([]);
  await done('inspector', 'Register/InspectionManage', 'add', {
    cylinderBarcode: cylinder.barcode,
    reportCode: 'C',
    inspectionDay: day(),
    result: -1,
    scrapSentencedReason: 'x',
  });
  expect(await scales.refusal(cylinder.barcode)).toEqual(['scrapped']);
  expect(await refused('station', 'Register/WhiteList', 'add', form)).toMatch(/^409/);
});

test('the timeline has every kind of event, newest first, in pages, under the scope of each', async () => {
  const cylinder = await office.cylinder();
  await scales.judge(filled(cylinder.barcode, fromNow(-3000)));
  await scales.judge(filled(cylinder.barcode, fromNow(-5000)), 'S0002');
  await done('inspector', 'Register/InspectionManage', 'add', {
    cylinderBarcode: cylinder.barcode,
    reportCode: 'T',
    inspectionDay: day(-10),
    result: 1,
  });
  await approved(STOP, 'stop', cylinder);
  const read = (login, params) =>
    city.call(login, withParams('/api/samr/Cylinder/queryHistoryInfoById', { Id: cylinder.id, ...params }));
  const { totalCount, list } = (await read('district')).body;
  expect(countBy(list, 'event')).toEqual({ changed: 3, applied: 1, recorded: 1, filled: 2, inspected: 1 });
  expect(map(list, 'time')).toEqual(map(list, 'time').sort().reverse());
  expect((await read('district', { PageIndex: 3, CountPerPage: 2 })).body).toEqual({
    totalCount,
    list: list.slice(4, 6),
  });
  expect([
    (await read('station')).body.totalCount,
    (await read('station2')).status,
    (await read(null)).status,
  ]).toEqual([totalCount - 1, 404, 401]);
});

describe('the phone page', () => {
  const scan = async (barcode, query = '') =>
    String((await city.call(null, `/q/${encodeURIComponent(barcode)}${query}`)).body);
  const headline = async (...args) =>
    /<\/span>(.*?)<\/h1>\s*<p>(.*?)<\/p>/.exec(await scan(...args)).slice(1);

  test('says first whether the cylinder is safe, then the rest, in a few kilobytes and with no script', async () => {
    const { barcode } = await office.cylinder();
    await scales.judge(filled(barcode, fromNow(-60), { operatorName: '张充装' }));
    const html = await scan(barcode);
    expect(html).toMatch(
      /<h1>.*可以使用<\/h1>[^]*产权单位[^]*最近一次充装[^]*14\.5 kg[^]*下次检验日期[^]*报废年月[^]*没有有效的保单/,
    );
    expect(html).not.toMatch(/<script|<img|张充装/);
    expect(gzipSync(html).length).toBeLessThan(100_000);
    expect(await headline(barcode, '?lang=en')).toEqual(['Safe to use', expect.any(String)]);
  });

  test('says why it is not', async () => {
    const [overdue, overfilled, leaking] = [
      await office.cylinder({ 制造年月: month(-49) }),
      await office.cylinder(),
      await office.cylinder(),
    ];
    await scales.judge(filled(overfilled.barcode, fromNow(-60), { endWeight: 32 }));
    await scales.checks(checked(leaking.barcode, fromNow(-5), { passed: false }));
    expect(
      await Promise.all(
        [overdue, overfilled, leaking, { barcode: 'NOBODY' }].map(({ barcode }) => headline(barcode)),
      ),
    ).toEqual([
      ['请勿使用', '已超过检验期限'],
      ['请勿使用', '最近一次充装超量'],
      ['请勿使用', '最近一次检查不合格'],
      ['请勿使用', '查不到这只气瓶的登记档案'],
    ]);
    expect((await headline((await office.cylinder({ 制造年月: month(-48) })).barcode))[0]).toBe('可以使用');
  });

  test('forgets no fault over a top-up, a new tag or a rollback', async () => {
    const [toppedUp, retagged, rolledBack] = await office.cylinders(3);
    await scales.judge(filled(toppedUp.barcode, fromNow(-20), { endWeight: 36 }));
    await scales.fillings({
      fillingGuid: 'TOP-UP',
      cylinderBarcode: toppedUp.barcode,
      beginTime: fromNow(-15),
      fillingWeight: 0.1,
    });
    await scales.checks(checked(retagged.barcode, fromNow(-5), { passed: false }));
    await approved(UPDATE, 'retag', retagged, { newBarcode: 'FRESH' });
    await done('district', 'Register/AuditRollback', 'rollBack', { id: rolledBack.id, auditNotice: 'x' });
    await scales.judge(filled(rolledBack.barcode, fromNow(1), { endWeight: 40 }));
    await done('district', 'Register/CylinderApproval', 'approve', { id: rolledBack.id });
    expect(
      map(
        await Promise.all(
          [toppedUp.barcode, 'FRESH', rolledBack.barcode].map((barcode) => headline(barcode)),
        ),
        1,
      ),
    ).toEqual(['最近一次充装超量', '最近一次检查不合格', '最近一次充装超量']);
  });

  test("keeps users' text as text, and follows the switch of the public query", async () => {
    const barcode = '<b>a/1"';
    await city.upload('station', csv([line(barcode, { 制造单位: '<script>厂' })]));
    expect(await scan(barcode)).toMatch(/&lt;b&gt;a\/1&quot;[^]*&lt;script&gt;厂/);
    const toggle = (enabled) =>
      city.post('admin', '/api/features', { page: 'Public/PublicSearch', enabled, region: '110105' });
    await toggle(false);
    expect((await headline(barcode))[0]).toBe('无法在此查询');
    await toggle(true);
  });

  test("is what a label's code holds, which a scale may send as it was scanned", async () => {
    const cylinder = await office.cylinder();
    const [{ address }] = await city.post('station', '/api/labels', { ids: [cylinder.id] });
    expect([address, await scales.refusal(city.origin + address)]).toEqual([`/q/${cylinder.barcode}`, []]);
    expect(await scales.judge(filled(city.origin + address, fromNow(-5)))).toEqual([]);
    expect((await city.call('station2', '/api/labels', { json: { ids: [cylinder.id] } })).status).toBe(404);
  });
});

describe('a file', () => {
  const send = (content, name) =>
    office.send('station', '/api/forms/Register/Scrap/add?Field=documents', content, name);

  test('is typed by its content, and is never HTML or SVG', async () => {
    expect((await send(PDF, 'a.html')).body.key).toMatch(/\.pdf$/);
    for (const content of ['<html><script></script></html>', '<svg xmlns="http://www.w3.org/2000/svg"/>', ''])
      expect((await send(content, 'a.png')).status).toBe(400);
    expect((await send(Buffer.concat([PDF, Buffer.alloc(10 * 2 ** 20)]))).status).toBe(413);
  });

  test('is served under the scope of its row, one of several by its place', async () => {
    const documents = [await office.document(), await office.document(PDF)];
    const id = await apply(STOP, 'stop', await office.cylinder(), { documents });
    const read = (login, FileIndex) =>
      city.call(login, withParams('/api/samr/Apply/StopList', { FileRow: id, FileIndex }));
    const { headers, body } = await read('district', 2);
    expect([headers.get('content-type'), headers.get('content-disposition'), body]).toEqual([
      'application/pdf',
      'attachment',
      PDF,
    ]);
    expect([
      (await read('station2', 1)).status,
      (await read(null, 1)).status,
      (await read('district', 3)).status,
    ]).toEqual([404, 401, 404]);
  });

  test("that is a picture of one's own cylinder is public only from when it is published until it is withdrawn", async () => {
    const { id, barcode } = await office.cylinder();
    const form = { cylinderBarcode: barcode, name: '钢印', content: await office.document() };
    expect(await refused('station2', 'GasCylinder/CylinderList', 'addPicture', form)).toMatch(
      /^400.*没有档案/,
    );
    await done('station', 'GasCylinder/CylinderList', 'addPicture', form);
    const [PICTURES, IMAGES] = ['Register/Pictures', '/api/samr/Cylinder/queryImageInfoById'];
    const picture = { id: await city.idOf('file', 'cylinder_id', id) };
    const seenBy = async (login) => [
      (await city.get(login, IMAGES, { Id: id })).totalCount,
      (await city.call(login, `${IMAGES}?Id=${id}&FileRow=${picture.id}`)).status,
    ];
    expect([await seenBy(null), await seenBy('station')]).toEqual([
      [0, 404],
      [1, 200],
    ]);
    expect(await refused('station2', PICTURES, 'publish', picture)).toMatch(/^404/);
    await done('station', PICTURES, 'publish', picture);
    expect(await seenBy(null)).toEqual([1, 200]);
    expect(await refused('station', PICTURES, 'withdraw', picture)).toMatch(/^400/);
    await done('station', PICTURES, 'withdraw', { ...picture, withdrawReason: '传错了' });
    expect([await seenBy(null), await seenBy('inspector')]).toEqual([
      [0, 404],
      [0, 404],
    ]);
    expect(await city.row('district', PICTURES, picture, { Barcode: barcode })).toMatchObject({
      state: 'withdrawn',
      withdrawReason: '传错了',
      withdrawUser: '一号站档案员',
      withdrawTime: expect.any(String),
    });
  });

  test('that is a document cannot stand where a picture is asked for', async () => {
    const form = {
      cylinderBarcode: (await office.cylinder()).barcode,
      reportCode: 'P',
      inspectionDay: day(),
      result: 1,
      photos: [await office.document(PDF)],
    };
    expect(await refused('inspector', 'Register/InspectionManage', 'add', form)).toMatch(/^400.*PNG/);
  });
});
