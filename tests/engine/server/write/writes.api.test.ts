import { map } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { msg } from '../../../../engine/schema/messages.ts';
import { RequestError } from '../../../../engine/server/errors.ts';
import { LIST, useCity } from '../../../support/city.ts';
import { listPage } from '../../../support/schemas.ts';

const effects = {
  veto: (rows) => Promise.reject(new RequestError('conflict', msg(`vetoed ${rows[0].barcode}`))),
};
const city = useCity({
  plugin: { effects },
  schemas: {
    'pages/Test/Desk.json': listPage({
      rowActions: {
        stop: { update: { set: { cylinderStatus: 7 } }, when: { cylinderStatus: 0 } },
        renumber: { update: { fields: { serialNumber: {} } }, bulk: true },
        veto: { update: { set: { blackList: true }, effect: 'veto' } },
      },
    }),
    'pages/Test/Stations.json': listPage({
      source: { entity: 'station' },
      columns: { name: {}, phone: {} },
      rowActions: { edit: { update: {} } },
    }),
  },
});

const good = (code, more) => ({
  barcode: code,
  serialNumber: code,
  typeId: 1,
  mediumId: 1,
  vendorId: 1,
  makeDate: '2024-03',
  spec: 'YSP35.5',
  selfWeight: 16.5,
  ...more,
});
const add = (login, json) => city.call(login, '/api/samr/Cylinder/CylinderAdd', { json });
const update = (login, json) =>
  city.call(login, '/api/samr/Cylinder/CylinderUpdate', { json, method: 'PUT' });
const remove = (login, json) => city.call(login, '/api/samr/Cylinder/delete', { json });
const record = (id) => city.get('admin', '/api/samr/Cylinder/queryBaseInfoById', { Id: id });
const added = async (code, more) => (await add('station', good(code, more))).body.id;

describe('adding a cylinder', () => {
  test('derives its category, dates and limit, approves it, and records who did it', async () => {
    expect(await record(await added('ADD1'))).toMatchObject({
      category: 1,
      nextInspectionDate: '2028-03',
      scrapDate: '2032-03',
      volume: 35.5,
      fillLimit: 14.9,
      belongType: 0,
      approvalStatus: 3,
      auditRegulatorName: '朝阳区市场监督管理局',
      recordEntityName: expect.stringContaining('液化气'),
      recordTime: expect.stringMatching(/\+08:00$/),
    });
  });

  test.each([
    ['a missing field', { serialNumber: ' ' }, 400, 'serialNumber'],
    ['a number as text', { volume: '35.5' }, 400, 'volume'],
    ['a number out of bounds', { volume: 1e12 }, 400, 'volume'],
    ['too many decimals', { selfWeight: 16.5001 }, 400, 'selfWeight'],
    ['a month that does not exist', { makeDate: '2024-13' }, 400, 'makeDate'],
    ['an id as text', { vendorId: '1' }, 400, 'vendorId'],
    ['an object for a value', { selfCode: { a: 1 } }, 400, 'selfCode'],
    ['a late next inspection', { nextInspectionDate: '2028-04' }, 400, 'nextInspectionDate'],
    ['a barcode in use', { barcode: 'ADD1' }, 409, 'barcode'],
    ['the identity of another cylinder', { serialNumber: 'ADD1' }, 409, 'serialNumber'],
  ])('refuses %s, naming the field', async (_, change, status, field) => {
    expect(await add('station', good('BAD', change))).toMatchObject({
      status,
      body: { problems: [{ field }] },
    });
    expect((await city.get('admin', LIST, { Barcode: 'BAD' })).totalCount).toBe(0);
  });

  test('refuses fields that are not on the form, a station outside the scope, and a caller without the action', async () => {
    const replies = [
      await add('station', good('BAD', { fillLimit: 99 })),
      await add('station', good('BAD', { stationId: 2 })),
      await add('district', good('BAD', { stationId: 2 })),
      await add('inspector', good('BAD')),
    ];
    expect(map(replies, 'status')).toEqual([400, 404, 404, 403]);
  });

  test('goes to whichever page holds it, unless the call names a page that does not', async () => {
    const oxygen = good('OXY', { typeId: 2, mediumId: 2, spec: null });
    expect(
      (
        await city.call('station', '/api/samr/Cylinder/CylinderAdd?Page=GasCylinder/CylinderList', {
          json: oxygen,
        })
      ).status,
    ).toBe(403);
    expect(await record((await add('station', oxygen)).body.id)).toMatchObject({
      category: 2,
      nextInspectionDate: '2027-03',
      scrapDate: '2044-03',
    });
  });

  test("puts a vehicle's cylinder in its user unit's division, adding a unit that is new", async () => {
    const vehicle = (code, departmentId) =>
      good(code, { stationId: 1, typeId: 5, mediumId: 13, spec: null, plateNum: '京A00001', departmentId });
    await add('city', vehicle('CAR1', await city.idOf('department', 'division_code', '110108')));
    await add('city', vehicle('CAR2', '新的车队'));
    expect(
      await city.sql(
        `select cylinder.division_code, needs_review from cylinder join department on department.id = department_id where barcode like 'CAR_' order by 1`,
      ),
    ).toEqual([
      { division_code: '110105', needs_review: true },
      { division_code: '110108', needs_review: false },
    ]);
  });

  test('finds by its number a user unit that the station has never served, so that its owner sees the cylinder', async () => {
    const [{ name, party_code: partyCode }] = await city.sql('select * from department where id = 1');
    const { body } = await add(
      'station2',
      good('CAR3', { typeId: 5, mediumId: 13, spec: '车用CNG', departmentId: name, partyCode }),
    );
    expect(body.warnings).toMatchObject([{ field: 'plateNum' }]);
    expect((await city.get('driver', '/api/samr/Cylinder/vclist', { Barcode: 'CAR3' })).totalCount).toBe(1);
  });

  test('twice at the same moment stores it once', async () => {
    const replies = await Promise.all([
      add('station', good('TWIN1', { serialNumber: 'TWIN' })),
      add('station', good('TWIN2', { serialNumber: 'TWIN' })),
    ]);
    expect(map(replies, 'status').sort()).toEqual([200, 409]);
  });
});

describe('editing a cylinder', () => {
  test('changes what is sent, clears what is null, and logs before and after', async () => {
    const id = await added('EDIT1', { selfCode: 'old', cylinderRemark: 'kept' });
    expect(
      (await update('station', { Id: id, SelfCode: null, vendorBarcode: 'V1', makeDate: '2024-03' })).body,
    ).toEqual({ id, changed: 1 });
    expect(await record(id)).toMatchObject({ selfCode: null, vendorBarcode: 'V1', cylinderRemark: 'kept' });
    expect(
      await city.sql(
        'select login, before, after from qiping.audit_log where row_id = $1 and before is not null',
        id,
      ),
    ).toEqual([
      {
        login: 'station',
        before: { selfCode: 'old', vendorBarcode: null },
        after: { selfCode: null, vendorBarcode: 'V1' },
      },
    ]);
  });

  test.each([
    { makeDate: '2024-04' },
    { lastInspectionDate: '2026-01' },
    { nextInspectionDate: null },
    { spec: 'YSP118' },
    { selfWeight: 18 },
    { volume: 36 },
  ])('a station cannot clear itself with %j', async (change) => {
    const id = await added(`LOCK${Object.keys(change)[0]}`);
    const before = await record(id);
    expect(await update('station', { id, ...change })).toMatchObject({
      status: 400,
      body: { Message: expect.stringContaining('申请变更') },
    });
    expect(await record(id)).toEqual(before);
  });

  test('a regulator can correct those, and what follows from them is derived again', async () => {
    const id = await added('EDIT2');
    await update('district', {
      id,
      makeDate: '2023-01',
      nextInspectionDate: null,
      spec: 'YSP118',
      volume: 118,
      selfWeight: 47,
    });
    expect(await record(id)).toMatchObject({
      nextInspectionDate: '2027-01',
      scrapDate: '2031-01',
      fillLimit: 49.5,
    });
  });

  test('a next inspection that was derived follows a corrected last one, and one that was given stays', async () => {
    const ids = [await added('FOLLOW1'), await added('FOLLOW2', { nextInspectionDate: '2027-01' })];
    for (const id of ids) await update('district', { id, lastInspectionDate: '2025-02' });
    expect(map(await Promise.all(ids.map(record)), 'nextInspectionDate')).toEqual(['2029-02', '2027-01']);
  });

  test('nobody changes its barcode or its owner, and nobody outside its scope anything', async () => {
    const id = await added('EDIT3');
    const replies = [
      await update('admin', { id, barcode: 'NEW' }),
      await update('admin', { id, stationId: 2 }),
      await update('station2', { id, selfCode: 'x' }),
    ];
    expect(map(replies, 'status')).toEqual([400, 400, 404]);
  });

  test('of two edits of one version at once, one is made and the other is told', async () => {
    const id = await added('RACE1');
    const replies = await Promise.all([
      update('station', { id, version: 1, selfCode: 'station' }),
      update('district', { id, version: 1, selfCode: 'district' }),
    ]);
    expect(map(replies, 'status').sort()).toEqual([200, 409]);
    expect((await record(id)).selfCode).toBe(replies[0].status === 200 ? 'station' : 'district');
  });
});

describe('an action that sets values', () => {
  test('taken by two people at once is done once, and the other is told', async () => {
    const id = await added('RACE2');
    const replies = await Promise.all(
      [1, 2].map(() => city.call('admin', '/api/actions/Test/Desk/stop', { json: { id } })),
    );
    expect(map(replies, 'status').sort()).toEqual([200, 409]);
    expect(await city.sql(`select from qiping.audit_log where action = 'Test/Desk/stop'`)).toHaveLength(1);
  });

  test('cannot make two of its rows the same cylinder', async () => {
    const json = { ids: [await added('SAME1'), await added('SAME2')], serialNumber: 'SAME' };
    expect((await city.call('admin', '/api/actions/Test/Desk/renumber', { json })).status).toBe(409);
  });

  test('is undone, log and all, when its effect refuses', async () => {
    const id = await added('VETO');
    expect((await city.call('admin', '/api/actions/Test/Desk/veto', { json: { id } })).body.Message).toBe(
      'vetoed VETO',
    );
    expect([
      (await record(id)).blackList,
      await city.sql(`select from qiping.audit_log where action = 'Test/Desk/veto'`),
    ]).toEqual([false, []]);
  });

  test('deletes in bulk, all or none, with a reason, and erases nothing', async () => {
    const ids = [await added('DEL1'), await added('DEL2')];
    const [foreign] = (await city.get('station2', LIST)).list;
    const replies = [
      await remove('station', { ids, statusReason: 'x' }),
      await remove('district', { ids }),
      await remove('district', { ids: [...ids, foreign.id], statusReason: 'x' }),
    ];
    expect([map(replies, 'status'), (await record(ids[0])).cylinderStatus]).toEqual([[403, 400, 404], 0]);
    expect((await remove('district', { ids, statusReason: '重复建档' })).body).toEqual({ changed: 2 });
    expect((await city.get('district', LIST, { Barcode: 'DEL' })).list).toMatchObject([
      { cylinderStatus: 8, rowActions: ['reinstate'] },
      { cylinderStatus: 8 },
    ]);
    expect([
      (await add('station', good('DEL1'))).status,
      (await add('station', good('DEL3', { serialNumber: 'DEL1' }))).status,
    ]).toEqual([409, 200]);
  });
});

test('a form derived from an entity shows a personal detail masked, and does not save the mask', async () => {
  const [{ phone }] = await city.sql('select phone from station where id = 1');
  const { values, version } = await city.get('admin', '/api/forms/Test/Stations/edit', { Id: 1 });
  expect(values.phone).toBe(`${phone.slice(0, 3)}****${phone.slice(-4)}`);
  await city.call('admin', '/api/actions/Test/Stations/edit', {
    json: { ...values, id: 1, version, address: '新地址' },
  });
  expect(await city.sql('select phone, address from station where id = 1')).toEqual([
    { phone, address: '新地址' },
  ]);
});
