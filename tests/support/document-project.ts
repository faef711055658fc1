/** A project of core alone, whose orders issue a delivery note. */
import { readFileSync } from 'node:fs';
import { mapKeys } from 'lodash-es';
import { beforeAll, expect } from 'vitest';
import { useSmallProject } from './small-project.ts';

export const [ORDERS, LINES, CUSTOMERS] = ['Sales/Orders', 'Sales/Lines', 'Sales/Customers'];

const name = { title: 'Name', type: 'text', required: true };
const branchId = { title: 'Branch', type: 'ref', entity: 'branch', required: true };

const listOf = (entity, title, column, rowActions = {}, form = {}) => ({
  kind: 'list',
  title,
  source: { entity },
  columns: { [column]: {} },
  actions: { add: { create: form }, import: { import: entity } },
  rowActions: { edit: { update: form }, delete: { remove: {} }, ...rowActions },
});

const blocks = {
  title: { heading: 'Delivery note {number}', level: 1 },
  head: {
    fields: {
      customer: { field: 'customerId.name', title: 'Customer' },
      phone: {},
      state: {},
      margin: {},
      remark: { wide: true, hideEmpty: true },
    },
  },
  urgent: { text: 'Urgent: call {phone}', when: { isUrgent: true } },
  lines: { lines: 'lines', columns: { ordinalNum: {}, item: {}, amount: {}, cost: {} } },
  totals: { totals: { total: {} } },
  code: { qr: '/Sales/Orders?Number={number}', caption: 'Scan me' },
  signatures: {
    signatures: {
      customer: { title: 'Customer', picture: 'signature', caption: '{customerId.name}' },
      courier: { title: 'Courier' },
    },
  },
};

export const DOCUMENT_FILES = {
  'menu.json': { groups: { Sales: { title: 'Sales' } } },
  'organisations/branch.json': { title: 'Branch', entity: 'branch' },
  'entities/branch.json': { title: 'Branch', table: 'branch', scope: { signedIn: 'all' }, fields: { name } },
  'entities/customer.json': {
    title: 'Customer',
    table: 'customer',
    scope: { signedIn: 'all' },
    fields: {
      name,
      phone: { title: 'Phone', type: 'code', personal: 'phone' },
      level: { title: 'Level', type: 'text', readOnly: true },
      contacts: { title: 'Contacts', type: 'many', entity: 'contact', by: 'customerId', owned: true },
    },
    forms: { all: { name: {}, phone: {}, contacts: {} } },
    automations: { welcome: { on: 'create', set: { level: 'new' } } },
    dropdowns: { all: {} },
    documents: {
      card: {
        title: 'Card',
        issuedOn: ['create'],
        blocks: {
          name: { heading: '{name} ({level})' },
          contacts: { lines: 'contacts', columns: { name: {} } },
        },
      },
    },
  },
  'entities/contact.json': {
    title: 'Contact',
    table: 'contact',
    fields: { name, customerId: { title: 'Customer', type: 'ref', entity: 'customer', required: true } },
  },
  'entities/order.json': {
    title: 'Order',
    table: 'orders',
    scope: { branch: 'all' },
    fields: {
      number: { title: 'Number', type: 'text', required: true },
      branchId,
      customerId: { title: 'Customer', type: 'ref', entity: 'customer' },
      phone: { title: 'Phone', from: 'customerId.phone' },
      margin: { title: 'Margin', type: 'decimal', visibleTo: ['boss'] },
      remark: { title: 'Remark', type: 'text', multiline: true, maxLength: 20_000 },
      isUrgent: { title: 'Urgent', type: 'boolean' },
      signature: { title: 'Signature', type: 'file' },
      state: { title: 'State', type: 'enum', dictionary: 'orderState', default: 'open', readOnly: true },
      lines: { title: 'Lines', type: 'many', entity: 'line', by: 'orderId' },
      total: { title: 'Total', formula: 'sum(lines.amount)', money: true },
    },
    dropdowns: { all: {} },
    forms: {
      all: { number: {}, branchId: {}, customerId: {}, margin: {}, remark: {}, isUrgent: {}, signature: {} },
    },
    withheld: { remark: { fields: ['remark'], outside: { branch: 'branchId' } } },
    lifecycle: {
      field: 'state',
      transitions: {
        deliver: { title: 'Deliver', from: ['open', 'delivered'], to: 'delivered', by: { branch: {} } },
        reopen: { title: 'Reopen', from: ['delivered'], to: 'open', by: { branch: {} } },
      },
    },
    documents: { note: { title: 'Delivery note {number}', issuedOn: ['deliver'], blocks } },
  },
  'entities/line.json': {
    title: 'Line',
    table: 'line',
    scope: { branch: 'branchId' },
    fields: {
      item: { title: 'Item', type: 'text', maxLength: 2000 },
      orderId: { title: 'Order', type: 'ref', entity: 'order', required: true },
      branchId,
      amount: { title: 'Amount', type: 'decimal', money: true, unit: 'EUR' },
      cost: { title: 'Cost', type: 'decimal', visibleTo: ['boss'] },
    },
  },
  'dictionaries/orderState.json': { items: { open: { title: 'Open' }, delivered: { title: 'Delivered' } } },
  'pages/Sales/Branches.json': listOf('branch', 'Branch', 'name'),
  'pages/Sales/Customers.json': listOf(
    'customer',
    'Customer',
    'name',
    { card: { document: 'card' } },
    { form: 'all' },
  ),
  'pages/Sales/Lines.json': listOf('line', 'Lines', 'item'),
  'pages/Sales/Orders.json': listOf(
    'order',
    'Order',
    'number',
    {
      note: { document: 'note', when: { number: { not: 'unprintable' } } },
      deliver: { transition: 'deliver', bulk: true },
      reopen: { transition: 'reopen' },
    },
    { form: 'all' },
  ),
  'roles/boss.json': { title: 'Boss', kind: 'branch', pages: { 'Sales/*': true } },
  'roles/clerk.json': { title: 'Clerk', kind: 'branch', pages: { [ORDERS]: ['note', 'deliver'] } },
  'roles/guest.json': { title: 'Guest', kind: 'branch', pages: { [ORDERS]: [] } },
  'locales/de.json': {
    'Delivery note {number}': 'Lieferschein {number}',
    Customer: 'Kunde',
    Delivered: 'Geliefert',
  },
};

/** The users `boss`, `clerk` and `guest` work in the north, and `south` is a clerk in the south. */
export function useDocumentProject() {
  const app = useSmallProject({
    'qiping.json': { title: 'Sales', modules: ['core'], timeZone: 'Europe/Berlin', languages: ['en', 'de'] },
    ...mapKeys(DOCUMENT_FILES, (_, place) => `schemas/${place}`),
  });
  const branches = {};

  async function done(login, page, action, values) {
    const { status, body } = await app.act(login, page, action, values);
    expect(status, JSON.stringify(body)).toBe(200);
    return body.id;
  }

  beforeAll(async () => {
    for (const name of ['north', 'south'])
      branches[name] = await done('admin', 'Sales/Branches', 'add', { name });
    for (const [loginCode, role = loginCode, branch = 'north'] of [
      ['boss'],
      ['clerk'],
      ['guest'],
      ['south', 'clerk', 'south'],
    ])
      await done('admin', 'Setting/User', 'add', {
        loginCode,
        userName: loginCode,
        role,
        kind: 'branch',
        branchId: branches[branch],
      });
  });

  return Object.assign(app, {
    branches,
    done,
    /** An order of the north, for a customer of its own. */
    async addOrder(values = {}, lines = [{ item: 'Propane', amount: 12.5, cost: 9 }]) {
      const customerId = await done('admin', CUSTOMERS, 'add', { name: 'Ada', phone: '13812345678' });
      const own = { branchId: branches.north };
      const id = await done('admin', ORDERS, 'add', { number: 'A 1', customerId, ...own, ...values });
      const lineIds = [];
      for (const line of lines)
        lineIds.push(await done('admin', LINES, 'add', { orderId: id, ...own, ...line }));
      return { id, customerId, lineIds };
    },
    addManyLines: (orderId, count) =>
      app.sql(
        `insert into line (order_id, branch_id, item, amount)
         select $1, $2, 'Item no' || n || 'x', n from generate_series(1, $3) n`,
        orderId,
        branches.north,
        count,
      ),
    /** Uploads one of the demo's signatures, and returns its key. */
    async uploadSignature(number = 1) {
      const body = new FormData();
      body.set(
        'file',
        new Blob([readFileSync(`app/demo/pictures/signature-${number}.png`)]),
        'signature.png',
      );
      return (await app.call('admin', `/api/forms/${ORDERS}/add`, { method: 'POST', body })).body.key;
    },
  });
}
