/** How a mistake in an application is put right, and who is told of a decision. */
import { map } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { useCity } from '../../support/city.ts';
import { day, month, useOffice } from '../../support/workflows.ts';

const city = useCity();
const office = useOffice(city);
const { done, refused } = office;

const UPDATE = 'Register/UpdateApply';
const TRANSFER = 'Register/Transfer';
const INSURE = 'Register/InsuranceApply';
const POLICIES = 'Register/InsurancePolicy';

/** By how much `work` changes what waits for this user on a page. */
async function added(login, page, work) {
  const before = await office.waiting(login, page);
  await work();
  return (await office.waiting(login, page)) - before;
}

async function transfer({ barcode }) {
  const { id } = await done('station', TRANSFER, 'add', { cylinderBarcode: barcode, receiverId: 2 });
  await done('station2', TRANSFER, 'receive', { id });
  await done('district', TRANSFER, 'approve', { id });
}

test.each([
  ['add', { selfWeight: 16.9 }, { selfWeight: 16.6 }, { selfWeight: 16.6 }],
  ['retag', { newBarcode: 'WRONG-TAG' }, { newBarcode: 'RIGHT-TAG' }, { barcode: 'RIGHT-TAG' }],
])('a rejected change (%s) is corrected and approved', async (action, wrong, right, archive) => {
  const cylinder = await office.cylinder();
  const { id } = await done('station', UPDATE, action, {
    cylinderBarcode: cylinder.barcode,
    reason: '更正',
    ...wrong,
  });
  await done('district', UPDATE, 'reject', { id, auditOpinion: '不对' });
  await done('station', UPDATE, 'edit', { id, ...right });
  expect(JSON.stringify((await city.row('station', UPDATE, { id })).changes)).toContain(
    Object.values(right)[0],
  );
  expect(await refused('station', UPDATE, 'edit', { id, kind: 'scrap' })).toMatch(/^400/);
  await done('station', UPDATE, 'resubmit', { id });
  await done('district', UPDATE, 'approve', { id });
  expect(await office.archive(cylinder)).toMatchObject(archive);
});

test('a declined transfer waits for its sender, who corrects or drops it', async () => {
  const { barcode } = await office.cylinder();
  const { id } = await done('station', TRANSFER, 'add', { cylinderBarcode: barcode, receiverId: 2 });
  const decline = () => done('station2', TRANSFER, 'decline', { id, auditOpinion: '不是我们的' });
  expect(await added('station', TRANSFER, decline)).toBe(1);
  expect(await refused('station2', TRANSFER, 'correct', { id })).toMatch(/^403/);
  await done('station', TRANSFER, 'correct', { id, reason: '见协议' });
  expect(await city.row('station2', TRANSFER, { id })).toMatchObject({ state: 'offered', reason: '见协议' });
  await decline();
  expect(await added('station', TRANSFER, () => done('station', TRANSFER, 'withdraw', { id }))).toBe(-1);
});

test('a rollback waits for the station until it has resubmitted', async () => {
  const [{ id }, page] = [await office.cylinder(), 'Register/CylinderApply'];
  const rollBack = () =>
    done('district', 'Register/AuditRollback', 'rollBack', { id, auditNotice: '照片不符' });
  expect(await added('station', page, rollBack)).toBe(1);
  expect(await added('station', page, () => done('station', page, 'withdraw', { id }))).toBe(0);
  expect(await added('station', page, () => done('station', page, 'resubmit', { id }))).toBe(-1);
});

test('a rejected white-list entry waits for whoever applied', async () => {
  const [{ barcode }, page] = [await office.cylinder(), 'Register/WhiteList'];
  const { id } = await done('station', page, 'add', {
    cylinderBarcode: barcode,
    verdict: 'expired',
    expiry: day(5),
    reason: '待检',
  });
  expect(
    await added('station', page, () => done('district', page, 'reject', { id, auditOpinion: '不行' })),
  ).toBe(1);
});

/** What was done to a row and what was entered, as its detail tells it. */
async function steps(login, entity, id) {
  const { list } = await city.get(login, `/api/detail/${entity}/steps`, { Id: id });
  return list.map(({ deed, details }) => [deed, ...map(details, 'value')].join(' '));
}

test('the reasons of earlier rounds stay in the detail, for every party', async () => {
  const [changed, offered] = await office.cylinders(2);
  const change = { cylinderBarcode: changed.barcode, reason: '更正', selfWeight: 16.9 };
  const { id } = await done('station', UPDATE, 'add', change);
  for (const auditOpinion of ['缺照片', '照片不清']) {
    await done('district', UPDATE, 'reject', { id, auditOpinion });
    await done('station', UPDATE, 'resubmit', { id });
  }
  for (const login of ['station', 'district'])
    expect(await steps(login, 'amendment', id)).toEqual([
      '驳回 缺照片',
      '重新提交',
      '驳回 照片不清',
      '重新提交',
    ]);

  const offer = await done('station', TRANSFER, 'add', { cylinderBarcode: offered.barcode, receiverId: 2 });
  await done('station2', TRANSFER, 'decline', { id: offer.id, auditOpinion: '不是我们的' });
  await done('station', TRANSFER, 'resubmit', { id: offer.id });
  for (const login of ['station', 'station2', 'district'])
    expect(await steps(login, 'transfer', offer.id)).toEqual(['拒收 不是我们的', '重新提交']);
});

test('an ended white-list entry waits for the station until that has seen it', async () => {
  const [{ barcode }, page] = [await office.cylinder(), 'Register/WhiteList'];
  const entry = { cylinderBarcode: barcode, verdict: 'expired', expiry: day(5), reason: '待检' };
  const { id } = await done('station', page, 'add', entry);
  await done('district', page, 'approve', { id });
  expect(
    await added('station', page, () => done('district', page, 'revoke', { id, endReason: '有误' })),
  ).toBe(1);
  expect(await added('station', page, () => done('station', page, 'acknowledge', { id }))).toBe(-1);
  expect(await steps('station', 'exemption', id)).toEqual(['通过', '终止 有误', '知悉']);
});

test('a cancelled certificate waits for its holder until that has seen it', async () => {
  const [{ id }, page] = [await office.certify(await office.vehicle()), 'VehicleCylinder/VcCertificates'];
  expect(await added('driver', page, () => done('district', page, 'revoke', { id, endReason: '报废' }))).toBe(
    1,
  );
  expect(await added('driver', page, () => done('driver', page, 'acknowledge', { id }))).toBe(-1);
});

test('only a regulator reinstates a cylinder that was cancelled by mistake, and never a condemned one', async () => {
  const [cylinder, condemned] = await office.cylinders(2);
  const { id } = await done('station', 'Register/CancelApply', 'add', {
    cylinderBarcode: cylinder.barcode,
    reason: '扫错',
  });
  await done('district', 'Register/CancelApply', 'approve', { id });
  const reinstate = (login, { id: cylinderId }) =>
    city.act(login, 'GasCylinder/CylinderList', 'reinstate', { id: cylinderId, statusReason: '办错了' });
  expect((await reinstate('station', cylinder)).status).toBe(403);
  expect((await reinstate('district', cylinder)).status).toBe(200);
  expect((await office.archive(cylinder)).cylinderStatus).toBe(7);
  await done('inspector', 'Register/InspectionManage', 'add', {
    cylinderBarcode: condemned.barcode,
    reportCode: 'BAD',
    inspectionDay: day(),
    result: -1,
    scrapSentencedReason: '腐蚀',
  });
  expect((await reinstate('district', condemned)).body.Message).toContain('作废那条检验记录');
});

describe('insurance', () => {
  const form = (cylinders, startDate = day()) => ({
    productId: 1,
    startDate,
    barcodes: map(cylinders, 'barcode').join('\n'),
  });

  test('takes no cylinder whose service life ends before the cover begins, or before it is underwritten', async () => {
    const [past, ending] = [
      await office.cylinder({ 制造年月: month(-97) }),
      await office.cylinder({ 制造年月: month(-96) }),
    ];
    expect(await refused('station', INSURE, 'add', form([past]))).toMatch(/^400.*使用年限/);
    expect(await refused('station', INSURE, 'add', form([ending], day(40)))).toMatch(/^400.*使用年限/);
    const { id, warnings } = await done('station', INSURE, 'add', form([ending]));
    expect(map(warnings, 'Message').join()).toContain('1 只在保险期间内达到使用年限');
    await done('district', 'GasCylinder/CylinderList', 'edit', { id: ending.id, makeDate: month(-97) });
    expect(await refused('insurer', INSURE, 'approve', { id })).toMatch(/^409.*使用年限/);
  });

  test('shows a new owner the policy, with its own cylinder and nothing of the others', async () => {
    const [sold, kept, unsettled] = await office.cylinders(3);
    const { id } = await done('station', INSURE, 'add', form([sold, kept]));
    const { id: pending } = await done('station', INSURE, 'add', form([unsettled]));
    await done('insurer', INSURE, 'approve', { id, content: await office.document() });
    for (const cylinder of [sold, unsettled]) await transfer(cylinder);
    expect(await city.row('station2', POLICIES, { id }, { Barcode: sold.barcode })).toMatchObject({
      validity: 'valid',
      premium: null,
      cylinderCount: null,
      content: null,
    });
    expect(await city.row('station', POLICIES, { id })).toMatchObject({ cylinderCount: 2, premium: 6.7 });
    expect(await city.row('station2', INSURE, { id: pending })).toBeUndefined();
    await done('station2', INSURE, 'add', form([unsettled]));
    const { url, rowActions } = await city.get('station2', `/api/pages/${POLICIES}`);
    const { list } = await city.get('station2', rowActions[0].detail.tabs[1].rows.url, { Id: id });
    expect(map(list, 'barcode')).toEqual([sold.barcode]);
    expect((await city.call('station2', `${url}?FileRow=${id}&FileColumn=content`)).status).toBe(404);
  });

  test('keeps the names, terms, barcodes and specs that a policy was issued with', async () => {
    const cylinder = await office.cylinder();
    const { id } = await done('station', INSURE, 'add', form([cylinder]));
    await done('insurer', INSURE, 'approve', { id });
    const { detail } = (await city.get('station', `/api/pages/${POLICIES}`)).rowActions[0];
    const read = () =>
      Promise.all([detail.url, detail.tabs[1].rows.url].map((url) => city.get('station', url, { Id: id })));
    const issued = await read();
    await done('insurer', 'Register/InsuredAmount', 'edit', { id: 1, name: '改名的产品', terms: '不赔' });
    await city.sql(`update insurer set name = '改名的机构'`);
    await city.sql(`update cylinder set barcode = 'NEW-TAG', spec = 'YSP12' where id = $1`, cylinder.id);
    expect(await read()).toEqual(issued);
  });
});

test('an ended binding waits for the party that did not end it', async () => {
  const page = 'Register/InspectionBinding';
  const { id } = await city.row('inspector', page, {
    stationName: (await office.archive(await office.cylinder())).stationName,
  });
  const end = () => done('station', page, 'revoke', { id, endReason: '合同到期' });
  expect(await added('inspector', page, async () => expect(await added('station', page, end)).toBe(0))).toBe(
    1,
  );
  expect(
    await added('inspector', page, () => done('inspector', page, 'acknowledgeAsInstitution', { id })),
  ).toBe(-1);
  expect(await steps('inspector', 'binding', id)).toEqual(['解除 合同到期', '知悉']);
});
