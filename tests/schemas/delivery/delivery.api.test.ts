/** The rules of delivery to the household, all of which are declared in schemas/delivery. */
import { readdirSync, readFileSync } from 'node:fs';
import { map } from 'lodash-es';
import { beforeAll, expect, test } from 'vitest';
import { operatorContext } from '../../../app/install.ts';
import { scheduledJobsOf } from '../../../engine/server/jobs/scheduled-automations.ts';
import { useCity } from '../../support/city.ts';
import { checked, filled, fromNow, useScales } from '../../support/filling-records.ts';
import { day, month, PICTURE, useOffice } from '../../support/workflows.ts';

const city = useCity();
const office = useOffice(city);
const scales = useScales(city);
const { done, refused } = office;

const [ORDERS, CUSTOMERS, LOANS, HAZARDS, SLIPS] = [
  'DeliveryOrders',
  'DeliveryCustomers',
  'CylinderLoans',
  'HouseholdHazards',
  'HandOverSlips',
].map((name) => `GasCylinder/${name}`);

const PASSED = {
  hose: 'passed',
  pressureRegulator: 'passed',
  appliance: 'passed',
  ventilation: 'passed',
  alarm: 'passed',
};

let courierId;
let photo;
let customers = 0;

beforeAll(async () => {
  [{ id: courierId }] = await city.sql(
    `select id from delivery_courier where account_id = (select id from qiping.account where login_code = 'courier')`,
  );
  photo = (await office.send('station', `/api/forms/${HAZARDS}/fix?Field=remedyPhoto`, readFileSync(PICTURE)))
    .body.key;
});

async function rows(login, page, params = {}) {
  const { url } = await city.get(login, `/api/pages/${page}`);
  return (await city.get(login, url, { CountPerPage: 500, ...params })).list;
}

async function addCustomer() {
  const values = {
    name: '王示民',
    partyCode: '11010519491231002X',
    phone: `1009000${String(++customers).padStart(4, '0')}`,
    community: '测试小区',
    address: `${customers}号楼101室`,
  };
  return { ...values, id: (await done('station', CUSTOMERS, 'add', values)).id };
}

const orderFor = (customer, cylinders) => ({
  customerId: customer.id,
  lines: cylinders.map(({ id }) => ({ cylinderId: id, price: 118.5, deposit: 150 })),
});

async function dispatch(customer, cylinders) {
  const { id } = await done('station', ORDERS, 'add', orderFor(customer, cylinders));
  await done('station', ORDERS, 'dispatch', { id, courierId });
  return id;
}

const check = (id, customer, more = {}) =>
  done('courier', ORDERS, 'check', { orderId: id, customerId: customer.id, ...PASSED, ...more });

async function deliver(customer, cylinders, empties = []) {
  const id = await dispatch(customer, cylinders);
  await check(id, customer);
  await done('courier', ORDERS, 'deliver', { id, empties: empties.map(({ id }) => ({ cylinderId: id })) });
  return id;
}

const scan = (cylinders, more = {}) => ({
  direction: 'back',
  holderKind: 'station',
  lines: cylinders.map(({ id }) => ({ cylinderId: id })),
  ...more,
});
const holderOf = async (cylinder) => (await office.archive(cylinder)).holderKind;
const loanOf = async ({ barcode }) => (await rows('station', LOANS, { Barcode: barcode }))[0];
const accountOf = async ({ phone }) => (await rows('station', CUSTOMERS, { Phone: phone }))[0];
const noticesOf = async (login) =>
  map((await city.get(login, '/api/notifications', { CountPerPage: 100 })).list, 'message').join('\n');

test('the module has no code', () => {
  expect(JSON.parse(readFileSync('schemas/delivery/module.json', 'utf8')).plugins).toBeUndefined();
  expect(
    readdirSync('schemas/delivery', { recursive: true }).filter((name) => /\.m?[jt]sx?$/.test(name)),
  ).toEqual([]);
});

test('a cylinder goes to a customer, and an exchange settles its deposit', async () => {
  const [customer, [first, second]] = [await addCustomer(), await office.cylinders(2)];
  expect(await holderOf(first)).toBe('station');
  const id = await dispatch(customer, [first]);
  expect(await office.archive(first)).toMatchObject({ holderKind: 'courier', holderName: '一号站送气工' });
  const { number } = await city.row('courier', ORDERS, { id });
  expect(number).toMatch(/^PS\d{8}-\d{4}$/);
  expect(await noticesOf('courier')).toContain(number);

  expect(await refused('courier', ORDERS, 'deliver', { id })).toMatch(/^409.*入户安检/);
  await check(id, customer);
  await done('courier', ORDERS, 'deliver', { id });
  expect(await holderOf(first)).toBe('customer');
  expect(await city.row('station', ORDERS, { id })).toMatchObject({ state: 'delivered', total: 268.5 });

  const exchange = await deliver(customer, [second], [first]);
  expect(await city.row('station', ORDERS, { id: exchange })).toMatchObject({ total: 118.5 });
  expect(await loanOf(first)).toMatchObject({ state: 'returned', heldDeposit: 0 });
  expect(await accountOf(customer)).toMatchObject({
    heldCount: 1,
    depositBalance: 150,
    phone: expect.stringContaining('****'),
  });

  await done('station', SLIPS, 'add', scan([first]));
  const { list } = await city.get('district', '/api/samr/Cylinder/queryHistoryInfoById', { Id: first.id });
  expect(JSON.stringify(list)).toContain(number);
  expect(
    map(await rows('district', 'GasCylinder/HandOvers', { Barcode: first.barcode }), 'holderKind'),
  ).toEqual(['station', 'courier', 'customer', 'courier']);
});

test('a cylinder that would get no permit, or was overfilled, is refused at its cell', async () => {
  const customer = await addCustomer();
  const [sound, failed, overfilled] = await office.cylinders(3);
  const overdue = await office.cylinder({ 制造年月: month(-60) });
  await scales.checks(checked(failed.barcode, fromNow(-5), { passed: false }));
  await scales.fillings(filled(overfilled.barcode, fromNow(-5), { endWeight: 34, fillingWeight: 17.5 }));
  const { status, body } = await city.act(
    'station',
    ORDERS,
    'add',
    orderFor(customer, [sound, overdue, failed, overfilled]),
  );
  expect(status).toBe(400);
  expect(body.problems).toEqual([
    { field: 'lines.1.cylinderId', Message: expect.stringContaining('超期未检') },
    { field: 'lines.2.cylinderId', Message: expect.stringContaining('检查不合格') },
    { field: 'lines.3.cylinderId', Message: expect.stringContaining('超量') },
  ]);
  expect(
    await refused(
      'station',
      SLIPS,
      'add',
      scan([overdue], { direction: 'out', holderKind: 'courier', courierId }),
    ),
  ).toContain('超期未检');
  await done('station', SLIPS, 'add', scan([overdue]));
});

test('a cylinder that is stopped after its order is neither dispatched nor delivered', async () => {
  const [customer, [waiting, onItsWay]] = [await addCustomer(), await office.cylinders(2)];
  const { id } = await done('station', ORDERS, 'add', orderFor(customer, [waiting]));
  const dispatched = await dispatch(customer, [onItsWay]);
  await check(dispatched, customer);
  await city.sql('update cylinder set cylinder_status = 7 where id = any ($1::bigint[])', [
    waiting.id,
    onItsWay.id,
  ]);
  expect(await refused('station', ORDERS, 'dispatch', { id, courierId })).toContain('非在用瓶');
  expect(await refused('courier', ORDERS, 'deliver', { id: dispatched })).toContain('非在用瓶');
  await done('courier', ORDERS, 'bringBack', { id: dispatched, reason: '气瓶已停用' });
  expect(await holderOf(onItsWay)).toBe('station');
  await done('station', ORDERS, 'cancel', { id: dispatched, reason: '换瓶' });
});

test('a cylinder has one holder at a time', async () => {
  const [one, other, [cylinder, next]] = [
    await addCustomer(),
    await addCustomer(),
    await office.cylinders(2),
  ];
  const id = await dispatch(one, [cylinder]);
  expect(await refused('station', ORDERS, 'add', orderFor(other, [cylinder]))).toContain('未送达的配送单');
  await check(id, one);
  await done('courier', ORDERS, 'deliver', { id });
  expect((await city.act('station', ORDERS, 'add', orderFor(other, [next, cylinder]))).body.problems).toEqual(
    [{ field: 'lines.1.cylinderId', Message: expect.stringContaining('还记在用户名下') }],
  );

  const offer = {
    cylinderBarcode: cylinder.barcode,
    receiverId: await city.idOf('station', 'station_code', 'S0002'),
    reason: '转站',
  };
  expect(await refused('station', 'Register/Transfer', 'add', offer)).toMatch(/^400.*还记在用户名下/);

  const another = await dispatch(other, [next]);
  await check(another, other);
  expect(
    await refused('courier', ORDERS, 'deliver', { id: another, empties: [{ cylinderId: cylinder.id }] }),
  ).toMatch(new RegExp(`${cylinder.barcode}.*另一位用户`));
  const toCourier = scan([await office.cylinder(), cylinder], {
    direction: 'out',
    holderKind: 'courier',
    courierId,
  });
  expect(await refused('station', SLIPS, 'add', toCourier)).toMatch(
    new RegExp(`^409.*${cylinder.barcode}.*还记在用户名下`),
  );
  await done('station', SLIPS, 'add', scan([next]));
  expect(await refused('courier', ORDERS, 'deliver', { id: another })).toMatch(/^409.*另行交接/);
});

test('a grave hazard stops deliveries until it is put right, and again if the remedy is rejected', async () => {
  const [customer, [cylinder, next]] = [await addCustomer(), await office.cylinders(2)];
  const id = await dispatch(customer, [cylinder]);
  const visit = { orderId: id, customerId: customer.id, ...PASSED, hose: 'failed' };
  expect(await refused('courier', ORDERS, 'check', visit)).toMatch(/^400.*登记一条隐患/);
  const description = '软管被鼠咬穿';
  await check(id, customer, { ...visit, hazards: [{ item: 'hose', severity: 'grave', description, photo }] });
  expect(await refused('courier', ORDERS, 'deliver', { id })).toMatch(/^409.*严重隐患/);
  expect(await refused('station', ORDERS, 'add', orderFor(customer, [next]))).toMatch(/^400.*严重隐患/);
  expect(await noticesOf('district')).toContain(description);
  expect(await noticesOf('station2')).not.toContain(description);

  const hazard = await city.row('station', HAZARDS, { description });
  expect(hazard.deadline).toBe(day(7));
  const remedy = { remedy: '已换金属软管', remedyPhoto: photo };
  await done('courier', HAZARDS, 'fix', { id: hazard.id, ...remedy });
  await done('district', HAZARDS, 'reject', { id: hazard.id, reason: '照片不是这一户' });
  expect(await accountOf(customer)).toMatchObject({ isStopped: true });
  await done('station', HAZARDS, 'fix', {
    id: (await city.row('station', HAZARDS, { description, state: 'open' })).id,
    ...remedy,
  });
  await done('courier', ORDERS, 'deliver', { id });
});

test('a wrong return, a loss and a wrong deposit are undone by further entries', async () => {
  const [customer, cylinder] = [await addCustomer(), await office.cylinder()];
  await deliver(customer, [cylinder]);
  const { id } = await loanOf(cylinder);
  const correction = { loanId: id, customerId: customer.id, reason: '多记了' };
  expect(await refused('station', LOANS, 'correctDeposit', { ...correction, amount: -151 })).toMatch(
    /^400.*押金余额/,
  );
  await done('station', LOANS, 'correctDeposit', { ...correction, amount: -30 });
  await done('station', SLIPS, 'add', scan([cylinder]));
  await done('station', LOANS, 'reopen', { id, reason: '扫错了' });
  expect(await holderOf(cylinder)).toBe('customer');
  await done('station', LOANS, 'lose', { id, reason: '用户失联' });
  await done('station', SLIPS, 'add', scan([cylinder]));
  const entries = await rows('station', 'GasCylinder/DeliveryDeposits', { Phone: customer.phone });
  expect(map(entries, 'amount').reverse()).toEqual([150, -30, -120, 120, -120]);
  expect(await loanOf(cylinder)).toMatchObject({ state: 'returned', heldDeposit: 0 });
});

test('a courier sees only their own orders, and needs a valid certificate', async () => {
  const [customer, cylinder] = [await addCustomer(), await office.cylinder()];
  const { id } = await done('station', ORDERS, 'add', orderFor(customer, [cylinder]));
  expect(await city.row('courier', ORDERS, { id })).toBeUndefined();
  expect((await city.call('courier', `/api/documents/${ORDERS}/note?Id=${id}`)).status).toBe(404);
  expect(await city.row('station2', ORDERS, { id })).toBeUndefined();
  await done('station', 'GasCylinder/Couriers', 'edit', { id: courierId, certificateExpiry: day(-1) });
  expect(await refused('station', ORDERS, 'dispatch', { id, courierId })).toMatch(/^400.*从业证已过期/);
  await done('station', 'GasCylinder/Couriers', 'edit', { id: courierId, certificateExpiry: day(300) });
});

test('a regulator gets from an address to its cylinders, and the station is told of those to fetch', async () => {
  const [customer, [old, stopped]] = [await addCustomer(), await office.cylinders(2)];
  await deliver(customer, [old, stopped]);
  const atAddress = { Community: '测试', Address: customer.address };
  expect(map(await rows('district', LOANS, atAddress), 'barcode').sort()).toEqual([
    old.barcode,
    stopped.barcode,
  ]);
  expect(await rows('district', LOANS, { Address: '号楼101室' })).toEqual([]);

  await city.sql(
    `update cylinder_loan set lent_at = now() - interval '181 days' where cylinder_id = $1`,
    old.id,
  );
  await city.sql('update cylinder set cylinder_status = 7 where id = $1', stopped.id);
  expect(map(await rows('district', 'GasCylinder/HeldTooLong', atAddress), 'barcode')).toEqual([old.barcode]);
  expect(map(await rows('district', 'GasCylinder/UnfitInHomes', atAddress), 'barcode')).toEqual([
    stopped.barcode,
  ]);
  const context = operatorContext(city.runtime);
  const jobs = scheduledJobsOf(city.runtime.registry, context.catalog);
  for (const name of ['heldTooLong', 'unfitInHome']) await jobs.get(`cylinderLoan.${name}`).run(context);
  expect(await noticesOf('station')).toMatch(
    new RegExp(`${stopped.barcode} 已不能使用[^]*${old.barcode} .*181 天`),
  );
});

test("a scale's delivery fields join the chain, and a filling brings a cylinder back to its station", async () => {
  const cylinder = await office.cylinder();
  const delivery = { deliveryTime: fromNow(-200), deliveryOperator: '老李', deliveryUser: '张例华' };
  await scales.fillings(filled(cylinder.barcode, fromNow(-300), delivery));
  expect(await holderOf(cylinder)).toBe('customer');
  const history = await city.get('district', '/api/samr/Cylinder/queryHistoryInfoById', { Id: cylinder.id });
  expect(JSON.stringify(history)).toContain('老李');
  await scales.fillings(filled(cylinder.barcode, fromNow(-100)));
  expect(await holderOf(cylinder)).toBe('station');
});

test('the note keeps the values that it was delivered with', async () => {
  const customer = await addCustomer();
  const id = await deliver(customer, [await office.cylinder()]);
  await done('station', CUSTOMERS, 'edit', { id: customer.id, phone: '10099999999' });
  const note = JSON.stringify(
    await city.get('courier', `/api/documents/${ORDERS}/note`, { Id: id, Reveal: true }),
  );
  expect(note).toContain(customer.phone);
  expect(note).toContain('268.50');
});

test('a courier whose certificate runs out delivers no more, and one who has left is signed out', async () => {
  const customer = await addCustomer();
  const id = await dispatch(customer, [await office.cylinder()]);
  await check(id, customer);
  await done('station', 'GasCylinder/Couriers', 'edit', { id: courierId, certificateExpiry: day(-1) });
  expect(await refused('courier', ORDERS, 'deliver', { id })).toContain('从业证已过期');
  await done('station', 'GasCylinder/Couriers', 'edit', { id: courierId, isValid: false });
  expect((await city.call('courier', `/api/pages/${ORDERS}`)).status).toBe(401);
});
