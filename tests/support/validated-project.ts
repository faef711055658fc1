/** A project of core alone whose orders use every key of docs/framework/validation.md. */
const scope = { signedIn: 'all' };

const listOf = (entity, title, columns, rowActions = {}) => ({
  kind: 'list',
  title,
  source: { entity },
  columns: Object.fromEntries(columns.map((name) => [name, {}])),
  actions: { add: { create: {} }, import: { import: entity } },
  rowActions: { edit: { update: {} }, ...rowActions },
});

export const VALIDATED_FILES = {
  'qiping.json': { title: 'Shop', modules: ['core'], timeZone: 'Europe/Berlin', languages: ['en', 'de'] },
  'schemas/menu.json': { groups: { Shop: { title: 'Shop' } } },
  'schemas/organisations/branch.json': { title: 'Branch', entity: 'branch' },
  'schemas/roles/clerk.json': { title: 'Clerk', kind: 'branch', pages: { 'Shop/*': true } },
  'schemas/dictionaries/orderState.json': {
    items: { draft: { title: 'Draft' }, sent: { title: 'Sent' }, cancelled: { title: 'Cancelled' } },
  },
  'schemas/entities/branch.json': {
    title: 'Branch',
    table: 'branch',
    scope,
    fields: { name: { title: 'Name', type: 'text', required: true } },
  },
  'schemas/entities/customer.json': {
    title: 'Customer',
    table: 'customer',
    scope,
    fields: {
      name: { title: 'Name', type: 'text', required: true },
      phone: { title: 'Phone', type: 'code', pattern: '^1\\d{10}$', example: '13800000000' },
      postcode: { title: 'Postcode', type: 'code', pattern: '^\\d{5}$', patternMessage: 'has five digits' },
      isBusiness: { title: 'Business', type: 'boolean' },
      taxNumber: { title: 'Tax number', type: 'code', requiredWhen: { isBusiness: true } },
      creditLimit: { title: 'Limit', type: 'decimal' },
      routeId: { title: 'Route', type: 'ref', entity: 'route', addMissing: {} },
      isBlocked: { title: 'Blocked', type: 'boolean' },
    },
  },
  'schemas/entities/route.json': {
    title: 'Route',
    table: 'route',
    scope,
    fields: { name: { title: 'Name', type: 'text', pattern: '^R\\d+$', example: 'R1' } },
    validate: { notReserved: { require: { name: { not: 'R0' } }, message: 'is reserved' } },
  },
  'schemas/entities/order.json': {
    title: 'Order',
    table: 'orders',
    scope,
    fields: {
      number: { title: 'Number', type: 'code', required: true, sequence: 'PO{yyyy}-{0000}' },
      customerId: { title: 'Customer', type: 'ref', entity: 'customer' },
      orderedOn: { title: 'Ordered', type: 'day', required: true, default: 'today' },
      dueOn: { title: 'Due', type: 'day', default: { days: 7 } },
      takenAt: { title: 'Taken', type: 'instant', default: 'now' },
      takenBy: { title: 'Clerk', type: 'code', default: { caller: 'login' } },
      accountId: { title: 'Account', type: 'ref', entity: 'account', default: { caller: 'account' } },
      branchId: { title: 'Branch', type: 'ref', entity: 'branch', default: { caller: 'organisation' } },
      state: { title: 'State', type: 'enum', dictionary: 'orderState', default: 'draft', readOnly: true },
      reason: { title: 'Reason', type: 'text', requiredWhen: { state: 'cancelled' } },
      lines: { title: 'Lines', type: 'many', entity: 'orderLine', by: 'orderId', owned: true },
      total: { title: 'Total', formula: 'sum(lines.amount)' },
    },
    validate: {
      dueAfterOrder: {
        require: { dueOn: { gte: { field: 'orderedOn' } } },
        message: 'is before {orderedOn}',
      },
      dueSoon: { require: { dueOn: { lte: { years: 1 } } }, message: 'is far off', severity: 'warning' },
      notBlocked: { require: { not: { 'customerId.isBlocked': true } }, message: 'is blocked' },
      hasLines: { when: { state: 'sent' }, require: { exists: { lines: {} } }, message: 'Add a line' },
      withinLimit: {
        require: { total: { lte: { field: 'customerId.creditLimit' } } },
        field: 'lines',
        message: 'Above the limit',
      },
    },
    lifecycle: {
      field: 'state',
      transitions: {
        send: { title: 'Send', from: ['draft'], to: 'sent', by: { branch: {} } },
        cancel: {
          title: 'Cancel',
          from: ['draft', 'sent'],
          to: 'cancelled',
          by: { branch: {} },
          fields: { reason: {} },
        },
      },
    },
  },
  'schemas/entities/orderLine.json': {
    title: 'Line',
    table: 'order_line',
    fields: {
      item: { title: 'Item', type: 'text' },
      orderId: { title: 'Order', type: 'ref', entity: 'order', required: true },
      amount: { title: 'Amount', type: 'decimal', required: true },
    },
    validate: { positive: { require: { amount: { gt: 0 } }, message: 'must be above zero' } },
  },
  'schemas/pages/Shop/Customers.json': listOf('customer', 'Customer', ['name', 'phone']),
  'schemas/pages/Shop/Lines.json': listOf('orderLine', 'Lines', ['item', 'amount'], {
    delete: { remove: {} },
  }),
  'schemas/pages/Shop/Orders.json': listOf('order', 'Order', ['number', 'orderedOn', 'total'], {
    editLines: { title: 'Lines', update: { fields: { lines: {} } } },
    send: { transition: 'send', bulk: true },
    cancel: { transition: 'cancel' },
  }),
  'schemas/locales/de.json': { 'is before {orderedOn}': 'liegt vor dem {orderedOn}' },
};
