/** What a form enforces in the browser, the server enforces on every call and every file. */
import { map } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { useCity } from '../../../support/city.ts';
import { csv, line } from '../../../support/ledger.ts';
import { PARTICULARS, useOffice } from '../../../support/workflows.ts';
import { fromNow, useScales } from '../../../support/filling-records.ts';
import { listPage } from '../../../support/schemas.ts';
import { SHOP } from '../../../support/order-schemas.ts';

const city = useCity({
  schemas: {
    ...SHOP,
    'pages/Shop/Cylinders.json': listPage({
      rowActions: {
        mark: { update: { fields: { selfCode: {} } }, bulk: true },
        respec: { update: { fields: { spec: {}, volume: {} } } },
      },
    }),
  },
});
const office = useOffice(city);
const scales = useScales(city);
const { done, refused } = office;
const [CUSTOMERS, ORDERS] = ['Shop/Customers', 'Shop/Orders'];
const [ADDRESS, MASKED] = ['朝阳区示例街道样板路88号', '朝阳区示例街****'];

let serial = 0;
const customer = async (more = {}) =>
  (await done('city', CUSTOMERS, 'add', { stationId: 1, name: `Customer ${++serial}`, ...more })).id;
const stored = async (table, id) => (await city.sql(`select * from ${table} where id = $1`, id))[0];
const upload = async (entity, text) =>
  (await office.send('city', `/api/import/${entity}`, text, 'a.csv')).body;

describe('masked text', () => {
  test('is refused in a form, whole or in part, and a mask that comes back as shown keeps the value', async () => {
    const id = await customer({ address: ADDRESS });
    for (const address of [`${MASKED}3号楼`, '朝阳区示例街***', '朝阳区示例街＊＊＊＊'])
      expect(await refused('city', CUSTOMERS, 'edit', { id, address })).toMatch(/^400 Address.*星号/);
    for (const values of [{ name: 'A', address: MASKED }, { name: '张****' }])
      expect(await refused('city', CUSTOMERS, 'add', { stationId: 1, ...values })).toMatch(/^400.*星号/);
    await done('city', CUSTOMERS, 'edit', { id, address: MASKED, remark: '****重要****' });
    expect(await stored('local_customer', id)).toMatchObject({ address: ADDRESS, remark: '****重要****' });
  });

  test('is refused in a file, unless the row is stored already with that value', async () => {
    await customer({ name: 'Exported', address: ADDRESS });
    expect(
      await upload('customer', `Station,Name,Address\nS0001,Exported,${MASKED}\nS0001,Copied,${MASKED}`),
    ).toMatchObject({ accepted: 0, unchanged: 1, rejected: [{ row: 3, field: 'address' }] });
  });

  test("is left out of a device's record, which is kept", async () => {
    const { barcode } = await office.cylinder();
    const record = { fillingGuid: 'MASKED', cylinderBarcode: barcode, beginTime: fromNow(-5), endWeight: 30 };
    await scales.judge({ ...record, deliveryUser: '张**', deliveryAddress: ADDRESS });
    expect(
      await city.sql(`select delivery_user, delivery_address from filling where filling_guid = 'MASKED'`),
    ).toEqual([{ delivery_user: null, delivery_address: ADDRESS }]);
  });

  test('that was stored gets on no certificate', async () => {
    const [APPLY, REVIEW] = ['VehicleCylinder/VcCertApplication', 'VehicleCylinder/VcReview'];
    const { plateNum } = await office.vehicle();
    const form = { ...PARTICULARS, plateNum, documents: [await office.document()] };
    const address = `${MASKED}3号楼`;
    expect(await refused('driver', APPLY, 'add', { ...form, address })).toMatch(/^400.*星号/);
    const { id } = await done('driver', APPLY, 'add', form);
    await city.sql('update certificate set address = $1 where id = $2', address, id);
    expect(await refused('district', REVIEW, 'approve', { id })).toMatch(/^409.*星号/);
  });
});

test('an input that `when` hides is required only while it is shown', async () => {
  const order = { stationId: 1, customerId: await customer() };
  await done('city', ORDERS, 'add', { ...order, isUrgent: false, reason: null });
  expect(await refused('city', ORDERS, 'add', { ...order, isUrgent: true })).toBe('400 Reason：不能为空');
});

test("`dependsOn` joins no station's order to another's customer, in a new row, an edit or a file", async () => {
  const [own, foreign] = [await customer({ name: 'Own' }), await customer({ name: 'Foreign', stationId: 2 })];
  const { id } = await done('city', ORDERS, 'add', { stationId: 1, customerId: own });
  for (const [action, json] of [
    ['add', { stationId: 1, customerId: foreign }],
    ['edit', { id, customerId: foreign }],
    ['edit', { id, stationId: 2 }],
  ])
    expect(await refused('city', ORDERS, action, json)).toMatch(/^400 Customer.*Station/);
  await done('city', ORDERS, 'edit', { id, stationId: 2, customerId: foreign });
  expect(await upload('order', 'Station,Customer\nS0001,Own\nS0001,Foreign')).toMatchObject({
    accepted: 1,
    rejected: [{ row: 3, field: 'customerId' }],
  });
});

test('`when` on a create holds for the row that the carried input names in the end', async () => {
  const [active, inactive] = [await customer(), await customer({ isActive: false })];
  await done('city', CUSTOMERS, 'order', { stationId: 1, customerId: active });
  expect(await refused('city', CUSTOMERS, 'order', { stationId: 1, customerId: inactive })).toMatch(/^409/);
});

test('each row of a batch is checked by the duplicate rule of its own district', async () => {
  const [first, second] = map(await office.cylinders(2), 'id');
  const elsewhere = map(await office.cylinders(2, {}, 'station2'), 'id');
  await done('district', 'Register/RepeatRule', 'add', { keyFields: '78' });
  await done('city', 'Shop/Cylinders', 'mark', { ids: [first, ...elsewhere], selfCode: 'A' });
  await done('city', 'Shop/Cylinders', 'mark', { ids: elsewhere, selfCode: 'B' });
  for (const json of [
    { ids: [elsewhere[0], second], selfCode: 'A' },
    { ids: [elsewhere[0], first, second], selfCode: 'C' },
  ])
    expect(await refused('city', 'Shop/Cylinders', 'mark', json)).toMatch(/^409.*相同的记录/);
});

describe('a ref that its picker would not offer', () => {
  const [PROBLEMS, LIST] = ['Regulatory/ProblemRecord', 'GasCylinder/CylinderList'];
  const problem = { title: '通道堵塞', source: 'other', severity: 'general' };

  test('is refused where it is set, and passes where it stays or is carried', async () => {
    const [{ id: stationId, complaint_no: sourceNo }] = await city.sql(
      `update complaint set state = 'accepted', station_id = 2, handler_id = 2, complaint_no = 'TS-DISABLED'
       where id = (select min(id) from complaint) returning station_id as id, complaint_no`,
    );
    const cylinder = await office.cylinder({}, 'station2');
    await city.sql('update station set is_valid = false where id = 2');
    try {
      expect(await refused('admin', PROBLEMS, 'add', { ...problem, stationId })).toMatch(
        /^400 .*不在可选之列/,
      );
      const form = await city.get('admin', `/api/forms/${PROBLEMS}/add`, { stationId });
      expect([form.values.stationId, form.notes]).toEqual([
        undefined,
        [expect.stringMatching('不在可选之列')],
      ]);
      expect((await city.upload('admin', csv([line('DISABLED1')]), { stationId })).body.Message).toMatch(
        '不在可选之列',
      );
      await done('admin', LIST, 'edit', { id: cylinder.id, stationId, selfCode: 'KEPT' });
      await done('admin', 'Regulatory/Complaints', 'file', {
        stationId,
        sourceNo,
        title: '停用后仍充装',
        severity: 'general',
      });
    } finally {
      await city.sql('update station set is_valid = true where id = 2');
    }
  });
});

test('a write that is asked to stop at warnings stores nothing until it is sent without that', async () => {
  const { id } = await office.cylinder();
  const url = '/api/actions/Shop/Cylinders/respec';
  const send = (params, spec) => city.call('city', `${url}?${params}`, { json: { id, spec, volume: null } });
  const stopped = await send('stopAtWarnings=true', 'YSP-ODD');
  expect(stopped).toMatchObject({ status: 409, body: { code: 'unconfirmed' } });
  expect((await stored('cylinder', id)).spec).not.toBe('YSP-ODD');
  expect((await send('', 'YSP-ODD')).body).toMatchObject({ changed: 1, warnings: stopped.body.warnings });
  expect((await send('stopAtWarnings=true', 'YSP35.5')).body).toMatchObject({ changed: 1 });
});
