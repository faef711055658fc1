import fc from 'fast-check';
import { filter, map, max, range, reject, sum, sumBy, times, uniq } from 'lodash-es';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { WEB_ROOT } from '../../../../app/assemble.ts';
import { monthOf, shiftMonth } from '../../../../engine/schema/calendar.ts';
import { withParams } from '../../../../engine/schema/url.ts';
import * as reading from '../../../../engine/server/report/read-report.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { startTarget } from '../../../../engine/testing/local-target.ts';
import { smokeTest } from '../../../../engine/testing/smoke.ts';
import { readAll } from '../../../support/openapi-conformance.ts';
import { withoutRollups } from '../../../support/rollups.ts';
import { MEASURES, SIZES, useShopProject } from '../../../support/shop-project.ts';

const app = useShopProject();
beforeAll(() => app.addShops());

const read = (page, params = {}, login = 'admin') => app.get(login, `/api/data/Sales/${page}`, params);
const call = (page, params = {}, login = 'admin') =>
  app.call(login, withParams(`/api/data/Sales/${page}`, params));
const order = (time, more = {}) => ({ time, shopId: 1, customer: 'Ann', amount: 10, isLate: false, ...more });
const noon = (day, more = {}) => order(`${day}T12:00:00Z`, more);

/** Every measure, computed from the rows in cents. */
function measured(rows, allRows) {
  const cents = reject(map(rows, 'amount'), (amount) => amount === null).map((amount) =>
    Math.round(amount * 100),
  );
  const [orders, late] = [rows.length, filter(rows, 'isLate').length];
  const customers = uniq(map(filter(rows, 'customer'), 'customer')).length;
  const divided = (hundredths, by) =>
    by ? (Math.sign(hundredths) * Math.round(Math.abs(hundredths) / by) + 0) / 100 : null;
  return {
    orders,
    late,
    customers,
    amount: sum(cents) / 100,
    mean: divided(sum(cents), cents.length),
    largest: cents.length > 0 ? max(cents) / 100 : null,
    lateRate: divided(late * 10_000, orders),
    part: divided(orders * 10_000, allRows.length),
    perCustomer: divided(sum(cents), customers),
    onTime: orders - late,
  };
}

/** Within two hours of a midnight in Berlin that ends a week, a month, a quarter or a year, or begins summer time. */
const instants = fc
  .tuple(
    fc.constantFrom(
      '2020-12-27',
      '2020-12-31',
      '2021-01-03',
      '2021-01-31',
      '2021-03-27',
      '2021-03-28',
      '2021-03-31',
    ),
    fc.integer({ min: -4, max: 4 }),
  )
  .map(([day, halfHours]) => new Date(Date.parse(`${day}T23:00:00Z`) + halfHours * 1_800_000).toISOString());
const orNull = (values) => fc.option(values, { freq: 8 });
const orders = (optional) =>
  fc.array(
    fc.record({
      time: optional(instants),
      shopId: optional(fc.integer({ min: 1, max: 3 })),
      customer: orNull(fc.constantFrom('Ann', 'Bo', 'Cy')),
      amount: orNull(fc.integer({ min: -2000, max: 9999 }).map((cents) => cents / 100)),
      isLate: fc.boolean(),
    }),
    { minLength: 8, maxLength: 30 },
  );

describe('a pivot', () => {
  test.each(['Across_week', 'Across_month', 'Across_quarter', 'Across_year', 'Shops', 'Customers'])(
    '%s has cells and totals that equal the rows behind them, on every page',
    (page) => {
      const property = fc.asyncProperty(
        orders(orNull),
        fc.constantFrom('admin', 'admin', 'clerk'),
        async (stored, login) => {
          await app.store('orders', stored);
          const behind = async (DrillRow, DrillPivot) =>
            (await read(page, { DrillColumn: 'orders', DrillRow, DrillPivot, CountPerPage: 500 }, login))
              .list;
          const all = await behind();
          expect(all).toHaveLength((login === 'admin' ? stored : filter(stored, { shopId: 1 })).length);

          const { totalCount, summary, pivot } = await read(page, { CountPerPage: 1, PageIndex: 99 }, login);
          const replies = [];
          for (const index of range(Math.ceil(totalCount / 3)))
            replies.push(
              await read(page, { CountPerPage: 3, PageIndex: index + 1, SortField: 'mean' }, login),
            );
          for (const reply of replies) expect(reply).toMatchObject({ totalCount, summary, pivot });
          const rows = replies.flatMap(({ list }) => list);

          // One call for each row and each column gives every cell's rows too, as those that are in both.
          const inColumns = [];
          for (const { key } of pivot) inColumns.push(await behind(undefined, key));
          expect(map(inColumns.flat(), 'id').sort()).toEqual(map(all, 'id').sort());
          expect(summary).toEqual({
            ...measured(all, all),
            cells: inColumns.map((each) => measured(each, all)),
          });
          expect(sumBy(rows, 'orders')).toBe(all.length);
          for (const row of rows) {
            const inRow = await behind(row.key);
            const inCells = inColumns.map((each) => each.filter(({ id }) => map(inRow, 'id').includes(id)));
            expect(row).toMatchObject({
              ...measured(inRow, all),
              cells: inCells.map((each) => measured(each, all)),
            });
            for (const [index, { key }] of pivot.entries())
              if (inColumns[index].length > 0) expect(await behind(row.key, key)).toEqual(inCells[index]);
          }
        },
      );
      return fc.assert(property, { seed: 18 + page.length, numRuns: 3 });
    },
  );

  describe('of a few orders', () => {
    const PERIOD = { TimeStart: '2024-01', TimeEnd: '2024-03' };
    beforeAll(() =>
      app.store('orders', [
        noon('2024-01-10', { amount: 1.5, isLate: true }),
        noon('2024-01-11', { amount: null }),
        noon('2024-03-10', { amount: 2 }),
        noon('2024-03-12', { amount: 4, shopId: 2, customer: '=1+1', isLate: null }),
      ]),
    );

    test('is exported as it is shown, with its totals', async () => {
      expect(cellsOf(await read('Monthly', { ...PERIOD, isExport: true }))).toEqual([
        ['Shop', '2024-01', '2024-02', '2024-03', 'Total'],
        ['Mitte', 1.5, 0, 2, 3.5],
        ['Altona', 0, 0, 4, 4],
        ['Total', 1.5, 0, 6, 7.5],
      ]);
      const Without = Object.keys(MEASURES).slice(2).join();
      expect(cellsOf(await read('Shops', { isExport: true, Without }))).toEqual([
        ['Time', 'Altona Orders', 'Altona Late', 'Mitte Orders', 'Mitte Late', 'Total Orders', 'Total Late'],
        ['2024-Q1', 1, 0, 3, 1, 4, 1],
        ['Total', 1, 0, 3, 1, 4, 1],
      ]);
    });

    test('opens and exports the rows behind a cell of any measure', async () => {
      const cell = { DrillRow: '[1]', DrillPivot: '["2024-01"]' };
      const counts = {};
      for (const DrillColumn of Object.keys(MEASURES)) {
        const { totalCount } = await read('Across_month', { ...cell, DrillColumn });
        expect(cellsOf(await read('Across_month', { ...cell, DrillColumn, isExport: true }))).toHaveLength(
          totalCount + 1,
        );
        counts[DrillColumn] = totalCount;
      }
      expect(counts).toEqual({
        orders: 2,
        late: 1,
        customers: 1,
        amount: 2,
        mean: 1,
        largest: 2,
        lateRate: 2,
        part: 2,
        perCustomer: 2,
        onTime: 2,
      });
    });

    test('gives only the totals of its rows without its field', async () => {
      const reply = await read('Monthly', { Without: 'time' });
      expect(reply).toEqual({
        totalCount: 2,
        list: [
          { key: '[1]', shopName: 'Mitte', amount: 3.5 },
          { key: '[2]', shopName: 'Altona', amount: 4 },
        ],
        summary: { amount: 7.5 },
      });
    });

    test.each([
      ['Across_week', '["2023-W53"]'],
      ['Across_week', '["2024-03"]'],
      ['Across_quarter', '["2024-Q5"]'],
      ['Across_year', '["x"]'],
      ['Across_month', '[1,"2024-01"]'],
      ['Shops', '["1; select"]'],
      ['By_month', '["2024-01"]'],
    ])('%s refuses the column %s', async (page, DrillPivot) => {
      expect(await call(page, { DrillColumn: 'orders', DrillPivot })).toMatchObject({
        status: 400,
        body: { Message: expect.stringContaining('DrillPivot') },
      });
    });

    test('lets a row behind it open its detail only where a list of the caller does', async () => {
      const offered = async (login) => {
        const { report } = await app.get(login, '/api/pages/Sales/Monthly');
        const { list } = await read('Monthly', { DrillColumn: 'amount', WithRowActions: true }, login);
        const statuses = [];
        for (const { id } of list)
          statuses.push((await app.call(login, `/api/detail/order?Id=${id}`)).status);
        return [report.details.order?.kind, map(list, 'rowActions'), statuses];
      };
      expect(await offered('admin')).toEqual([
        'detail',
        [[], ...times(3, () => ['detail'])],
        [404, 200, 200, 200],
      ]);
      expect(await offered('viewer')).toEqual([undefined, [[], [], []], [403, 403, 403]]);
    });

    test('keeps every digit of a long amount', async () => {
      await app.sql(`update orders set large = 100000000000000000.01`);
      const { list, summary } = await read('Large');
      expect(list[0].cells).toEqual([{ large: '300000000000000000.03', twice: '600000000000000000.06' }]);
      expect(summary.cells[0].large).toBe('400000000000000000.04');
    });
  });

  test('has at most 100 columns', async () => {
    const customers = times(101, (index) => noon('2024-01-01', { customer: `C${index}` }));
    await app.store('orders', customers.slice(1));
    expect((await read('Customers')).pivot).toHaveLength(100);
    await app.store('orders', customers);
    for (const isExport of [false, true])
      expect(await call('Customers', { isExport })).toMatchObject({
        status: 400,
        body: { code: 'tooManyRows', Message: expect.stringMatching(/101 .* at most 100 columns/) },
      });
  });

  test('is exported past the first batch of rows', async () => {
    await app.store('orders', [noon('1980-01-01'), noon('2024-01-01')]);
    const cells = cellsOf(await read('Shops', { isExport: true }));
    expect([cells.length, cells.at(-2).slice(0, 2)]).toEqual([44 * 4 + 3, ['2024-Q1', 1]]);
  });

  test('has no column for a value that is withheld from the caller', async () => {
    await app.store('sale', [
      noon('2024-01-01'),
      noon('2024-01-01', { shopId: 2, customer: 'Secret', isLate: true }),
    ]);
    expect(map((await read('Withheld')).pivot, 'value')).toEqual(['Ann', 'Secret']);
    expect(await read('Withheld', {}, 'clerk')).toMatchObject({
      pivot: [{ value: 'Ann' }],
      summary: { orders: 1 },
    });
    expect((await read('Withheld', { DrillColumn: 'orders' }, 'clerk')).totalCount).toBe(1);
  });

  test('leaves a withheld value empty where it is read through a grouped ref', async () => {
    await app.sql('update shop set rent = 100 * id');
    await app.store('sale', [noon('2024-01-01'), noon('2024-01-01', { shopId: 2 })]);
    expect(map((await read('Withheld')).list, 'shopRent')).toEqual([1200, 2400]);
    expect((await read('Withheld', {}, 'clerk')).list).toMatchObject([
      { shopRent: 1200, orders: 1 },
      { shopRent: null, orders: 1 },
    ]);
  });
});

describe('periods', () => {
  const counts = async (page, params = {}) =>
    (await read(page, { CountPerPage: 500, ...params })).list.map(({ time, orders }) => `${time} ${orders}`);

  test("are ISO weeks and quarters in the project's time zone", async () => {
    const times = [
      '2020-12-31T22:59:59Z',
      '2020-12-31T23:00:00Z',
      '2021-01-03T22:59:59Z',
      '2021-01-03T23:00:00Z',
    ];
    await app.store(
      'orders',
      map(times, (time) => order(time)),
    );
    expect(await counts('By_week')).toEqual(['2020-W53 3', '2021-W01 1']);
    expect(await counts('By_quarter')).toEqual(['2020-Q4 1', '2021-Q1 3']);
    await app.store('orders', [order('2024-12-29T23:00:00Z'), order('2024-12-29T22:00:00Z')]);
    expect(await counts('By_week')).toEqual(['2024-W52 1', '2025-W01 1']);
  });

  test('have the same figures from a roll-up as from the rows, also a year before', () => {
    const days = fc.constantFrom(undefined, '2020-12-29', '2021-01-01', '2021-02-01', '2021-03-30');
    const property = fc.asyncProperty(
      orders((values) => values),
      days,
      async (stored, TimeStart) => {
        const earlier = stored.map((row) => ({
          ...row,
          time: `${Number(row.time.slice(0, 4)) - 1}${row.time.slice(4)}`,
        }));
        await app.store('sale', [...stored, ...earlier.slice(3)]);
        for (const size of SIZES) {
          const [page, period] = [`Rolled_${size}`, { TimeStart, TimeEnd: '2021-04-01' }];
          const reply = await read(page, period);
          expect(reply).toEqual(await withoutRollups(app, () => read(page, period)));
          for (const [index, { key }] of reply.pivot.entries()) {
            const { before } = reply.summary.cells[index];
            if (before > 0)
              expect(
                (await read(page, { ...period, DrillColumn: 'before', DrillPivot: key })).totalCount,
              ).toBe(before);
          }
        }
      },
    );
    return fc.assert(property, { seed: 18, numRuns: 3 });
  });

  test('by week and by quarter do come from the roll-up', async () => {
    await app.store('sale', [noon('2024-01-31')]);
    await app.sql('update sale_rollup set row_count = 7 * row_count');
    for (const size of ['week', 'quarter']) expect((await read(`Rolled_${size}`)).summary.orders).toBe(7);
    await app.sql('update sale_rollup set row_count = row_count / 7');
  });

  test('are whole from the start of a default range', async () => {
    const { filters } = await app.get('admin', '/api/pages/Sales/Shops');
    expect(filters[0].default).toMatch(/^\d{4}-(01|04|07|10)-01$/);
  });

  describe('without rows', () => {
    beforeAll(() => app.store('orders', [noon('2023-11-30'), noon('2024-02-01'), order(null)]));

    test('get zeros between the first and the last, or over the range of the filter', async () => {
      expect(await counts('By_month')).toEqual([
        '2023-11 1',
        '2023-12 0',
        '2024-01 0',
        '2024-02 1',
        'null 1',
      ]);
      const period = { TimeStart: '2023-09-30', TimeEnd: '2024-04-01' };
      expect(await counts('By_quarter', period)).toEqual([
        '2023-Q3 0',
        '2023-Q4 1',
        '2024-Q1 1',
        '2024-Q2 0',
      ]);
      expect(await counts('By_year', { TimeEnd: '2025-01' })).toEqual(['2023 1', '2024 1', '2025 0']);
      expect(await counts('By_week', { TimeStart: '2024-01-28', TimeEnd: '2024-02-04' })).toEqual([
        '2024-W04 0',
        '2024-W05 1',
      ]);
      expect((await counts('By_month', { TimeStart: '2024-01' })).at(-1)).toBe(`${monthOf(new Date())} 0`);
      expect((await counts('ByHour')).slice(12, 15)).toEqual(['12:00 0', '13:00 2', '14:00 0']);
    });

    test('have no rate or average, and are counted, sorted and paged like any row', async () => {
      const { totalCount, list } = await read('By_month', {
        SortField: 'orders',
        CountPerPage: 1,
        PageIndex: 2,
      });
      expect([totalCount, list]).toEqual([
        5,
        [{ key: '["2024-01"]', time: '2024-01', ...measured([], [1]) }],
      ]);
    });

    test('are left out on request, past 1,000 periods, and where there is no row at all', async () => {
      expect((await read('By_month', { Without: Object.keys(MEASURES) })).totalCount).toBe(3);
      expect(await counts('Sparse')).toEqual(['2023-11 1', '2024-02 1', 'null 1']);
      const totalFrom = async (TimeStart) =>
        (await read('By_day', { TimeStart, TimeEnd: '2024-02-01' })).totalCount;
      expect([
        await totalFrom('2021-05-08'),
        await totalFrom('2021-05-07'),
        await totalFrom('1000-01-01'),
      ]).toEqual([1000, 2, 2]);
      expect((await read('Across_day', { TimeStart: '2023-01-01' })).pivot).toHaveLength(2);
      expect(await counts('By_month', { TimeStart: '2020-01', TimeEnd: '2020-03' })).toEqual([]);
    });
  });
});

describe('the generated tests', () => {
  let target;
  beforeAll(async () => {
    const month = (index) => shiftMonth(monthOf(new Date()), -index);
    await app.store(
      'orders',
      times(9, (index) => noon(`${month(2 * index)}-01`, { shopId: 1 + (index % 3) })),
    );
    target = await startTarget(app.runtime, WEB_ROOT, await app.token('admin'));
  });
  afterAll(() => target.close());

  test('get answers that OpenAPI describes', async () => {
    const isRead = ({ id }) => /Monthly|Shops|Overview/.test(id);
    expect(await readAll(app, 'clerk', isRead)).toMatchObject({ faults: [] });
  });

  test.each([
    ['Monthly', 'the cells of amount add up to their totals'],
    ['Shops', 'the cells of customers equal the rows behind them'],
    ['Overview', 'every panel gets its figures'],
  ])('pass on %s', async (page, expected) => {
    const results = await smokeTest(target, { id: `Sales/${page}` });
    expect(filter(results, { outcome: 'failed' })).toEqual([]);
    expect(results).toContainEqual({ name: expected, outcome: 'passed' });
  });

  test('fail if cells are under the wrong values', async () => {
    const { readReport } = reading;
    onTestFinished(() => vi.restoreAllMocks());
    vi.spyOn(reading, 'readReport').mockImplementation(async (...args) => {
      const reply = await readReport(...args);
      for (const { cells } of reply.list) cells.reverse();
      return reply;
    });
    const results = await smokeTest(target, { id: 'Sales/Monthly' });
    expect(map(filter(results, { outcome: 'failed' }), 'name')).toContain(
      'the cells of amount add up to their totals',
    );
  });
});

test('a dashboard in the menu is granted and switched like any page, and shows the panels that the caller has', async () => {
  const { title, panels } = await read('Overview', {}, 'clerk');
  expect([title, map(panels, 'name')]).toEqual(['Overview', ['total', 'quarters', 'months']]);
  expect((await call('Overview', {}, 'viewer')).status).toBe(403);

  const switchOff = async (page) => {
    const { id } = await app.row('admin', 'Setting/MenuCompare', { page });
    expect((await app.act('admin', 'Setting/MenuCompare', 'switch', { id, enabled: false })).status).toBe(
      200,
    );
  };
  await switchOff('Sales/Monthly');
  expect(map((await read('Overview', {}, 'clerk')).panels, 'name')).toEqual(['quarters']);
  await switchOff('Sales/Overview');
  expect((await call('Overview', {}, 'clerk')).body.code).toBe('switchedOff');
});
