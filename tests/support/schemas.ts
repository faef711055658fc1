import { filter, once, tap } from 'lodash-es';
import { modulesOf } from '../../app/project.ts';
import { Schemas } from '../../engine/schema/link/schemas.ts';
import { readSchemaFiles } from '../../engine/server/read-schemas.ts';
import { builtInRegistry } from './registry.ts';

const builtIn = readSchemaFiles(modulesOf({}));

function filesWith(files) {
  const custom = Object.entries(files).map(([place, json]) => ({
    place,
    file: `custom/${place}`,
    text: typeof json === 'string' ? json : JSON.stringify(json, null, 2),
  }));
  return [...builtIn, ...custom];
}

/** The built-in schemas with these files, by place, in a --schemas folder called custom. */
export function schemasWith(files, parts = builtInRegistry()) {
  return new Schemas(filesWith(files), parts.names);
}

const checked = once(() => tap(schemasWith({}), (schemas) => schemas.check()));

/** The errors that `check` finds with these files. As after a save, the pages that they leave alone are not linked again. */
export function errorsWith(files) {
  return filter(checked().withFiles(filesWith(files)).check(), { severity: 'error' });
}

/** A page of large cylinders, as an implementer would first write one. */
export const LARGE_CYLINDERS = {
  kind: 'list',
  title: '大容积气瓶',
  endpoint: { path: '/api/samr/Cylinder/largeList', params: { CylinderCategory: 1 } },
  source: { entity: 'cylinder', where: { category: 1, volume: { gte: 100 } } },
  filters: {
    Barcode: { field: 'barcode', op: 'contains' },
    Status: { field: 'cylinderStatus' },
    MakeDate: { field: 'makeDate', op: 'range' },
  },
  columns: { barcode: {}, stationName: {}, volume: { sortable: true }, makeDate: { title: '出厂年月' } },
  export: { mode: 'server' },
  rowActions: { view: { detail: 'cylinder' } },
};

export function listPage(more = {}) {
  return { kind: 'list', title: 'Test', source: { entity: 'cylinder' }, columns: { barcode: {} }, ...more };
}
