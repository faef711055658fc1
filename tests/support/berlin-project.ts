/** A project of core alone in Berlin, written in English. A locale file is all that gives it German. */
import { useSmallProject } from './small-project.ts';

const scope = { signedIn: 'all' };

const reportBy = (bucket) => ({
  kind: 'report',
  title: 'Visits',
  source: {
    entity: 'visit',
    groupBy: ['time'],
    buckets: { time: bucket },
    measures: { total: { title: 'Visits', count: '*' } },
  },
  filters: { Time: { op: 'range' }, Name: { op: 'contains' } },
  columns: { time: {}, total: {} },
});

export const BERLIN_FILES = {
  'qiping.json': { title: 'Visits', modules: ['core'], timeZone: 'Europe/Berlin', languages: ['en', 'de'] },
  'schemas/menu.json': { groups: { Visits: { title: 'Visits' } } },
  'schemas/entities/room.json': {
    title: 'Room',
    table: 'room',
    scope,
    fields: {
      name: { title: 'Name', type: 'text', required: true },
      visits: { title: 'Visits', type: 'many', entity: 'visit', by: 'roomId' },
    },
    dropdowns: { all: {} },
    detail: {
      title: 'Room',
      tabs: {
        history: {
          title: 'Visits',
          timeline: { visit: { title: 'Visit', list: 'visits', time: 'time', columns: { name: {} } } },
        },
      },
    },
  },
  'schemas/entities/visit.json': {
    title: 'Visit',
    table: 'visit',
    scope,
    fields: {
      name: { title: 'Guest', type: 'text', required: true },
      time: { title: 'Arrival', type: 'instant', required: true },
      bookedAt: { title: 'Booked', type: 'instant', stamp: 'createTime' },
      purpose: { title: 'Purpose', type: 'enum', dictionary: 'purpose' },
      roomId: { title: 'Room', type: 'ref', entity: 'room' },
    },
    rollup: { time: 'time', by: ['purpose'] },
  },
  'schemas/dictionaries/purpose.json': { items: { repair: { title: 'Repair' } } },
  'schemas/pages/Visits/Rooms.json': {
    kind: 'list',
    title: 'Room',
    source: { entity: 'room' },
    columns: { name: {} },
    actions: { add: { create: {} } },
    rowActions: { view: { detail: 'room' } },
  },
  'schemas/pages/Visits/List.json': {
    kind: 'list',
    title: 'Visits',
    source: { entity: 'visit' },
    filters: { Time: { op: 'range' }, Name: { op: 'contains' } },
    columns: { name: { sortable: true }, time: {}, bookedAt: { format: 'day' }, purpose: {} },
    sort: { field: 'time', order: 'asc' },
    export: {},
    actions: { add: { create: {} }, import: { import: 'visit' } },
    rowActions: { edit: { update: {} } },
  },
  'schemas/pages/Visits/Today.json': {
    kind: 'list',
    title: 'Visits',
    source: { entity: 'visit', where: { time: 'today' } },
    filters: { BookedAt: { op: 'range', since: { days: 0 } } },
    columns: { name: {} },
    sort: { field: 'time', order: 'asc' },
  },
  'schemas/pages/Visits/ByHour.json': reportBy('hour'),
  'schemas/pages/Visits/ByDay.json': reportBy('day'),
  'schemas/pages/Visits/ByMonth.json': reportBy('month'),
  'schemas/locales/de.json': {
    Visits: 'Besuche',
    Visit: 'Besuch',
    Room: 'Raum',
    Name: 'Name',
    Guest: 'Gast',
    Arrival: 'Ankunft',
    Booked: 'Gebucht',
    Purpose: 'Zweck',
    Repair: 'Reparatur',
    // These are texts of core, by their English.
    Add: 'Hinzufügen',
    'must not be empty': 'darf nicht leer sein',
  },
};

export const useBerlinProject = () => useSmallProject(BERLIN_FILES);
