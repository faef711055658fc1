import { map, range, sortBy } from 'lodash-es';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { WEB_ROOT } from '../../../../app/assemble.ts';
import { operatorContext } from '../../../../app/install.ts';
import { dayOf, shiftDay } from '../../../../engine/schema/calendar.ts';
import { meetsCondition } from '../../../../engine/schema/input-condition.ts';
import { withParams } from '../../../../engine/schema/url.ts';
import { runInTransaction } from '../../../../engine/server/audit-log.ts';
import { createRow, updateRow } from '../../../../engine/server/write/write-rows.ts';
import { smokeWrites } from '../../../../engine/testing/writes/smoke-writes.ts';
import { findAccountByLogin } from '../../../../plugins/login/server/accounts.ts';
import { useSmallProject } from '../../../support/small-project.ts';
import { VALIDATED_FILES } from '../../../support/validated-project.ts';

const app = useSmallProject(VALIDATED_FILES);
const ids = {};

const at = (time) => ({ ...operatorContext(app.runtime), ...(time && { now: new Date(time) }) });
const create = (entity, values, time) => createRow(at(time), entity, values);
const act = (page, action, values) => app.act('clerk', `Shop/${page}`, action, values);
const stored = async (id) => (await app.sql('select * from orders where id = $1', id))[0];
const inDays = (days) => shiftDay(dayOf(new Date()), { days });
const formOf = (action, params) => app.get('clerk', `/api/forms/Shop/${action}`, params);

async function saved(page, action, values) {
  const { status, body } = await act(page, action, values);
  expect(status, JSON.stringify(body)).toBe(200);
  return body;
}

const addOrder = async (values = {}) => (await saved('Orders', 'add', values)).id;
const numberOf = async (values) => (await stored(await addOrder(values))).number;
const serialOf = (number) => Number(number.split('-')[1]);

/** The messages of a 400, by input. */
async function refused(page, action, values) {
  const { status, body } = await act(page, action, values);
  expect(status, JSON.stringify(body)).toBe(400);
  return Object.fromEntries(body.problems.map(({ field, Message }) => [field, Message]));
}

async function upload(entity, lines, params = {}) {
  const body = new FormData();
  body.set('file', new Blob([lines.join('\n')]), 'rows.csv');
  const reply = await app.call('clerk', withParams(`/api/import/${entity}`, params), {
    method: 'POST',
    body,
  });
  expect(reply.status, JSON.stringify(reply.body)).toBe(200);
  return reply.body;
}

async function countStatements(work) {
  const spy = vi.spyOn(Object.getPrototypeOf(app.runtime.database.sql.getExecutor()), 'executeQuery');
  onTestFinished(() => spy.mockRestore());
  spy.mockClear();
  await work();
  return spy.mock.calls.length;
}

beforeAll(async () => {
  ids.branch = (await create('branch', { name: 'North' })).id;
  const account = { loginCode: 'clerk', userName: 'Clerk', role: 'clerk', branchId: ids.branch };
  ids.clerk = (await create('account', account)).id;
  ids.limited = (await create('customer', { name: 'Limited', creditLimit: 100 })).id;
  ids.blocked = (await create('customer', { name: 'Barred', isBlocked: true })).id;
});

describe('a rule', () => {
  const EARLY = { orderedOn: '2024-03-10', dueOn: '2024-03-09' };

  test('refuses a new row and an edit at its input, in the language of the caller', async () => {
    expect(await refused('Orders', 'add', EARLY)).toEqual({ dueOn: 'is before 2024-03-10' });
    const id = await addOrder({ orderedOn: '2024-03-01', dueOn: '2024-03-09' });
    const { body } = await app.call('clerk', '/api/actions/Shop/Orders/edit', {
      json: { id, orderedOn: '2024-03-10' },
      headers: { 'accept-language': 'de' },
    });
    expect(body.problems).toEqual([{ field: 'dueOn', Message: 'liegt vor dem 2024-03-10' }]);
  });

  test('passes on an empty value, also under "not", and reads a ref', async () => {
    const { id: customerId } = await create('customer', { name: 'Unknown' });
    await addOrder({ dueOn: null, customerId });
    expect(await refused('Orders', 'add', { customerId: ids.blocked })).toEqual({ customerId: 'is blocked' });
  });

  test("holds for a plugin's write, and for a line at its cell", async () => {
    await expect(create('order', EARLY)).rejects.toMatchObject({ status: 400 });
    const lines = [{ amount: 1 }, { amount: 0 }];
    expect(await refused('Orders', 'add', { lines })).toEqual({ 'lines.1.amount': 'must be above zero' });
  });

  test('only warns with that severity', async () => {
    const { warnings } = await saved('Orders', 'add', { dueOn: inDays(400) });
    expect(warnings).toEqual([{ field: 'dueOn', Message: 'Due: is far off' }]);
  });

  test('lets an older row that breaks it go on, until what it requires is changed', async () => {
    const id = await addOrder({ lines: [{ amount: 1 }] });
    await app.sql("update orders set ordered_on = '2024-03-10', due_on = '2024-03-01' where id = $1", id);
    await saved('Orders', 'edit', { id, customerId: ids.limited });
    await saved('Orders', 'send', { id });
    expect(await refused('Orders', 'edit', { id, dueOn: '2024-03-02' })).toHaveProperty('dueOn');
    await saved('Orders', 'edit', { id, dueOn: '2024-03-10' });
  });

  test('names the row and column in an import and in its preview', async () => {
    const file = ['Ordered,Due,Customer', '2024-03-10,2024-03-09,', '2024-03-10,2024-03-10,', ',,Barred'];
    for (const dryRun of [true, false])
      expect(await upload('order', file, { dryRun })).toMatchObject({
        accepted: 1,
        rejected: [
          { row: 2, column: 'Due', Message: 'Due: is before 2024-03-10' },
          { row: 4, column: 'Customer' },
        ],
      });
  });

  test('holds for a row that addMissing adds, as does a pattern', async () => {
    expect(await refused('Customers', 'add', { name: 'Ann', routeId: 'R0' })).toEqual({
      routeId: 'Name: is reserved',
    });
    expect(await upload('customer', ['Name,Route', 'Ann,North', 'Bob,R7', 'Cy,R7'])).toMatchObject({
      accepted: 2,
      rejected: [{ row: 2, column: 'Route' }],
    });
    expect(await app.sql('select name from route')).toEqual([{ name: 'R7' }]);
  });

  test('takes as many statements for a long file as for a short one', async () => {
    const importing = (count) => () =>
      upload('order', [
        'Ordered,Due',
        ...range(count).map((index) => `2024-03-10,2024-03-0${9 - (index % 9)}`),
        '2024-03-10,',
      ]);
    await importing(1)();
    expect(await countStatements(importing(200))).toBe(await countStatements(importing(2)));
  });
});

describe('a rule that reads lines', () => {
  const limitedOrder = (...amounts) =>
    addOrder({ customerId: ids.limited, lines: amounts.map((amount) => ({ amount })) });
  const linesOf = (id) => app.sql('select id, amount from order_line where order_id = $1 order by id', id);

  test("is judged with the lines of its row's call, also in a dry run", async () => {
    const order = (amount) => ({ customerId: ids.limited, lines: [{ amount: 60 }, { amount }] });
    expect(await refused('Orders', 'add', order(40.01))).toEqual({ lines: 'Above the limit' });
    const tried = (amount) =>
      app.call('clerk', '/api/actions/Shop/Orders/add?dryRun=true', { json: order(amount) });
    expect([(await tried(41)).status, (await tried(40)).status]).toEqual([400, 200]);
    const id = await addOrder(order(40));
    await saved('Orders', 'editLines', { id, lines: [{ amount: 100 }] });
    expect(await refused('Orders', 'editLines', { id, lines: [{ amount: 101 }] })).toHaveProperty('lines');
    expect(map(await linesOf(id), 'amount').map(Number)).toEqual([100]);
  });

  test('refuses a transition, and only the rows at fault in a bulk action', async () => {
    const [empty, filled] = [await limitedOrder(), await limitedOrder(1)];
    expect(await refused('Orders', 'send', { id: empty })).toEqual({ lines: 'Add a line' });
    const { results } = await app.post('clerk', '/api/actions/Shop/Orders/send?Each=true', {
      ids: [empty, filled],
    });
    expect(map(results, 'status')).toEqual(['refused', 'done']);
    expect([(await stored(empty)).state, (await stored(filled)).state]).toEqual(['draft', 'sent']);
  });

  test('is judged when a line is added, changed, moved or deleted by itself', async () => {
    const [orderId, other] = [await limitedOrder(60), await limitedOrder()];
    await saved('Orders', 'send', { id: orderId });
    const [{ id }] = await linesOf(orderId);
    expect(await refused('Lines', 'add', { orderId, amount: 41 })).toEqual({ orderId: 'Above the limit' });
    expect(await refused('Lines', 'edit', { id, amount: 101 })).toEqual({ orderId: 'Above the limit' });
    expect(await refused('Lines', 'edit', { id, orderId: other })).toEqual({ orderId: 'Add a line' });
    expect(await refused('Lines', 'delete', { id })).toEqual({ orderId: 'Add a line' });
  });

  test('may be broken in the middle of a transaction', async () => {
    const orderId = await limitedOrder(100);
    const [{ id }] = await linesOf(orderId);
    await runInTransaction(at(), async (transaction) => {
      await createRow(transaction, 'orderLine', { orderId, amount: 50 });
      await updateRow(transaction, 'orderLine', id, { amount: 50 });
    });
    expect(await linesOf(orderId)).toHaveLength(2);
  });

  test('cannot be passed by writes at the same moment', async () => {
    const orderId = await limitedOrder();
    const replies = await Promise.all(range(6).map(() => act('Lines', 'add', { orderId, amount: 40 })));
    expect(sortBy(map(replies, 'status'))).toEqual([200, 200, 400, 400, 400, 400]);
  });

  test('lets an older row that breaks it be edited and put right', async () => {
    const orderId = await limitedOrder(50);
    await app.sql('update order_line set amount = 500 where order_id = $1', orderId);
    const [{ id }] = await linesOf(orderId);
    await saved('Lines', 'edit', { id, item: 'Hose' });
    await saved('Orders', 'edit', { id: orderId, dueOn: inDays(9) });
    await refused('Lines', 'add', { orderId, amount: 1 });
    await saved('Lines', 'edit', { id, amount: 99 });
  });

  test('refuses the imported lines of the parent that they would break, in the preview too', async () => {
    const [full, free] = [await limitedOrder(90), await limitedOrder()];
    const [a, b] = [(await stored(full)).number, (await stored(free)).number];
    for (const dryRun of [true, false]) {
      const reply = await upload('orderLine', ['Order,Amount', `${a},6`, `${b},70`, `${a},6`], { dryRun });
      expect(reply).toMatchObject({ accepted: 1, rejected: [2, 4].map((row) => ({ row, column: 'Order' })) });
      expect([(await linesOf(full)).length, (await linesOf(free)).length]).toEqual([1, dryRun ? 0 : 1]);
    }
  });
});

describe('a pattern', () => {
  test('is explained by its message or by the example', async () => {
    expect(await refused('Customers', 'add', { name: 'A', phone: '123', postcode: '1234' })).toEqual({
      phone: 'is not in the right format. Write it like 13800000000',
      postcode: 'has five digits',
    });
    const reply = await upload('customer', ['Name,Postcode', 'B,1011a', 'C,10115']);
    expect(reply).toMatchObject({ accepted: 1, rejected: [{ row: 2, column: 'Postcode' }] });
  });

  test('leaves an older value alone, and never reaches the validator of the browser', async () => {
    const [{ id }] = await app.sql("insert into customer (name, phone) values ('Old', 'none') returning id");
    await saved('Customers', 'edit', { id, name: 'Older', phone: 'none' });
    expect((await formOf('Customers/add')).schema.properties.phone).not.toHaveProperty('pattern');
  });

  test('is in the description of the API, as are rules and defaults', async () => {
    const description = JSON.stringify(await app.get('clerk', '/api/openapi.json'));
    for (const text of ['400 `lines`: Add a line', 'Required under some conditions', 'taken from the caller'])
      expect(description).toContain(text);
    expect(description).toContain('"pattern":"^\\\\d{5}$"');
  });
});

describe('requiredWhen', () => {
  test('holds in a call, an import and a transition', async () => {
    await saved('Customers', 'add', { name: 'Home' });
    expect(await refused('Customers', 'add', { name: 'Firm', isBusiness: true })).toEqual({
      taxNumber: 'must not be empty',
    });
    const reply = await upload('customer', ['Name,Business', 'Firm,yes', 'Flat,no']);
    expect(reply).toMatchObject({ accepted: 1, rejected: [{ row: 2, column: 'Tax number' }] });
    const id = await addOrder();
    expect(await refused('Orders', 'cancel', { id })).toHaveProperty('reason');
    await saved('Orders', 'cancel', { id, reason: 'Moved away' });
  });

  test('tells the form when to mark the input', async () => {
    const isMarked = async (name, values, ...form) =>
      meetsCondition(
        values,
        (await formOf(...form)).inputs.find((input) => input.name === name).requiredWhen,
      );
    expect(await isMarked('taxNumber', { isBusiness: true }, 'Customers/add')).toBe(true);
    expect(await isMarked('taxNumber', { isBusiness: false }, 'Customers/add')).toBe(false);
    const Id = await addOrder();
    expect(await isMarked('reason', {}, 'Orders/cancel', { Id })).toBe(true);
    expect(await isMarked('reason', {}, 'Orders/edit', { Id })).toBe(false);
  });
});

describe('a default', () => {
  test('fills the form, a call and an import alike', async () => {
    const expected = {
      orderedOn: inDays(0),
      dueOn: inDays(7),
      takenBy: 'clerk',
      accountId: ids.clerk,
      branchId: ids.branch,
    };
    expect((await formOf('Orders/add')).values).toMatchObject(expected);
    await addOrder({ reason: 'default' });
    await upload('order', ['Reason,Ordered', 'default,']);
    const rows = await app.sql(
      `select ordered_on::text as "orderedOn", due_on::text as "dueOn", taken_by as "takenBy",
        account_id as "accountId", branch_id as "branchId" from orders where reason = 'default'`,
    );
    expect(rows).toEqual([expected, expected]);
  });

  test("follows the project's time zone, and is empty for a caller who has no such thing", async () => {
    expect(await create('order', {}, '2024-03-30T23:30:00Z')).toMatchObject({
      orderedOn: '2024-03-31',
      dueOn: '2024-04-07',
      takenAt: '2024-03-31T00:30:00+01:00',
      accountId: null,
      branchId: null,
    });
  });

  test('can be cleared, and does not come back in an edit', async () => {
    const id = await addOrder({ dueOn: null });
    await saved('Orders', 'edit', { id, reason: 'Later' });
    expect((await stored(id)).due_on).toBeNull();
  });
});

describe('a sequence', () => {
  test('gives no number to a refused write, a dry run or a preview', async () => {
    const first = await numberOf();
    await refused('Orders', 'add', { customerId: ids.limited, lines: [{ amount: 101 }] });
    await app.post('clerk', '/api/actions/Shop/Orders/add?dryRun=true', {});
    const { rows } = await upload('order', ['Reason,Ordered', 'Urgent,'], { dryRun: true });
    expect(rows).toMatchObject([{ number: '…' }]);
    expect(serialOf(await numberOf())).toBe(serialOf(first) + 1);
  });

  test('has no repeats and no gaps under concurrent writes', async () => {
    const serials = sortBy((await Promise.all(range(12).map(() => numberOf()))).map(serialOf));
    expect(serials).toEqual(range(serials[0], serials[0] + 12));
  });

  test("restarts at the project's New Year", async () => {
    const numbers = [];
    for (const time of ['22:59:58', '23:00:00', '22:59:59'])
      numbers.push((await create('order', {}, `2030-12-31T${time}Z`)).number);
    expect(numbers).toEqual(['PO2030-0001', 'PO2031-0001', 'PO2030-0002']);
  });

  test('goes on above the numbers that the table holds, and outgrows its digits', async () => {
    const insert = (number) =>
      app.sql("insert into orders (number, ordered_on) values ($1, '2024-01-01')", number);
    const next = async () => (await create('order', {}, '2040-06-01')).number;
    await Promise.all(['PO2040-0041', 'PO2040-99x', `PO2040-${'9'.repeat(30)}`].map(insert));
    expect(await next()).toBe('PO2040-0042');
    await Promise.all(['PO2040-0043', 'PO2040-9999'].map(insert));
    expect(await next()).toBe('PO2040-10000');
    await app.sql("delete from orders where number = 'PO2040-10000'");
    expect(await next()).toBe('PO2040-10001');
  });

  test("numbers a file's rows in order, above those that bring a number", async () => {
    const series = `PO${inDays(0).slice(0, 4)}`;
    await upload('order', ['Number,Reason', ',file', `${series}-5000,file`, 'OLD-7,file', ',file']);
    expect(
      map(await app.sql("select number from orders where reason = 'file' order by id"), 'number'),
    ).toEqual([`${series}-5001`, `${series}-5000`, 'OLD-7', `${series}-5002`]);
    expect(await upload('order', ['Number,Reason', 'OLD-7,file'])).toMatchObject({
      accepted: 0,
      unchanged: 1,
    });
  });

  test('is in no default form, and cannot be changed', async () => {
    expect(map((await formOf('Orders/add')).inputs, 'name')).not.toContain('number');
    await expect(updateRow(at(), 'order', await addOrder(), { number: 'X' })).rejects.toMatchObject({
      status: 400,
    });
  });
});

test('smoke gets every form accepted, and tries its patterns, rules, numbers and defaults', async () => {
  const { caller } = await findAccountByLogin(app.runtime, 'clerk');
  const pages = ['Customers', 'Orders'].map((name) =>
    app.runtime.schemas.catalog().pages.get(`Shop/${name}`),
  );
  const results = (await smokeWrites(app.runtime, WEB_ROOT, [caller], pages)).flatMap(
    (write) => write.results,
  );
  expect(results.filter(({ outcome }) => outcome !== 'passed')).toEqual([]);
  expect(map(results, 'name')).toEqual(
    expect.arrayContaining([
      'add is refused against the pattern of postcode',
      'add is refused against the rule dueAfterOrder',
      'add fills in its numbers and default dates',
      'cancel is refused against the rule reason',
    ]),
  );
});
