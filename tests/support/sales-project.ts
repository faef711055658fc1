/** A project of core alone whose orders have lines. Two shops each have their own products and orders. */
import { mapKeys } from 'lodash-es';
import { beforeAll, expect } from 'vitest';
import { useSmallProject } from './small-project.ts';

export const [ORDERS, LINES] = ['Sales/Orders', 'Sales/Lines'];

const name = { title: 'Name', type: 'text', required: true };
const shopId = { title: 'Shop', type: 'ref', entity: 'shop', required: true, own: { shop: 'default' } };

const listOf = (entity, columns, more = {}) => ({
  kind: 'list',
  title: entity,
  source: { entity },
  columns: Object.fromEntries(columns.map((column) => [column, {}])),
  actions: { add: { create: {} } },
  ...more,
});

export const SALES_SCHEMAS = {
  'region.json': { labelAddresses: ['https://labels.example/p/{code}'] },
  'menu.json': { groups: { Sales: { title: 'Sales' } } },
  'organisations/shop.json': { title: 'Shop', entity: 'shop' },
  'roles/clerk.json': { title: 'Clerk', kind: 'shop', pages: { 'Sales/*': true } },
  'dictionaries/orderState.json': {
    items: { open: { title: 'Open' }, sent: { title: 'Sent' }, void: { title: 'Void' } },
  },
  'entities/shop.json': { title: 'Shop', table: 'shop', scope: { shop: 'id' }, fields: { name } },
  'entities/product.json': {
    title: 'Product',
    table: 'product',
    scope: { shop: 'shopId' },
    fields: {
      name,
      code: { title: 'Code', type: 'code', unique: true, ignoreCase: true, scanned: true },
      shopId,
    },
    dropdowns: { all: {} },
  },
  'entities/order.json': {
    title: 'Order',
    table: 'orders',
    scope: { shop: 'shopId' },
    retired: { state: 'void' },
    fields: {
      customer: { ...name, title: 'Customer' },
      shopId,
      lines: { title: 'Lines', type: 'many', entity: 'orderLine', by: 'orderId', owned: true },
      total: { title: 'Total', formula: 'sum(lines.amount)', money: true },
      note: { title: 'Note', type: 'text' },
      state: { title: 'State', type: 'enum', dictionary: 'orderState', default: 'open', readOnly: true },
    },
    dropdowns: { all: {} },
    forms: {
      steps: {
        customer: { step: 'Customer', section: 'Who orders' },
        shopId: { section: 'Who sells' },
        lines: { step: 'Goods', required: true },
        total: {},
        note: { step: 'Remarks' },
      },
    },
    locks: {
      sent: { for: ['signedIn'], when: { state: 'sent' }, fields: ['lines'], reason: 'It has been sent' },
    },
    lifecycle: {
      field: 'state',
      transitions: {
        send: {
          title: 'Send',
          from: ['open'],
          to: 'sent',
          by: { shop: {} },
          fields: { lines: { add: false, remove: false, fields: { packed: { required: true } } } },
        },
        cancel: { title: 'Cancel', from: ['open'], to: 'void', by: { shop: {} } },
      },
    },
    detail: { title: 'Order', tabs: { basic: { title: 'Order', columns: { customer: {}, total: {} } } } },
  },
  'entities/orderLine.json': {
    title: 'Order line',
    table: 'order_line',
    fields: {
      productId: { title: 'Product', type: 'ref', entity: 'product', required: true },
      quantity: { title: 'Quantity', type: 'integer', required: true, min: 1, default: 1 },
      price: { title: 'Price', type: 'decimal', money: true },
      dueOn: { title: 'Due', type: 'day' },
      packed: { title: 'Packed', type: 'integer' },
      amount: { title: 'Amount', formula: 'price * quantity', money: true },
      orderId: { title: 'Order', type: 'ref', entity: 'order', required: true },
    },
    identity: { fields: ['orderId', 'productId'] },
  },
  'pages/Sales/Shops.json': listOf('shop', ['name']),
  'pages/Sales/Orders.json': listOf('order', ['customer', 'total', 'state'], {
    actions: { add: { create: {} }, wizard: { title: 'Guided order', create: { form: 'steps' } } },
    rowActions: {
      view: { detail: 'order' },
      edit: { update: {} },
      send: { transition: 'send' },
      cancel: { transition: 'cancel' },
      delete: { remove: {} },
    },
  }),
  'pages/Sales/Lines.json': listOf('orderLine', ['quantity', 'orderId'], {
    actions: { add: { create: {} }, import: { import: 'orderLine' } },
    rowActions: { edit: { update: {} }, delete: { remove: {} } },
  }),
};

export const PRODUCT_COUNT = 1001;

/** `north` sells the products 1 to 1001, called Product N with the code PN. `south` sells only the next. */
export function useSalesProject(plugin = {}) {
  const files = {
    'qiping.json': { title: 'Sales', modules: ['core'], languages: ['en'] },
    ...mapKeys(SALES_SCHEMAS, (_, place) => `schemas/${place}`),
  };
  const app = useSmallProject(files, plugin);
  /** Runs an action that must succeed, and returns the id of its row. */
  async function done(login, page, action, values) {
    const { status, body } = await app.act(login, page, action, values);
    expect(status, JSON.stringify(body)).toBe(200);
    return body.id;
  }
  beforeAll(async () => {
    for (const shop of ['north', 'south']) {
      const id = await done('admin', 'Sales/Shops', 'add', { name: shop });
      await done('admin', 'Setting/User', 'add', {
        loginCode: shop,
        userName: shop,
        role: 'clerk',
        kind: 'shop',
        shopId: id,
      });
    }
    await app.sql(`insert into product (name, code, shop_id)
      select 'Product ' || n, 'P' || n, case when n > ${PRODUCT_COUNT} then 2 else 1 end from generate_series(1, ${PRODUCT_COUNT + 1}) n`);
  });
  return Object.assign(app, { done });
}
