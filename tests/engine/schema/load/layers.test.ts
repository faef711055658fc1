import { difference, filter, map } from 'lodash-es';
import { expect, test } from 'vitest';
import { listPage, schemasWith } from '../../../support/schemas.ts';

const GAS = 'pages/GasCylinder/CylinderList.json';
const gasPage = (schemas, region) => schemas.catalog(region).pages.get('GasCylinder/CylinderList');
const columnsOf = (page) => page.list.columns.map(({ name }) => name);

test('a district outranks its city, the city its province, and the province the base', () => {
  const schemas = schemasWith({
    [`regions/440902/${GAS}`]: { title: 'District' },
    [`regions/440900/${GAS}`]: { title: 'City', pageSize: 30 },
    [`regions/440000/${GAS}`]: { title: 'Province', pageSize: 40, description: 'Provincial' },
    [GAS]: { title: 'Base' },
  });
  expect(gasPage(schemas, '440902')).toMatchObject({
    title: 'District',
    pageSize: 30,
    description: 'Provincial',
  });
  expect(['440904', '440100', '110100'].map((code) => gasPage(schemas, code).title)).toEqual([
    'City',
    'Province',
    'Base',
  ]);
});

test("a built-in region's file outranks a custom base file, and a custom file of that region outranks both", () => {
  const cityCode = (files) => schemasWith(files).catalog('120100').region.settings.cityCode;
  const base = { 'region.json': { settings: { cityCode: 'base' } } };
  expect(cityCode(base)).toBe('1200');
  expect(cityCode({ ...base, 'regions/120100/region.json': { settings: { cityCode: 'own' } } })).toBe('own');
});

test.each([
  ['written out', listPage()],
  ['on a template', { extends: 'cylinder-query', title: 'Test', columns: { barcode: {} } }],
])('a whole page %s replaces a built-in one of its name and of another entity', (_, page) => {
  const schemas = schemasWith({
    'pages/VehicleCylinder/VcInspectionList.json': page,
    'pages/Local/Alone.json': page,
  });
  const { pages } = schemas.catalog();
  expect(filter(schemas.check(), { severity: 'error' })).toEqual([]);
  expect(columnsOf(pages.get('VehicleCylinder/VcInspectionList'))).toEqual(
    columnsOf(pages.get('Local/Alone')),
  );
});

test("a null in a region's patch removes what the page inherits from its template or its field", () => {
  const schemas = schemasWith({
    [`regions/110100/${GAS}`]: {
      columns: { selfCode: null, volume: { unit: null } },
      rowActions: { delete: null },
    },
  });
  const page = gasPage(schemas, '110105');
  expect(schemas.check()).toEqual([]);
  expect(columnsOf(page)).not.toContain('selfCode');
  expect(columnsOf(gasPage(schemas))).toContain('selfCode');
  expect(page.list.columns.find(({ name }) => name === 'volume').unit).toBeUndefined();
  expect(difference(map(gasPage(schemas).rowActions, 'name'), map(page.rowActions, 'name'))).toEqual([
    'delete',
  ]);
});

test('a column takes from its field, then from each template in order, then from the page', () => {
  const { pages } = schemasWith({
    'templates/first.json': listPage({
      columns: { volume: { title: 'First', width: 50 }, selfWeight: { title: 'First' } },
    }),
    'templates/second.json': { columns: { selfWeight: { title: 'Second' } } },
    'pages/Test/Page.json': { extends: ['first', 'second'], columns: { volume: { width: 70 } } },
  }).catalog();
  expect(pages.get('Test/Page').list.columns).toMatchObject([
    { title: 'First', width: 70, unit: 'L' },
    { title: 'Second', unit: 'kg' },
  ]);
});

test('"after" places a key behind another, also behind one that has moved', () => {
  const columns = { barcode: {}, volume: {}, spec: { after: 'selfCode' }, selfCode: { after: 'barcode' } };
  const page = schemasWith({ 'pages/Test/Page.json': listPage({ columns }) })
    .catalog()
    .pages.get('Test/Page');
  expect(columnsOf(page)).toEqual(['barcode', 'selfCode', 'spec', 'volume']);
});

test('a page that a region adds exists only there and below', () => {
  const schemas = schemasWith({ 'regions/320400/pages/Local/Page.json': listPage() });
  expect(
    [undefined, '320400', '320402', '320100'].map((code) => schemas.catalog(code).pages.has('Local/Page')),
  ).toEqual([false, true, true, false]);
});

test('a domain belongs to the region that lists it, not to the districts that inherit the list', () => {
  const schemas = schemasWith({
    'regions/320400/region.json': { domains: ['cz.example'] },
    'regions/320402/region.json': { title: 'District' },
  });
  expect([schemas.regionOfDomain('cz.example'), schemas.regionOfDomain('other.example')]).toEqual([
    '320400',
    undefined,
  ]);
});

test("a folder that was sound before the administrators' pages came still is, and its stars grant none of them", () => {
  const schemas = schemasWith({
    'menu.json': { groups: { PressureVessel: null }, sections: { units: null } },
    'entities/station.json': { fields: { legalPersion: null } },
    'roles/all.json': { title: 'All', kind: 'regulator', pages: { '*/*': true, 'Setting/*': true } },
  });
  expect(filter(schemas.check(), { severity: 'error' })).toEqual([]);
  const granted = [...schemas.catalog().roles.get('all').grants.keys()];
  expect([
    granted.includes('GasCylinder/CylinderList'),
    granted.filter((id) => id.startsWith('Setting/')),
    // Everybody has the page of their own jobs.
  ]).toEqual([true, ['Setting/Jobs']]);
});

test('files that are loaded again give the same problems again', () => {
  const schemas = schemasWith({ 'templates/cylinder-list.json': { columns: { barcode: { widht: 90 } } } });
  const problems = () => schemas.withFiles(schemas.files).check();
  expect(problems()).toEqual([expect.objectContaining({ pointer: '/columns/barcode/widht' })]);
  expect(problems()).toEqual([expect.objectContaining({ pointer: '/columns/barcode/widht' })]);
});
