import fc from 'fast-check';
import { find, keyBy, map, times } from 'lodash-es';
import { beforeAll, describe, expect, test } from 'vitest';
import XLSX from 'xlsx';
import { WEB_ROOT } from '../../../../app/assemble.ts';
import { operatorContext } from '../../../../app/install.ts';
import { formulaKind } from '../../../../engine/schema/link/formula/field.ts';
import { linkFormula } from '../../../../engine/schema/link/formula/formula.ts';
import { FUNCTIONS } from '../../../../engine/schema/link/formula/functions.ts';
import { SourceLocation, tryLink } from '../../../../engine/schema/load/source-location.ts';
import { ALWAYS } from '../../../../engine/schema/model.ts';
import { selectSql, withIds } from '../../../../engine/server/query/query.ts';
import { readRows } from '../../../../engine/server/query/read.ts';
import { startTarget } from '../../../../engine/testing/local-target.ts';
import { smokeTest } from '../../../../engine/testing/smoke.ts';
import { compare, numberFormulas, parseFraction, round } from '../../../support/formula-oracle.ts';
import { useFormulaProject } from '../../../support/formula-project.ts';
import { readAll } from '../../../support/openapi-conformance.ts';

const app = useFormulaProject();
const SEEDED = { seed: 18 };
const [NORTH, SOUTH] = [1, 2];
const [PEN, INK, SOUTH_ONLY] = [1, 2, 3];
const [ANN, BOB] = [1, 2];
const orders = {};

const sheetOf = async (login, page) => XLSX.read(await app.list(login, page, { isExport: true })).Sheets;
const cellsOf = (sheets) => XLSX.utils.sheet_to_json(Object.values(sheets)[0], { header: 1 }).slice(1);

beforeAll(async () => {
  await app.sql(`insert into branch (name) values ('North'), ('South')`);
  await app.sql(
    `insert into customer (name, phone, tariff) values ('Ann', '13912345678', 4), ('Bob', null, 5)`,
  );
  await app.sql(`insert into product (name, branch_id, price, cost)
    values ('Pen', 1, 0.1, 0.05), ('Ink', 1, 19.99, 10), ('Map', 2, 7, 1)`);
  for (const [loginCode, role, branchId] of [
    ['north', 'clerk', NORTH],
    ['south', 'clerk', SOUTH],
    ['buyer', 'buyer', NORTH],
  ])
    await app.add('admin', 'Setting/User', {
      loginCode,
      userName: loginCode,
      role,
      kind: 'branch',
      branchId,
    });
  const order = (branchId, customerId, lines, more = {}) =>
    app.add('admin', 'Shop/Orders', {
      branchId,
      customerId,
      lines: lines.map(([productId, quantity]) => ({ productId, quantity })),
      ...more,
    });
  orders.large = await order(
    NORTH,
    ANN,
    [
      [PEN, 3],
      [INK, 2],
      [INK, 500],
    ],
    { discount: 0.28 },
  );
  orders.empty = await order(NORTH, BOB, []);
  orders.gift = await order(NORTH, BOB, [[PEN, 1]], { kind: 'gift' });
  orders.south = await order(SOUTH, ANN, [[SOUTH_ONLY, 1]]);
  await app.sql('update order_line set is_void = true where quantity = 500');
});

describe('a formula field', () => {
  const totals = async (page, params) => map((await app.list('admin', page, params)).list, 'total');

  test('adds up the lines that are not retired, and sorts, filters and exports like a column', async () => {
    expect(await totals('Orders')).toEqual([40, 0, 0.1, 7]);
    expect(await totals('Orders', { SortField: 'total', SortOrder: 'desc' })).toEqual([40, 7, 0.1, 0]);
    expect(await totals('Orders', { TotalStart: 0.1, TotalEnd: 7 })).toEqual([0.1, 7]);
    expect(await totals('Large')).toEqual([40]);
    expect(map(cellsOf(await sheetOf('admin', 'Orders')), 0)).toEqual([40, 0, 0.1, 7]);
  });

  test('is measured', async () => {
    expect((await app.list('admin', 'Sales')).summary).toMatchObject({ sum: 47.1, mean: 11.78 });
  });

  test('is hidden from whoever may not see a field that it reads, whatever its own visibleTo says', async () => {
    expect((await app.list('north', 'Orders')).list[0]).not.toHaveProperty('margin');
    expect((await app.list('buyer', 'Orders')).list[0].margin).toBe(19.85);
  });

  test('is masked whole if it reads a personal detail', async () => {
    expect((await app.list('north', 'Orders')).list[0].contact).toBe('****');
  });

  test('is withheld where a field that it reads is', async () => {
    expect(map((await app.list('north', 'Orders')).list, 'tariff')).toEqual([8, 10, null]);
  });

  test('over rows outside the scope is empty, in lists, searches and reports, unless it says ignoreScope', async () => {
    expect((await app.list('admin', 'Customers')).list).toMatchObject([{ turnover: 47 }, { turnover: 0.1 }]);
    expect((await app.list('north', 'Customers')).list).toMatchObject([
      { turnover: null, orderCount: 2 },
      { turnover: 0.1, orderCount: 2 },
    ]);
    expect((await app.list('north', 'Customers', { TurnoverStart: 1 })).list).toEqual([]);
    expect((await app.list('north', 'Turnover')).summary).toMatchObject({ sum: 0.1, mean: 0.1 });
    const { list } = await app.list('north', 'Turnover', { DrillColumn: 'sum' });
    expect(map(list, 'id')).toEqual([BOB]);
  });
});

describe("a form's formulas", () => {
  const preview = (login, action, json) => app.call(login, `/api/formulas/Shop/Orders/${action}`, { json });
  const lines = [
    { productId: INK, quantity: 1 },
    { productId: PEN, quantity: 100 },
  ];

  test('give what the list shows once the form is saved, and write nothing', async () => {
    const form = { branchId: NORTH, customerId: BOB, discount: 1, lines };
    const { body } = await preview('buyer', 'add', form);
    expect(body).toEqual({
      values: { total: 28.99, margin: 13.99, tariff: 10, contact: '****' },
      lines: {
        lines: [
          { amount: 19.99, share: 66.7 },
          { amount: 10, share: 33.3 },
        ],
      },
    });
    expect((await app.list('buyer', 'Orders')).totalCount).toBe(3);
    const id = await app.add('buyer', 'Shop/Orders', form);
    expect((await app.list('buyer', 'Orders')).list.at(-1)).toEqual({ id, ...body.values });
    await app.sql('delete from order_line where order_id = $1', id);
    await app.sql('delete from orders where id = $1', id);
  });

  test('take what an edit leaves out from the stored row and lines', async () => {
    const id = orders.large;
    expect((await preview('north', 'edit', { id, discount: 10 })).body.values.total).toBe(30.28);
    const { body } = await preview('north', 'edit', { id, lines: [{ id: 2, quantity: 1 }] });
    expect([body.values.total, body.lines.lines]).toEqual([19.71, [{ amount: 19.99, share: 100 }]]);
  });

  test('count a bad value as empty', async () => {
    const bad = [{ productId: INK, quantity: 1e12 }, { productId: 'x', quantity: 1 }, 7, ...lines];
    const { body } = await preview('north', 'add', { discount: 'ten', customerId: {}, lines: bad });
    expect([body.values.total, map(body.lines.lines, 'amount')]).toEqual([
      29.99,
      [null, null, null, 19.99, 10],
    ]);
  });

  test('tell nothing that the caller could not read or pick', async () => {
    const foreign = [{ productId: SOUTH_ONLY, quantity: 1 }, { id: 5 }];
    const { body } = await preview('north', 'add', { lines: foreign });
    expect(map(body.lines.lines, 'amount')).toEqual([null, null]);
    expect(body.values).not.toHaveProperty('margin');
    expect((await preview('north', 'edit', { id: orders.south })).status).toBe(404);
    expect((await preview('north', 'edit', { id: orders.gift, kind: 'sale' })).body.values.tariff).toBeNull();
    expect((await preview(null, 'add', {})).status).toBe(401);
  });

  test('take 1,000 lines, and no more', async () => {
    const many = times(1000, () => ({ productId: PEN, quantity: 1 }));
    expect((await preview('north', 'add', { lines: many })).body.values.total).toBe(100);
    expect((await preview('north', 'add', { lines: [...many, {}] })).status).toBe(400);
  });
});

describe('an amount of 18 digits', () => {
  const LONG = '999999999999999999.99';
  const amounts = async (params) => map((await app.list('admin', 'Payments', params)).list, 'amount');
  async function upload(content, name) {
    const body = new FormData();
    body.set('file', new Blob([content]), name);
    return (await app.call('admin', '/api/import/payment', { method: 'POST', body })).body;
  }

  test('is exact in a call, a list, a filter, a formula, a total, an export and an import', async () => {
    for (const [name, amount] of Object.entries({ a: LONG, b: '999999999999999999.98', c: 1.5 }))
      await app.add('admin', 'Shop/Payments', { name, amount });
    const stored = [LONG, '999999999999999999.98', '1.50'];
    expect(await amounts()).toEqual(stored);
    expect(await amounts({ Amount: LONG })).toEqual([LONG]);
    expect((await app.list('admin', 'Payments')).list[0].doubled).toBe('1999999999999999999.98');
    expect((await app.list('admin', 'Paid')).summary).toMatchObject({
      sum: '2000000000000000001.47',
      mean: '666666666666666667.16',
    });
    expect(cellsOf(await sheetOf('admin', 'Paid'))[0]).toContain('2000000000000000001.47');
    expect(map(cellsOf(await sheetOf('admin', 'Payments')), 1)).toEqual([...stored.slice(0, 2), 1.5]);
    const file = await app.list('admin', 'Payments', { isExport: true });
    await app.sql('delete from payment');
    await upload(file, 'payments.xlsx');
    expect(await amounts()).toEqual(stored);
  });

  test('keeps the decimals of an average and of a divided sum', async () => {
    const { summary } = await app.list('admin', 'PaidFinely');
    expect(summary).toMatchObject({ mean: '666666666666666667.156667', thousands: '2000000000000000.00147' });
  });

  test.each([
    [1e17, 'may have lost'],
    ['1.23457E+17', 'may have lost'],
    ['1000000000000000000', 'more than 18 digits'],
    ['0.001', 'more than 2 decimals'],
    ['-0.01', 'less than 0'],
    ['lots', 'not a number'],
  ])('refuses %s at its input', async (amount, words) => {
    const { status, body } = await app.act('admin', 'Shop/Payments', 'add', { name: 'bad', amount });
    expect([status, body.Message]).toEqual([400, expect.stringContaining(words)]);
  });

  test('is not imported from a number cell, which has lost digits', async () => {
    const book = XLSX.utils.book_new();
    XLSX.utils.book_append_sheet(
      book,
      XLSX.utils.aoa_to_sheet([
        ['name', 'amount'],
        ['cut', 123456789012345.6],
      ]),
    );
    const reply = await upload(XLSX.write(book, { type: 'buffer', bookType: 'xlsx' }), 'cut.xlsx');
    expect(JSON.stringify(reply)).toContain('may have lost');
    expect(await amounts()).toHaveLength(3);
  });
});

describe('the language', () => {
  const EXAMPLE = 1;
  const samples = [];
  const entity = () => app.runtime.schemas.catalog().entities.get('sample');
  const contextOf = () => ({ ...operatorContext(app.runtime), now: new Date('2024-03-10T23:30:00Z') });

  function resolve(name, location) {
    const fieldOf = (step) => entity().fields.get(step) ?? location.fail('Unknown');
    const path = name.split('.').map(fieldOf);
    return path.slice(0, -1).every(({ target }) => target) ? path : location.fail('No ref');
  }

  /** Undefined if `check` would refuse the formula. */
  function fieldOf(text, spec = {}) {
    const location = new SourceLocation([], []);
    return tryLink(() => {
      const formula = linkFormula(text, location, resolve);
      return {
        name: 'result',
        ...formulaKind(formula, spec, location),
        origin: { kind: 'formula', formula },
      };
    });
  }
  const queryOf = (result, where = ALWAYS) => ({ entity: entity(), where, select: { result } });

  beforeAll(async () => {
    await app.sql(`insert into sample (a, b, n, word, code, yes, "on", due, at, kind, parent_id) values
      (2.5, 0.000001, 3, ' Ünï ', 'ab', true, '2024-01-31', '2024-03-01', '2024-03-30 23:30Z', 'sale', null),
      (1.25, null, 1, null, null, true, '2024-02-01', null, null, 'sale', 1),
      (-2.5, null, 0, '', null, false, '2999-12-31', '1000-01-01', '2999-12-31 12:00Z', 'gift', 1),
      (999999999.99, -999999999.999999, 2147483647, null, null, null, 'infinity', '5000000-01-01', '-infinity', null, null)`);
    const decimal = (digits, scale) =>
      fc.oneof(
        fc.constantFrom(null, '0', '1', '-3', '0.5', '-1.5'),
        fc
          .bigInt(1n - 10n ** BigInt(digits + scale), 10n ** BigInt(digits + scale) - 1n)
          .map((units) => `${units}e-${scale}`),
      );
    const values = fc.tuple(
      decimal(3, 2),
      decimal(9, 6),
      fc.option(fc.integer({ min: -9, max: 9 })),
      decimal(18, 2),
    );
    for (const [index, row] of fc.sample(values, { ...SEEDED, numRuns: 12 }).entries())
      await app.sql(
        'insert into sample (a, b, n, big, parent_id) values ($1, $2, $3, $4, $5)',
        ...row,
        index < 2 ? null : 4 + (index % 4),
      );
    samples.push(
      ...(await app.sql('select id, a::text, b::text, n, big::text, parent_id from sample order by id')),
    );
    for (const row of samples)
      Object.assign(row, {
        parent: find(samples, { id: row.parent_id }),
        parts: samples.filter((part) => part.parent_id === row.id),
      });
  });

  test.each([
    ['=1 + 2 * 3 - -4 / 8', 7.5],
    ['ROUND(a, 0) & "|" & Round(-a) & "|" & round(1.005, 2) & "|" & round(1250, -2)', '3|-3|1.01|1300'],
    ['0.1 + 0.2 = 0.3 AND 1 / 3 * 3 = 1 and round(1 / 3 * 1.5) = 1', true],
    ['n / 2', 1.5],
    ['a / 0', null],
    ['a / (1 / 3 * 3 - 1)', null],
    ['big + 1', null],
    ['not yes or NOT(a > 1) or and(yes, false)', false],
    ['if(big > 1, "more", "less")', 'less'],
    ['if(a > 9, 1)', null],
    ['if(yes, kind, null)', 'sale'],
    ['code = "AB" and word <> " ünï "', true],
    ['upper(trim(word)) & lower("É") & len(word) & big & n / 7', 'ÜNÏé50.428571'],
    ['left("abcdef", 2) & right("abcdef", 2) & mid("abcdef", 3, 2) & left("abc", -1)', 'abefcd'],
    ['contains(word, "ün") and not contains(word, "%")', true],
    ['isBlank(parentId) and isBlank(left(word, 0))', true],
    ['partCount', 2],
    ['parentId.partCount', null],
    ['on + 30', '2024-03-01'],
    ['on + 999999', null],
    ['edate(on, 1)', '2024-02-29'],
    ['edate(due, -3)', '2023-12'],
    ['eomonth(due, 0)', '2024-03-31'],
    ['date(2024, 14, 0)', '2025-01-31'],
    ['today() & " " & date(at) & " " & at & " " & due', '2024-03-11 2024-03-31 2024-03-31 00:30:00 2024-03'],
    ['year(due) & month(at) & day(at) & weekday(on)', '20243314'],
    ['days(at, on) & " " & (today() - "2024-01-01") & " " & (at - now()) * 24', '60 70 480'],
    ['at + 0.5', '2024-03-31T13:30:00+02:00'],
    ['due < today() or due < at or on <> "2024-01"', false],
    ['max(on, "2024-02-10")', '2024-02-10'],
    ['count(parts) & count(parts.b) & count(parts.yes) & count(parts, parts.kind = "gift")', '2011'],
    ['sum(parts.a * n, parts.n > 0)', 3.75],
    ['count(parts, parts.a > avg(parts.a))', 1],
    ['sum(n, parts.n >= 0)', 6],
    ['min(parts.on)', '2024-02-01'],
    ['sum(parts.b) & "|" & avg(parts.b) & "|" & max(parts.b)', '0||'],
  ])('%s gives %s', async (text, expected) => {
    const [row] = await readRows(contextOf(), queryOf(fieldOf(text), withIds(entity(), [EXAMPLE], ALWAYS)));
    expect(row.result).toBe(expected);
  });

  test('a result of more than 15 digits arrives whole, as text', async () => {
    expect((await app.list('admin', 'Samples')).list[3].square).toBe('2147483646978525163.53');
  });

  test('numbers agree with exact fractions', async () => {
    await fc.assert(
      fc.asyncProperty(numberFormulas, async ({ text, valueOn }) => {
        const rows = keyBy(
          await readRows(contextOf(), queryOf(fieldOf(text, { scale: 6, digits: 18 }))),
          'id',
        );
        for (const row of samples) {
          const [exact, given] = [valueOn({ row }), parseFraction(rows[row.id].result)];
          const agrees = exact && given ? compare(round(exact, 6), given) === 0 : exact === given;
          expect(agrees, `${text} gives ${rows[row.id].result} on row ${row.id}`).toBe(true);
        }
      }),
      { ...SEEDED, numRuns: 200 },
    );
  });

  test('no function fails on any value, and no text of a formula becomes SQL', async () => {
    const TEXTS = [
      '"\'); drop table sample; --"',
      "'\"; select pg_sleep(9); --'",
      '"$1 ${process.exit()} \\\\"',
    ];
    const leaves = fc.constantFrom(
      ...[
        'a',
        'b',
        'n',
        'big',
        'word',
        'code',
        'yes',
        'on',
        'due',
        'at',
        'null',
        '0',
        '-1',
        '1 / b',
        'big * big',
        'max(parts.on)',
        'sum(parts.n)',
      ],
      ...TEXTS,
    );
    const callOf = (args) =>
      fc
        .tuple(fc.constantFrom(...Object.keys(FUNCTIONS)), fc.array(args, { minLength: 1, maxLength: 3 }))
        .map(([name, given]) =>
          /\w/.test(name) ? `${name}(${given.join(', ')})` : `(${given.join(` ${name} `)})`,
        )
        .filter((text) => fieldOf(text));
    const simple = fc.sample(callOf(leaves), { ...SEEDED, numRuns: 300 });
    const nested = fc.sample(callOf(fc.constantFrom(...simple)), {
      ...SEEDED,
      numRuns: 300,
    });
    for (const text of nested) {
      const query = queryOf(fieldOf(text));
      const statement = selectSql(query, contextOf()).compile(app.runtime.database.sql).sql;
      expect(statement, text).not.toMatch(/drop|sleep|process|;/);
      expect(statement.length, text).toBeLessThan(200 * text.length + 500);
      await expect(readRows(contextOf(), query), text).resolves.toHaveLength(samples.length);
    }
  });
});

test('smoke passes, and the answers conform to the OpenAPI document', async () => {
  const target = await startTarget(app.runtime, WEB_ROOT, await app.token('admin'));
  const results = [];
  for (const name of ['Orders', 'Payments', 'Paid'])
    results.push(...(await smokeTest(target, app.runtime.schemas.catalog().pages.get(`Shop/${name}`))));
  await target.close();
  expect(results.filter(({ outcome }) => outcome === 'failed')).toEqual([]);
  expect((await readAll(app, 'north', ({ id }) => id.startsWith('Shop/'))).faults).toEqual([]);
});

test('a long list that is sorted by a total groups the lines, and gives the same rows', async () => {
  await app.sql('insert into orders (branch_id) select 1 from generate_series(1, 2000)');
  await app.sql(
    'insert into order_line (order_id, product_id, quantity) select id, 1, id % 399 from orders where id > 10',
  );
  const { list } = await app.list('north', 'Orders', {
    SortField: 'total',
    SortOrder: 'desc',
    CountPerPage: 3,
  });
  expect(list).toMatchObject([
    { id: orders.large, total: 40 },
    { id: 1994, total: 39.8 },
    { id: 1595, total: 39.8 },
  ]);
});
