/** A project of core alone, in which branches deliver crates to customers. It has no plugin of its own. */
import { join } from 'node:path';
import { beforeAll } from 'vitest';
import { operatorContext } from '../../app/install.ts';
import { loadRegistry } from '../../app/plugins.ts';
import { readProject } from '../../app/project-file.ts';
import { createRow } from '../../engine/server/write/write-rows.ts';
import { scratchFolder, useCity, writeSchemas } from './city.ts';
import { runOrThrow } from './command.ts';

const ref = (entity, more = {}) => ({ title: entity, type: 'ref', entity, ...more });
const name = { title: 'Name', type: 'text', required: true };
const everybody = { signedIn: 'all' };
const listOf = (entity, column, more = {}) => ({
  kind: 'list',
  title: entity,
  source: { entity },
  columns: { [column]: {} },
  actions: { add: { create: {} }, import: { import: entity } },
  ...more,
  rowActions: { edit: { update: {} }, ...more.rowActions },
});

export const DELIVERY_SCHEMAS = {
  'menu.json': { groups: { Shop: { title: 'Shop' } } },
  'organisations/branch.json': { title: 'Branch', entity: 'branch' },
  'dictionaries/orderState.json': { items: { open: { title: 'Open' }, dispatched: { title: 'Dispatched' } } },
  'entities/branch.json': { title: 'Branch', table: 'branch', scope: {}, fields: { name } },
  'entities/customer.json': {
    title: 'Customer',
    table: 'customer',
    scope: everybody,
    fields: {
      name,
      phone: { title: 'Phone', type: 'code', personal: 'phone' },
      branchId: ref('branch'),
      isStopped: { title: 'Stopped', type: 'boolean', default: false },
      orders: { title: 'Orders', type: 'many', entity: 'order', by: 'customerId' },
    },
  },
  'entities/crate.json': {
    title: 'Crate',
    table: 'crate',
    scope: everybody,
    fields: {
      name,
      holderId: ref('customer'),
      dueOn: { title: 'Due', type: 'day' },
      stock: { title: 'Stock', type: 'integer', min: 0, default: 100 },
      oneMore: { title: 'One more', formula: 'stock + 1' },
      note: { title: 'Note', type: 'text', maxLength: 10 },
    },
  },
  'entities/order.json': {
    title: 'Order',
    table: 'orders',
    scope: { branch: 'customerId.branchId', courier: 'courierId' },
    fields: {
      name,
      customerId: ref('customer', { required: true }),
      courierId: ref('account'),
      state: { title: 'State', type: 'enum', dictionary: 'orderState', default: 'open', readOnly: true },
      margin: { title: 'Margin', type: 'integer', visibleTo: ['clerk'] },
      isPrivate: { title: 'Private', type: 'boolean', default: false },
      remark: { title: 'Remark', type: 'text', multiline: true },
      lines: { title: 'Lines', type: 'many', entity: 'orderLine', by: 'orderId', owned: true },
      total: { title: 'Total', formula: 'sum(lines.quantity)' },
    },
    forms: {
      all: { name: {}, customerId: {}, courierId: {}, margin: {}, isPrivate: {}, remark: {}, lines: {} },
    },
    lifecycle: {
      field: 'state',
      transitions: { dispatch: { title: 'Dispatch', from: ['open'], to: 'dispatched', by: { branch: {} } } },
    },
    detail: { title: 'Order', tabs: { basic: { title: 'Order', columns: { name: {} } } } },
  },
  'entities/orderLine.json': {
    title: 'Line',
    table: 'order_line',
    scope: {},
    fields: {
      orderId: ref('order', { required: true }),
      crateId: ref('crate'),
      quantity: { title: 'Quantity', type: 'integer', required: true },
      stockLeft: { title: 'Left', formula: 'crateId.stock - quantity' },
    },
  },
  'entities/handOver.json': {
    title: 'Hand-over',
    table: 'hand_over',
    scope: {},
    fields: {
      crateId: ref('crate', { required: true }),
      lineId: ref('orderLine'),
      fromId: ref('customer'),
      time: { title: 'Time', type: 'instant' },
      login: { title: 'By', type: 'text', stamp: 'createLogin' },
    },
  },
  'pages/Shop/Customers.json': listOf('customer', 'name'),
  'pages/Shop/Crates.json': listOf('crate', 'name'),
  'pages/Shop/Orders.json': listOf('order', 'name', {
    filters: { State: { default: 'open' } },
    actions: { add: { create: { form: 'all' } } },
    rowActions: {
      view: { detail: 'order' },
      edit: { update: { form: 'all' } },
      dispatch: { transition: 'dispatch', bulk: 'each' },
    },
  }),
  'roles/clerk.json': { title: 'Clerk', kind: 'branch', pages: { 'Shop/*': true } },
  'roles/courier.json': { title: 'Courier', kind: 'branch', pages: { 'Shop/Orders': true } },
  'roles/cleaner.json': { title: 'Cleaner', kind: 'branch', pages: { 'Shop/Crates': true } },
};

/** The project's schemas, with these keys added to its entities. */
export function deliverySchemasWith(entities) {
  const files = structuredClone(DELIVERY_SCHEMAS);
  for (const [entity, keys] of Object.entries(entities))
    Object.assign(files[`entities/${entity}.json`], keys);
  return files;
}

const ACCOUNTS = [
  ['north', 'clerk', 'North'],
  ['south', 'clerk', 'South'],
  ['rider', 'courier', 'North'],
  ['rider2', 'courier', 'North'],
  ['cleaner', 'cleaner', 'North'],
];

/** Writes the project into a scratch folder, and gives that. */
export function createDeliveryFolder(entities, files = {}) {
  const cwd = writeSchemas(scratchFolder(), {
    'qiping.json': { title: 'Shop', modules: ['core'], timeZone: 'Europe/Berlin', languages: ['en', 'de'] },
  });
  writeSchemas(join(cwd, 'schemas'), { ...deliverySchemasWith(entities), 'locales/de.json': {}, ...files });
  return cwd;
}

/** Serves it with the branches North and South, a customer of each, and the accounts above. */
export function useDeliveryProject(entities, files = {}) {
  const cwd = createDeliveryFolder(entities, files);
  const project = readProject(cwd);
  const app = useCity({
    folder: join(cwd, 'schemas'),
    project,
    parts: () => loadRegistry([], { project }),
    staysWhole: true,
    fill(copy) {
      for (const command of [['migration', '--write'], ['init']]) runOrThrow({ ...copy, cwd }, ...command);
    },
  });
  /** Adds a row as a plugin would, and gives its id. */
  app.add = async (entity, values) => (await createRow(operatorContext(app.runtime), entity, values)).id;
  app.ids = {};
  beforeAll(async () => {
    const { ids, add } = app;
    for (const branch of ['North', 'South']) ids[branch] = await add('branch', { name: branch });
    for (const [login, role, branch] of ACCOUNTS)
      ids[login] = await add('account', { loginCode: login, userName: login, role, branchId: ids[branch] });
    ids.ann = await add('customer', { name: 'Ann', phone: '13812345678', branchId: ids.North });
    ids.bob = await add('customer', { name: 'Bob', branchId: ids.South });
  });
  return app;
}
