/** A project of core alone, whose branches form a tree and whose contractors are flat. */
import { GAS_PLATFORM } from '../../app/project.ts';

export const CORE_ONLY = { ...GAS_PLATFORM, modules: ['core'] };

const name = { title: 'Name', type: 'text', required: true };

const listOf = (entity, columns, more = {}) => ({
  kind: 'list',
  title: entity,
  source: { entity },
  columns: Object.fromEntries(columns.map((column) => [column, {}])),
  export: {},
  actions: { add: { create: {} } },
  ...more,
  rowActions: { edit: { update: {} }, delete: { remove: {} }, ...more.rowActions },
});

export const BRANCHES = {
  'organisations/branch.json': { title: 'Branch', entity: 'branch', tree: true },
  'organisations/contractor.json': { title: 'Contractor', entity: 'firm' },
  'entities/branch.json': {
    title: 'Branch',
    table: 'branch',
    parent: 'parentId',
    scope: {},
    fields: {
      name,
      parentId: { title: 'Part of', type: 'ref', entity: 'branch' },
      isValid: { title: 'Open', type: 'boolean', default: true },
    },
  },
  'entities/firm.json': {
    title: 'Firm',
    table: 'firm',
    scope: { branch: 'all' },
    fields: { number: { title: 'Number', type: 'code', required: true } },
  },
  'entities/lift.json': {
    title: 'Lift',
    table: 'lift',
    scope: { branch: 'branchId', contractor: 'firmId' },
    fields: {
      name,
      branchId: {
        title: 'Branch',
        type: 'ref',
        entity: 'branch',
        required: true,
        own: { branch: 'default' },
      },
      firmId: { title: 'Firm', type: 'ref', entity: 'firm' },
      state: { title: 'State', type: 'enum', dictionary: 'liftState', default: 'running', readOnly: true },
    },
    dropdowns: { all: {} },
    detail: { title: 'Lift', tabs: { basic: { title: 'Lift', columns: { name: {} } } } },
    lifecycle: {
      field: 'state',
      transitions: {
        stop: { title: 'Stop', from: ['running'], to: 'stopped', by: { branch: {} }, fields: {} },
      },
    },
  },
  'dictionaries/liftState.json': { items: { running: { title: 'Running' }, stopped: { title: 'Stopped' } } },
  'pages/Lifts/Lifts.json': listOf('lift', ['name', 'state'], {
    filters: { BranchId: {} },
    rowActions: { view: { detail: 'lift' }, stop: { transition: 'stop' } },
  }),
  'pages/Lifts/Branches.json': listOf('branch', ['name']),
  'pages/Lifts/Firms.json': listOf('firm', ['number']),
  'roles/clerk.json': {
    title: 'Clerk',
    kind: 'branch',
    pages: { 'Lifts/*': true, 'Setting/User': true, 'Setting/SystemLogs': true, 'Setting/MenuCompare': true },
  },
  'roles/mechanic.json': { title: 'Mechanic', kind: 'contractor', pages: { 'Lifts/Lifts': true } },
  'roles/support.json': { title: 'Support', includes: ['clerk'] },
};
