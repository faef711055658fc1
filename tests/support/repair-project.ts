/** A project of core alone: depots repair their customers' devices, and a technician sees only their own tickets. */
import { join } from 'node:path';
import { expect } from 'vitest';
import { loadRegistry } from '../../app/plugins.ts';
import { readProject } from '../../app/project-file.ts';
import china from '../../plugins/china/server/index.ts';
import { scratchFolder, useCity, writeSchemas } from './city.ts';
import { qiping } from './command.ts';

const name = { title: 'Name', type: 'text', required: true };
const depotId = { title: 'Depot', type: 'ref', entity: 'depot', required: true, own: { depot: 'locked' } };

const listOf = (entity, columns, more = {}) => ({
  kind: 'list',
  title: entity,
  source: { entity },
  columns: Object.fromEntries(columns.map((column) => [column, {}])),
  export: {},
  actions: { add: { create: {} } },
  rowActions: { edit: { update: {} } },
  ...more,
});

export const REPAIR_FILES = {
  'qiping.json': { title: 'Repairs', modules: ['core'], languages: ['en'] },
  'schemas/menu.json': { groups: { Repairs: { title: 'Repairs' } } },
  'schemas/organisations/depot.json': { title: 'Depot', entity: 'depot' },
  'schemas/entities/depot.json': { title: 'Depot', table: 'depot', scope: {}, fields: { name } },
  'schemas/entities/customer.json': {
    title: 'Customer',
    table: 'customer',
    scope: { depot: 'depotId', technician: 'tickets.technicianId', public: 'all' },
    fields: {
      name: { ...name, public: true },
      depotId,
      number: { title: 'Number', type: 'code', unique: true, ignoreCase: true },
      town: { title: 'Town', type: 'text' },
      phone: { title: 'Phone', type: 'code', personal: 'phone', public: true },
      rating: { title: 'Rating', type: 'code', visibleTo: ['manager'] },
      tickets: { title: 'Tickets', type: 'many', entity: 'ticket', by: 'customerId' },
    },
    dropdowns: {
      all: { columns: { town: {} }, notes: ['town'] },
      callers: { search: ['phone', 'rating'] },
    },
  },
  'schemas/entities/device.json': {
    title: 'Device',
    table: 'device',
    scope: { depot: 'depotId' },
    fields: {
      serial: { title: 'Serial', type: 'code', required: true, unique: true, scanned: true },
      depotId,
      isScrapped: { title: 'Scrapped', type: 'boolean', default: false },
    },
    retired: { isScrapped: true },
  },
  'schemas/region.json': { labelAddresses: ['/d/{code}'] },
  'schemas/entities/ticket.json': {
    title: 'Ticket',
    table: 'ticket',
    scope: { depot: 'depotId', technician: 'technicianId' },
    fields: {
      name,
      depotId,
      customerId: { title: 'Customer', type: 'ref', entity: 'customer' },
      deviceId: { title: 'Device', type: 'ref', entity: 'device' },
      technicianId: { title: 'Technician', type: 'ref', entity: 'account' },
      photo: { title: 'Photo', type: 'file' },
      parts: { title: 'Parts', type: 'many', entity: 'part', by: 'ticketId' },
    },
    dropdowns: { all: {} },
    detail: {
      title: 'Ticket',
      tabs: {
        general: { title: 'Ticket', columns: { name: {} } },
        parts: { title: 'Parts', list: 'parts', columns: { name: {} } },
      },
    },
  },
  'schemas/entities/part.json': {
    title: 'Part',
    table: 'part',
    scope: { depot: 'ticketId.depotId', technician: 'ticketId.technicianId' },
    fields: { name, ticketId: { title: 'Ticket', type: 'ref', entity: 'ticket', required: true } },
  },
  'schemas/pages/Repairs/Depots.json': listOf('depot', ['name']),
  'schemas/pages/Repairs/Customers.json': listOf('customer', ['name', 'phone'], { filters: { Phone: {} } }),
  'schemas/pages/Repairs/Parts.json': listOf('part', ['name']),
  'schemas/pages/Repairs/Tickets.json': listOf('ticket', ['name', 'photo'], {
    filters: { CustomerId: {} },
    rowActions: { view: { detail: 'ticket' }, edit: { update: {} }, delete: { remove: {} } },
  }),
  'schemas/pages/Repairs/Totals.json': {
    kind: 'report',
    title: 'Totals',
    source: { entity: 'ticket', groupBy: ['name'], measures: { total: { title: 'Tickets', count: '*' } } },
    columns: { name: {}, total: {} },
  },
  'schemas/roles/clerk.json': {
    title: 'Clerk',
    kind: 'depot',
    pages: { 'Repairs/*': true, 'Setting/User': true },
  },
  'schemas/roles/viewer.json': { title: 'Viewer', kind: 'depot', pages: { 'Repairs/Tickets': ['view'] } },
  // It has the clerk's pages, so that only its scope tells the two apart.
  'schemas/roles/technician.json': { title: 'Technician', kind: 'depot', includes: ['clerk'] },
};

/** Of China it takes only the search by pinyin initials. */
export function useRepairProject() {
  const cwd = writeSchemas(scratchFolder(), REPAIR_FILES);
  const project = readProject(cwd);
  const app = useCity({
    folder: join(cwd, 'schemas'),
    project,
    parts: async () => ({ ...(await loadRegistry([], { project })), extensions: china.extensions }),
    staysWhole: true,
    fill(copy) {
      for (const command of [['migration', '--write'], ['init']])
        expect(qiping({ ...copy, cwd }, ...command)).toMatchObject({ status: 0, stderr: '' });
    },
  });
  /** Adds a row on a page, and returns its id. */
  async function add(login, page, values) {
    const { status, body } = await app.act(login, page, 'add', values);
    expect(status, JSON.stringify(body)).toBe(200);
    return body.id;
  }
  return Object.assign(app, { add });
}

export const userOf = (loginCode, role, depotId) => ({
  loginCode,
  userName: `Mx ${loginCode.toUpperCase()}`,
  role,
  kind: 'depot',
  depotId,
});
