/** A project of core alone whose branches take orders, with formulas over rows, refs and lines. */
import { join } from 'node:path';
import { expect } from 'vitest';
import { loadRegistry } from '../../app/plugins.ts';
import { readProject } from '../../app/project-file.ts';
import { scratchFolder, useCity, writeSchemas } from './city.ts';
import { runOrThrow } from './command.ts';

const field = (type, more = {}) => ({ title: 'Value', type, ...more });
export const formula = (text, more = {}) => ({ title: 'Result', formula: text, ...more });
const named = (...names) => Object.fromEntries(names.map((name) => [name, {}]));
const sortable = true;

const listOf = (entity, columns, more = {}) => ({
  kind: 'list',
  title: entity,
  source: { entity },
  columns: Object.fromEntries(columns.map((name) => [name, { title: name }])),
  sort: { field: 'id', order: 'asc' },
  export: {},
  actions: { add: { create: {} } },
  ...more,
});

const ORDER_FORM = {
  fields: {
    ...named('branchId', 'customerId', 'kind', 'discount', 'total', 'margin', 'tariff', 'contact'),
    lines: { fields: named('productId', 'quantity', 'amount', 'share') },
  },
};

export const FORMULA_SCHEMAS = {
  'menu.json': { groups: { Shop: { title: 'Shop' } } },
  'organisations/branch.json': { title: 'Branch', entity: 'branch' },
  'dictionaries/kind.json': { items: { sale: { title: 'Sale' }, gift: { title: 'Gift' } } },
  'entities/branch.json': { title: 'Branch', table: 'branch', scope: {}, fields: { name: field('text') } },
  'entities/customer.json': {
    title: 'Customer',
    table: 'customer',
    scope: { signedIn: 'all' },
    fields: {
      name: field('text'),
      phone: field('code', { personal: 'phone' }),
      tariff: field('decimal'),
      orders: field('many', { entity: 'order', by: 'customerId' }),
      turnover: formula('sum(orders.total)', { sortable }),
      orderCount: formula('count(orders)', { ignoreScope: true }),
    },
    dropdowns: { all: {} },
  },
  'entities/product.json': {
    title: 'Product',
    table: 'product',
    scope: { branch: 'branchId' },
    fields: {
      name: field('text'),
      branchId: field('ref', { entity: 'branch' }),
      price: field('decimal'),
      cost: field('decimal', { visibleTo: ['buyer'] }),
    },
    dropdowns: { all: {} },
  },
  'entities/order.json': {
    title: 'Order',
    table: 'orders',
    label: 'kind',
    scope: { branch: 'branchId' },
    fields: {
      branchId: field('ref', { entity: 'branch', required: true }),
      customerId: field('ref', { entity: 'customer' }),
      kind: field('enum', { dictionary: 'kind', default: 'sale' }),
      discount: field('decimal'),
      billedToId: field('ref', { entity: 'branch', readOnly: true }),
      lines: field('many', { entity: 'orderLine', by: 'orderId', owned: true }),
      subtotal: formula('sum(lines.amount)'),
      total: formula('subtotal - coalesce(discount, 0)', { sortable, money: true }),
      margin: formula('total - sum(lines.productId.cost * lines.quantity)', { visibleTo: ['signedIn'] }),
      tariff: formula('customerId.tariff * 2'),
      contact: formula('mid(customerId.phone, 4, 4) & " (middle of the number)"'),
    },
    withheld: {
      gifts: { when: { kind: 'gift' }, fields: ['customerId'], outside: { branch: 'billedToId' } },
    },
  },
  'entities/orderLine.json': {
    title: 'Line',
    table: 'order_line',
    retired: { isVoid: true },
    fields: {
      quantity: field('integer'),
      orderId: field('ref', { entity: 'order', required: true }),
      productId: field('ref', { entity: 'product' }),
      isVoid: field('boolean', { readOnly: true }),
      amount: formula('productId.price * quantity'),
      share: formula('100 * amount / orderId.subtotal', { scale: 1 }),
    },
  },
  'entities/payment.json': {
    title: 'Payment',
    table: 'payment',
    scope: { signedIn: 'all' },
    fields: {
      name: { title: 'name', type: 'code', required: true, unique: true },
      amount: { title: 'amount', type: 'decimal', digits: 18, money: true, min: 0, sortable },
      kind: field('enum', { dictionary: 'kind', default: 'sale' }),
      doubled: formula('amount * 2'),
    },
  },
  'entities/sample.json': {
    title: 'Sample',
    table: 'sample',
    scope: { signedIn: 'all' },
    fields: {
      a: field('decimal'),
      b: field('decimal', { scale: 6 }),
      n: field('integer'),
      big: field('decimal', { digits: 18 }),
      word: field('text'),
      code: field('code', { ignoreCase: true }),
      yes: field('boolean'),
      on: field('day'),
      due: field('month'),
      at: field('instant'),
      kind: field('enum', { dictionary: 'kind' }),
      parentId: field('ref', { entity: 'sample' }),
      parts: field('many', { entity: 'sample', by: 'parentId' }),
      partCount: { title: 'Parts', count: 'parts' },
      square: formula('a * n'),
    },
  },
  'pages/Shop/Orders.json': listOf('order', ['total', 'margin', 'tariff', 'contact'], {
    filters: { Total: { op: 'range' } },
    actions: { add: { create: ORDER_FORM } },
    rowActions: { edit: { update: ORDER_FORM } },
  }),
  'pages/Shop/Large.json': listOf('order', ['total'], {
    source: { entity: 'order', where: { total: { gte: 20 } } },
    actions: {},
  }),
  'pages/Shop/Customers.json': listOf('customer', ['name', 'turnover', 'orderCount'], {
    filters: { Turnover: { op: 'range' } },
  }),
  'pages/Shop/Samples.json': listOf('sample', ['square'], { actions: {} }),
  'pages/Shop/Payments.json': listOf('payment', ['name', 'amount', 'doubled'], {
    filters: { Amount: {} },
    actions: { add: { create: {} }, import: { import: 'payment' } },
    rowActions: { edit: { update: {} } },
  }),
  ...Object.fromEntries(
    [
      ['Sales', 'order', 'kind', 'total'],
      ['Turnover', 'customer', 'name', 'turnover'],
      ['Paid', 'payment', 'kind', 'amount'],
    ].map(([title, entity, group, sum]) => [
      `pages/Shop/${title}.json`,
      {
        kind: 'report',
        title,
        source: {
          entity,
          groupBy: [group],
          measures: { sum: { title: 'Sum', sum }, mean: { title: 'Mean', average: sum } },
        },
        columns: named(group, 'sum', 'mean'),
        export: {},
      },
    ]),
  ),
  'pages/Shop/PaidFinely.json': {
    kind: 'report',
    title: 'Paid finely',
    source: {
      entity: 'payment',
      groupBy: ['kind'],
      measures: {
        mean: { title: 'Mean', average: 'amount', scale: 6 },
        thousands: { title: 'Thousands', sum: 'amount', divideBy: 1000, scale: 5 },
      },
    },
    columns: named('kind', 'mean', 'thousands'),
  },
  'roles/clerk.json': { title: 'Clerk', kind: 'branch', pages: { 'Shop/*': true } },
  'roles/buyer.json': { title: 'Buyer', kind: 'branch', includes: ['clerk'] },
};

export function useFormulaProject() {
  const cwd = writeSchemas(scratchFolder(), {
    'qiping.json': { title: 'Shop', modules: ['core'], timeZone: 'Europe/Berlin', languages: ['en'] },
  });
  const project = readProject(cwd);
  const app = useCity({
    folder: writeSchemas(join(cwd, 'schemas'), FORMULA_SCHEMAS),
    project,
    parts: () => loadRegistry([], { project }),
    staysWhole: true,
    fill(copy) {
      for (const command of [['migration', '--write'], ['init']]) runOrThrow({ ...copy, cwd }, ...command);
    },
  });
  async function add(login, page, values) {
    const { status, body } = await app.act(login, page, 'add', values);
    expect(status, JSON.stringify(body)).toBe(200);
    return body.id;
  }
  const urlOf = async (login, page) => (await app.get(login, `/api/pages/Shop/${page}`)).url;
  const list = async (login, page, params = {}) => app.get(login, await urlOf(login, page), params);
  return Object.assign(app, { add, urlOf, list });
}
