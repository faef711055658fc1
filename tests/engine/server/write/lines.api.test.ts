/** The rows of an owned many, written in their parent's call and on their own. */
import { DefaultQueryExecutor } from 'kysely';
import { map, range } from 'lodash-es';
import { createRow, findRows, updateRow } from 'qiping/plugin';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WEB_ROOT } from '../../../../app/assemble.ts';
import { operatorContext } from '../../../../app/install.ts';
import { smokeWrites } from '../../../../engine/testing/writes/smoke-writes.ts';
import { findAccountByLogin } from '../../../../plugins/login/server/accounts.ts';
import { contractOf } from '../../../support/openapi.ts';
import { LINES, ORDERS, PRODUCT_COUNT, useSalesProject } from '../../../support/sales-project.ts';

const savedOrders = [];
const app = useSalesProject({
  hooks: {
    order: {
      async afterSave({ row, changed }, context) {
        const lines = await findRows(context, 'orderLine', { where: { orderId: row.id } });
        savedOrders.push({ lines: lines.length, hasChangedLines: changed('lines') });
      },
    },
    orderLine: {
      beforeSave({ row, reject, warn }) {
        if (row.quantity === 13) reject('quantity', 'Unlucky');
        if (row.quantity === 99) warn('quantity', 'So many?');
      },
    },
  },
});

const linesOf = (count, more = {}) =>
  range(1, count + 1).map((productId) => ({ productId, price: 2, ...more }));
const addOrder = (lines, login = 'north') => app.done(login, ORDERS, 'add', { customer: 'Ann', lines });
const edit = (values, login = 'north') => app.act(login, ORDERS, 'edit', values);
const formOf = (id, action = 'edit') => app.get('north', `/api/forms/${ORDERS}/${action}`, { Id: id });
const storedLines = (id) =>
  app.sql('select id, product_id as product, quantity from order_line where order_id = $1 order by id', id);
const countOf = async (table) => (await app.sql(`select count(*) from ${table}`))[0].count;
const refusalOf = ({ status, body }) => [status, ...map(body.problems, 'field')];

describe('in the call of their parent', () => {
  test('lines are added with it, logged, and seen by its hook, its total and its detail', async () => {
    const id = await addOrder([
      { productId: 1, price: 2.5, QUANTITY: 2 },
      { productId: 2, price: 1 },
    ]);
    expect(savedOrders.at(-1)).toEqual({ lines: 2, hasChangedLines: true });
    expect(await app.row('north', ORDERS, { id })).toMatchObject({ total: 6 });
    expect((await app.get('north', '/api/detail/order/lines', { Id: id })).list).toMatchObject([
      { productId: 'Product 1', quantity: 2, amount: 5 },
      { productId: 'Product 2', quantity: 1, amount: 1 },
    ]);
    const log = await app.sql('select entity, changes from qiping.audit_log order by id desc limit 3');
    expect(map(log, 'entity')).toEqual(['order', 'orderLine', 'orderLine']);
    expect(log[0].changes).toContainEqual({ name: 'Lines', value: '+2' });
  });

  test('an edit loads them, and changes, removes and adds; without the array they stay', async () => {
    const id = await addOrder(linesOf(3));
    const { values, version, tables } = await formOf(id);
    expect(tables[0].lines[2].current.productId).toEqual({ value: '3', label: 'Product 3' });
    const [first, second] = values.lines;
    // The new line takes the key of the removed one, and the other two swap theirs.
    const lines = [
      { ...first, productId: 2 },
      { id: second.id, productId: 1, quantity: 5 },
      { productId: 3 },
    ];
    expect((await edit({ id, version, lines })).body).toEqual({ id, changed: 1 });
    const stored = await storedLines(id);
    expect(stored).toMatchObject([
      { id: first.id, product: 2, quantity: 1 },
      { id: second.id, product: 1, quantity: 5 },
      { id: second.id + 2, product: 3 },
    ]);
    expect((await edit({ ...(await formOf(id)).values, id })).body.changed).toBe(0);
    await edit({ id, note: 'Ring twice' });
    expect(savedOrders.at(-1)).toEqual({ lines: 3, hasChangedLines: false });
    await edit({ id, lines: [] });
    expect(await storedLines(id)).toEqual([]);
  });

  test('every problem is reported at its cell, and nothing is saved', async () => {
    const counts = [await countOf('orders'), await countOf('order_line')];
    const lines = [
      { productId: 1 },
      { productId: 2, quantity: 0, dueOn: '2027-02-30' },
      { productId: PRODUCT_COUNT + 1 },
      { productId: 3, quantity: 13 },
      { productId: 1 },
      { productId: 4, orderId: 1 },
      { quantity: [1] },
    ];
    const answer = await app.act('north', ORDERS, 'add', { customer: 'Ann', lines });
    expect(refusalOf(answer)).toEqual([
      400,
      ...[
        '1.quantity',
        '1.dueOn',
        '2.productId',
        '3.quantity',
        '4.productId',
        '5',
        '6.productId',
        '6.quantity',
      ].map((cell) => `lines.${cell}`),
    ]);
    expect(answer.body.Message).toContain('Lines, line 4, Quantity: Unlucky');
    expect(refusalOf(await app.act('north', ORDERS, 'add', { lines: [{}] }))).toEqual([
      400,
      'customer',
      'lines.0.productId',
    ]);
    expect([await countOf('orders'), await countOf('order_line')]).toEqual(counts);
  });

  test.each([['text'], [{ productId: 1 }], [[1]], [[null]], [false], [linesOf(1001)], [[]]])(
    'a required table refuses case %# at the table',
    async (lines) => {
      expect(refusalOf(await app.act('north', ORDERS, 'wizard', { customer: 'Ann', lines }))).toEqual([
        400,
        'lines',
      ]);
    },
  );

  test("another parent's line cannot be taken over, nor a line be given twice", async () => {
    const [id, other] = [await addOrder(linesOf(1)), await addOrder(linesOf(1))];
    const [[own], [foreign]] = [await storedLines(id), await storedLines(other)];
    const lines = [{ id: foreign.id, quantity: 9 }, { id: own.id }, { id: own.id }, { id: [own.id] }];
    expect(refusalOf(await edit({ id, lines }))).toEqual([400, 'lines.0', 'lines.2', 'lines.3']);
    expect(await storedLines(other)).toEqual([foreign]);
  });

  test('of two edits from the same version, one is a conflict', async () => {
    const id = await addOrder(linesOf(1));
    const { version } = await formOf(id);
    const answers = await Promise.all(
      [2, 3].map((productId) => edit({ id, version, lines: [{ productId }] })),
    );
    expect(map(answers, 'status').sort()).toEqual([200, 409]);
    expect(await storedLines(id)).toHaveLength(1);
  });

  test("a line's warning stops the call if it is asked to, and a dry run saves nothing", async () => {
    const before = await countOf('orders');
    const json = { customer: 'Ann', lines: linesOf(1, { quantity: 99 }) };
    for (const [option, status] of [
      ['stopAtWarnings', 409],
      ['dryRun', 200],
    ])
      expect(await app.call('north', `/api/actions/${ORDERS}/add?${option}=true`, { json })).toMatchObject({
        status,
        body: { warnings: [{ field: 'lines.0.quantity' }] },
      });
    expect(await countOf('orders')).toBe(before);
  });

  test('a transition edits its own columns, and then the lock holds from every side', async () => {
    const id = await addOrder(linesOf(2));
    const [first, second] = (await formOf(id, 'send')).values.lines;
    const send = (lines) => app.act('north', ORDERS, 'send', { id, lines });
    const packed = [first, second].map((line) => ({ ...line, packed: 1 }));
    expect(refusalOf(await send(undefined))).toEqual([400, 'lines.0.packed', 'lines.1.packed']);
    expect(refusalOf(await send(packed.slice(1)))).toEqual([400, 'lines']);
    expect(refusalOf(await send([...packed, { packed: 1 }]))).toEqual([400, 'lines.2']);
    expect((await send(packed)).status).toBe(200);

    expect(await formOf(id)).toMatchObject({ tables: [{ disabled: true }], notes: ['It has been sent'] });
    for (const answer of [
      await edit({ id, lines: [] }),
      await app.act('north', LINES, 'edit', { id: first.id, quantity: 2 }),
      await app.act('north', LINES, 'add', { orderId: id, productId: 3 }),
      await app.act('north', LINES, 'delete', { id: first.id }),
    ])
      expect(answer.body.Message).toContain('It has been sent');
    expect(await importLines(id, 'Locked')).toMatchObject({ accepted: 0, rejected: [{ row: 2 }] });
    expect((await edit({ id, note: 'Still editable' })).status).toBe(200);
  });

  test('the number of statements does not depend on the number of lines', async () => {
    const spy = vi.spyOn(DefaultQueryExecutor.prototype, 'executeQuery');
    onTestFinished(() => spy.mockRestore());
    async function statementsFor(count) {
      spy.mockClear();
      const id = await addOrder(linesOf(count));
      const { lines } = (await formOf(id)).values;
      const changes = [{ quantity: 2 }, { price: 3 }, { packed: 1 }];
      const kept = lines.slice(count / 2).map((line, index) => ({ ...line, ...changes[index % 3] }));
      await app.done('north', ORDERS, 'edit', { id, lines: [...kept, ...linesOf(count / 2)] });
      await app.done('north', ORDERS, 'delete', { id });
      return spy.mock.calls.length;
    }
    const few = await statementsFor(2);
    expect(few).toBeGreaterThan(20);
    expect(await statementsFor(200)).toBe(few);
  });

  test('a plugin writes them with createRow and updateRow', async () => {
    const context = operatorContext(app.runtime);
    const { id } = await createRow(context, 'order', { customer: 'Bo', shopId: 1, lines: linesOf(2) });
    const [first] = await storedLines(id);
    await updateRow(context, 'order', id, { lines: [{ id: first.id, quantity: 4 }] });
    expect(await storedLines(id)).toEqual([{ ...first, quantity: 4 }]);
  });
});

async function importLines(orderId, customer) {
  await app.sql('update orders set customer = $1 where id = $2', customer, orderId);
  const body = new FormData();
  body.set('file', new Blob([`Order,Product,Quantity\n${customer},Product 1001,1`]), 'lines.csv');
  return (await app.call('north', '/api/import/orderLine', { method: 'POST', body })).body;
}

describe('on their own', () => {
  const listed = async (login, orderId) =>
    (await app.get(login, `/api/data/${LINES}`, { CountPerPage: 500 })).list.filter(
      (line) => line.orderId === orderId,
    );

  test("lines have their parent's scope, and are left out with a retired parent", async () => {
    const id = await addOrder(linesOf(1));
    const [line] = await listed('north', id);
    expect(await listed('south', id)).toEqual([]);
    expect((await app.act('south', LINES, 'edit', { id: line.id, quantity: 2 })).status).toBe(404);
    expect((await app.act('south', LINES, 'add', { orderId: id, productId: PRODUCT_COUNT + 1 })).status).toBe(
      404,
    );
    await app.done('north', ORDERS, 'cancel', { id });
    expect(await listed('north', id)).toEqual([]);
  });

  test("each write of a line makes its parent's open form stale", async () => {
    const id = await addOrder(linesOf(1));
    const [line] = await storedLines(id);
    for (const write of [
      () => app.done('north', LINES, 'edit', { id: line.id, quantity: 2 }),
      () => app.done('north', LINES, 'add', { orderId: id, productId: 2 }),
      () => app.done('north', LINES, 'delete', { id: line.id }),
      () => importLines(id, 'Imported'),
    ]) {
      const { values, version } = await formOf(id);
      await write();
      expect((await edit({ id, version, lines: values.lines })).status).toBe(409);
    }
  });

  test('a parent takes 1,000 lines and no more, and its deletion removes and logs them', async () => {
    const id = await addOrder(linesOf(1000));
    expect(refusalOf(await app.act('north', LINES, 'add', { orderId: id, productId: 1001 }))).toEqual([
      400,
      'orderId',
    ]);
    const logged = await countOf('qiping.audit_log');
    await app.done('north', ORDERS, 'delete', { id });
    expect(await storedLines(id)).toEqual([]);
    expect(await countOf('qiping.audit_log')).toBe(logged + 1001);
  });
});

describe('pasted text', () => {
  const paste = (text, query = '') =>
    app.call('north', `/api/forms/${ORDERS}/add/lines${query}`, { json: { text } });

  test('is read by position, from a column on', async () => {
    expect((await paste('P1\t2\t1,5\t2027/3/4\r\n\r\n"Two\nwords"\tmany\t1,234.50\t\r\n')).body).toEqual({
      hasHeader: false,
      ignored: [],
      lines: [
        {
          number: 1,
          values: { productId: 'P1', quantity: 2, price: 1.5, dueOn: '2027-03-04' },
          problems: {},
        },
        {
          number: 3,
          values: { productId: 'Two\nwords', quantity: 'many', price: 1234.5, dueOn: null },
          problems: { quantity: expect.stringContaining('many') },
        },
      ],
    });
    expect(map((await paste('1,5\n2', '?Column=price')).body.lines, 'values')).toEqual([
      { price: 1.5 },
      { price: 2 },
    ]);
  });

  test('is read by its header, and says what it leaves out', async () => {
    expect((await paste('No.\tquantity\tColour\tProduct*\tAmount\n1\t３\tred\tProduct 7\t9')).body).toEqual({
      hasHeader: true,
      ignored: ['Colour'],
      lines: [{ number: 2, values: { quantity: 3, productId: 'Product 7' }, problems: {} }],
    });
  });

  test.each([['P1\n'.repeat(1001)], [7], ['"P1\t2']])('is refused in case %#', async (text) => {
    expect((await paste(text)).status).toBe(400);
  });
});

test('OpenAPI describes the array', async () => {
  const { faultInBody } = contractOf(await app.get('north', '/api/openapi.json'));
  const faultIn = (lines) => faultInBody('post', `/api/actions/${ORDERS}/edit`, { id: 1, lines });
  expect(faultIn([{ productId: 1 }, { id: 2, price: null }])).toBeUndefined();
  for (const lines of [[{ quantity: 1 }], [{ productId: 'P1' }], linesOf(1001)])
    expect(faultIn(lines)).toBeDefined();
});

test("smoke's writes fill in the tables", async () => {
  const { caller: clerk } = await findAccountByLogin(app.runtime, 'north');
  const tested = await smokeWrites(
    app.runtime,
    WEB_ROOT,
    [clerk],
    [app.runtime.schemas.catalog().pages.get(ORDERS)],
  );
  const results = tested.flatMap((write) => write.results);
  expect(results.filter(({ outcome }) => outcome !== 'passed')).toEqual([]);
  expect(map(results, 'name')).toEqual(
    expect.arrayContaining(
      ['add', 'wizard', 'edit', 'send'].map(
        (name) => `${name} is refused with an unknown id among its lines`,
      ),
    ),
  );
});
