/** A project of core alone in Berlin, whose orders are reported in pivots, by weeks and by quarters. */
import { mergePatch } from '../../engine/schema/load/merge-patch.ts';
import { useSmallProject } from './small-project.ts';

export const MEASURES = {
  orders: { title: 'Orders', count: '*' },
  late: { title: 'Late', count: '*', where: { isLate: true } },
  customers: { title: 'Customers', distinct: 'customer' },
  amount: { title: 'Amount', sum: 'amount' },
  mean: { title: 'Mean', average: 'amount' },
  largest: { title: 'Largest', max: 'amount' },
  lateRate: { title: 'Late rate', ratio: ['late', 'orders'] },
  part: { title: 'Share', share: 'orders' },
  perCustomer: { title: 'Per customer', formula: 'amount / customers', scale: 2 },
  onTime: { title: 'On time', formula: 'orders - late' },
};

const columnsOf = (...names) => Object.fromEntries(names.map((name) => [name, {}]));

const shopReport = (groupBy, bucket, patch = {}) =>
  mergePatch(
    {
      kind: 'report',
      title: 'Sales',
      source: { entity: 'order', groupBy, ...(bucket && { buckets: { time: bucket } }), measures: MEASURES },
      filters: { Time: { op: 'range' } },
      columns: columnsOf(
        ...groupBy.map((name) => name.replace('shopId', 'shopName')),
        ...Object.keys(MEASURES),
      ),
      drill: 'Orders',
      export: {},
    },
    patch,
  );

/** Leaves only these measures among a report's columns. */
const showing = (...names) =>
  Object.fromEntries(Object.keys(MEASURES).flatMap((name) => (names.includes(name) ? [] : [[name, null]])));

export const SIZES = ['day', 'week', 'month', 'quarter', 'year'];
const BEFORE = { before: { title: 'Before', count: '*', yearBefore: 'time' } };

const SHOP_FILES = {
  'qiping.json': { title: 'Shops', modules: ['core'], timeZone: 'Europe/Berlin', languages: ['en'] },
  'schemas/menu.json': { groups: { Sales: { title: 'Sales' } } },
  'schemas/organisations/shop.json': { title: 'Shop', entity: 'shop' },
  'schemas/roles/clerk.json': { title: 'Clerk', kind: 'shop', pages: { 'Sales/*': true } },
  'schemas/roles/viewer.json': { title: 'Viewer', kind: 'shop', pages: { 'Sales/Monthly': true } },
  'schemas/entities/shop.json': {
    title: 'Shop',
    table: 'shop',
    scope: { shop: 'id' },
    fields: {
      name: { title: 'Shop', type: 'text', required: true },
      rent: { title: 'Rent', type: 'integer' },
      yearlyRent: { title: 'Yearly rent', formula: '12 * rent' },
    },
    withheld: { others: { when: {}, outside: { shop: 'id' }, fields: ['rent'] } },
    dropdowns: { all: {} },
  },
  'schemas/entities/order.json': {
    title: 'Order',
    table: 'orders',
    scope: { shop: 'shopId' },
    fields: {
      customer: { title: 'Customer', type: 'text' },
      shopId: { title: 'Shop', type: 'ref', entity: 'shop' },
      shopName: { title: 'Shop', from: 'shopId.name' },
      time: { title: 'Time', type: 'instant' },
      amount: { title: 'Amount', type: 'decimal', scale: 2 },
      item: { title: 'Customer', formula: 'customer' },
      large: { title: 'Large', type: 'decimal', scale: 2, digits: 18 },
      isLate: { title: 'Late', type: 'boolean' },
    },
    detail: { title: 'Order', tabs: { main: { title: 'Order', columns: columnsOf('customer', 'amount') } } },
  },
  'schemas/entities/sale.json': {
    title: 'Sale',
    table: 'sale',
    scope: { shop: 'all' },
    fields: {
      customer: { title: 'Customer', type: 'text' },
      shopId: { title: 'Shop', type: 'ref', entity: 'shop', required: true },
      shopName: { title: 'Shop', from: 'shopId.name' },
      shopRent: { title: 'Rent', from: 'shopId.yearlyRent' },
      time: { title: 'Time', type: 'instant', required: true },
      amount: { title: 'Amount', type: 'decimal', scale: 2 },
      isLate: { title: 'Late', type: 'boolean' },
    },
    withheld: {
      late: { when: { isLate: true }, outside: { shop: 'shopId' }, fields: ['customer'] },
    },
    rollup: { time: 'time', by: ['shopId', 'isLate'], sums: ['amount'] },
  },
  'schemas/pages/Sales/Orders.json': {
    kind: 'list',
    title: 'Orders',
    source: { entity: 'order', where: { isLate: { isNull: false } } },
    columns: columnsOf('customer', 'shopName', 'time', 'amount', 'isLate'),
    rowActions: { view: { detail: 'order' } },
  },
  ...Object.fromEntries(
    SIZES.flatMap((size) => [
      [`schemas/pages/Sales/By_${size}.json`, shopReport(['time'], size)],
      [`schemas/pages/Sales/Across_${size}.json`, shopReport(['shopId', 'time'], size, { pivot: 'time' })],
      [
        `schemas/pages/Sales/Rolled_${size}.json`,
        shopReport(['shopId', 'time'], size, {
          pivot: 'time',
          drill: null,
          source: { entity: 'sale', measures: BEFORE },
          columns: { ...showing('orders', 'late', 'amount', 'lateRate'), before: {} },
        }),
      ],
    ]),
  ),
  'schemas/pages/Sales/ByHour.json': shopReport(['time'], 'hour'),
  'schemas/pages/Sales/Sparse.json': shopReport(['time'], 'month', { source: { emptyPeriods: false } }),
  'schemas/pages/Sales/Shops.json': shopReport(['time', 'shopId'], 'quarter', {
    pivot: 'shopId',
    filters: { Time: { since: { months: -20, days: -3 } } },
    columns: { shopName: null },
  }),
  'schemas/pages/Sales/Customers.json': shopReport(['shopId', 'isLate', 'item'], null, {
    pivot: 'item',
  }),
  'schemas/pages/Sales/Withheld.json': shopReport(['shopId', 'customer'], null, {
    pivot: 'customer',
    drill: null,
    source: { entity: 'sale' },
    columns: { ...showing('orders'), shopRent: {} },
  }),
  'schemas/pages/Sales/Large.json': shopReport(['shopId', 'time'], 'year', {
    pivot: 'time',
    source: {
      measures: { large: { title: 'Large', sum: 'large' }, twice: { title: 'Twice', formula: '2 * large' } },
    },
    columns: { ...showing(), large: {}, twice: {} },
  }),
  'schemas/pages/Sales/Monthly.json': shopReport(['shopId', 'time'], 'month', {
    title: 'Monthly',
    pivot: 'time',
    filters: { Time: { format: 'month', since: { months: -11 } } },
    columns: showing('amount'),
    chart: { series: { amount: 'bar' } },
  }),
  'schemas/pages/Sales/Overview.json': { kind: 'dashboard', title: 'Overview', dashboard: 'sales' },
  'schemas/dashboards/sales.json': {
    title: 'Sales',
    panels: {
      total: { page: 'Sales/Monthly', cards: { amount: 'Amount' }, chart: true },
      quarters: { page: 'Sales/By_quarter', columns: ['time', 'orders', 'perCustomer'] },
      months: {
        title: 'By month',
        page: 'Sales/Monthly',
        columns: ['shopName', 'time', 'amount'],
        width: 12,
      },
    },
  },
};

/** The shops have the ids 1 to 5. The accounts `clerk` and `viewer` work at the first. */
export function useShopProject() {
  const app = useSmallProject(SHOP_FILES);
  return Object.assign(app, {
    async addShops() {
      await app.sql(
        `insert into shop (name) select unnest(array['Mitte', 'Altona', 'Wedding', 'Bonn', 'Ulm'])`,
      );
      for (const role of ['clerk', 'viewer'])
        await app.post('admin', '/api/samr/Auth/AddUser', {
          loginCode: role,
          userName: role,
          kind: 'shop',
          role,
          shopId: 1,
        });
    },
    /** Replaces all rows of the table. */
    async store(table, rows) {
      await app.sql(`delete from ${table}`);
      await app.sql(
        `insert into ${table} (customer, shop_id, time, amount, is_late)
         select * from json_to_recordset($1) as row (customer text, "shopId" bigint, time timestamptz, amount numeric, "isLate" boolean)`,
        JSON.stringify(rows),
      );
    },
  });
}
