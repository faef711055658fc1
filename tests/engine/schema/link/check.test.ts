import { expect, test } from 'vitest';
import { errorsWith, LARGE_CYLINDERS, listPage, schemasWith } from '../../../support/schemas.ts';

const PAGE = 'pages/Test/Page.json';
const ENTITY = 'entities/cylinder.json';
const where = (condition) => ({ source: { entity: 'cylinder', where: condition } });

test('the built-in schemas have no error and no warning', () => {
  expect(schemasWith({}).check()).toEqual([]);
});

test('a missing translation is a warning, so that a new page opens at once', () => {
  const problems = schemasWith({ [PAGE]: LARGE_CYLINDERS, 'locales/en.json': { 出厂年月: 'Made' } }).check();
  const message = '"大容积气瓶" has no translation. Add it to locales/en.json.';
  expect(problems).toEqual([{ severity: 'warning', file: `custom/${PAGE}`, pointer: '/title', message }]);
});

test.each([
  ['an unknown key', { colums: {} }, '/colums', 'Did you mean "columns"?'],
  [
    'an unknown key of a column',
    { columns: { barcode: { sortabel: true } } },
    '/columns/barcode/sortabel',
    'Did you mean "sortable"?',
  ],
  ['a value of the wrong type', { pageSize: 'ten' }, '/pageSize', 'must be integer'],
  ['a missing key', { title: undefined }, '', '"title" is missing'],
  ['an unknown entity', { source: { entity: 'cylinders' } }, '/source/entity', 'Did you mean "cylinder"?'],
  ['an unknown field', { columns: { barcod: {} } }, '/columns/barcod', 'Did you mean "barcode"?'],
  [
    'an unknown field of a filter',
    { filters: { Code: { field: 'BarCode' } } },
    '/filters/Code/field',
    'Did you mean "barcode"?',
  ],
  [
    'an unknown field in a condition',
    where({ any: [{ volum: 1 }] }),
    '/source/where/any/0/volum',
    'Did you mean "volume"?',
  ],
  [
    'an unknown field along a path',
    where({ 'stationId.nam': 'x' }),
    '/source/where/stationId.nam',
    'Did you mean "name"?',
  ],
  ['an unknown rule', where({ rule: 'aproved' }), '/source/where/rule', 'Did you mean "approved"?'],
  [
    'an unknown comparison',
    where({ volume: { gtee: 1 } }),
    '/source/where/volume/gtee',
    'Did you mean "gte"?',
  ],
  [
    'a comparison that does not fit',
    where({ barcode: { gt: 'a' } }),
    '/source/where/barcode/gt',
    'does not fit "barcode"',
  ],
  ['a value outside its dictionary', where({ category: 4 }), '/source/where/category', 'Use one of: 1, 2, 3'],
  [
    'a malformed date',
    where({ makeDate: { lt: '2024/3' } }),
    '/source/where/makeDate/lt',
    'Write it like "2024-03"',
  ],
  [
    'an unknown operator',
    { filters: { Barcode: { op: 'contain' } } },
    '/filters/Barcode/op',
    'Did you mean "contains"?',
  ],
  [
    'an operator that does not fit',
    { filters: { Volume: { op: 'contains' } } },
    '/filters/Volume/op',
    'Use one of: eq, in, range',
  ],
  [
    'under on what is no tree',
    { filters: { VendorId: { op: 'under' } } },
    '/filters/VendorId/op',
    'Use one of: eq, in.',
  ],
  [
    'a filter named like a paging parameter',
    { filters: { pageIndex: { field: 'volume' } } },
    '/filters/pageIndex',
    'already in use',
  ],
  ['an unknown template', { extends: 'cylinder-lst' }, '/extends', 'Did you mean "cylinder-list"?'],
  ['an unknown section', { section: 'archives' }, '/section', 'Did you mean "archive"?'],
  [
    'an unknown effect',
    { rowActions: { go: { update: { effect: 'boom' } } } },
    '/rowActions/go/update/effect',
    'Unknown effect "boom"',
  ],
  [
    'an unknown form',
    { actions: { add: { create: { form: 'generic' } } } },
    '/actions/add/create/form',
    'Did you mean "general"?',
  ],
  [
    'an action of no kind',
    { rowActions: { go: { title: 'Go' } } },
    '/rowActions/go',
    'exactly one of: update, detail, document, link',
  ],
  [
    'a link that could run a script',
    { rowActions: { go: { link: '{barcode}' } } },
    '/rowActions/go/link',
    'A link starts with',
  ],
  ['an integer-like key', { columns: { 7: { field: 'barcode' } } }, '/columns/7', 'JavaScript reorders'],
  [
    'an unknown "after"',
    { columns: { barcode: {}, volume: { after: 'barcod' } } },
    '/columns/volume/after',
    'Did you mean "barcode"?',
  ],
  [
    'a cycle of "after"',
    { columns: { barcode: { after: 'volume' }, volume: { after: 'barcode' } } },
    '/columns/barcode/after',
    'A cycle',
  ],
  [
    'an endpoint in use',
    { endpoint: { path: '/api/samr/cylinder/LIST', params: { CylinderCategory: 2 } } },
    '/endpoint/path',
    'IndustryCylinder/CylinderList.json',
  ],
  [
    'a second default',
    { endpoint: { path: '/api/samr/Cylinder/list', params: { X: 1 }, default: true } },
    '/endpoint/default',
    'Keep one "default"',
  ],
  [
    "a plugin's endpoint",
    { endpoint: { path: '/api/samr/Auth/login' } },
    '/endpoint/path',
    "the server's own code",
  ],
  [
    "another page's filter as a fixed parameter",
    { endpoint: { path: '/api/samr/Cylinder/vclist', params: { Status: 2 } } },
    '/endpoint/params',
    'Status is a filter',
  ],
  ['a public address in use', { public: '/publicsearch' }, '/public', 'also opens'],
  [
    'a public page of what the public cannot see',
    { public: '/Look', source: { entity: 'insurer' }, columns: { ordinalNum: {} } },
    '/public',
    'sees no insurer',
  ],
  ['an empty test', where({ volume: {} }), '/source/where/volume', 'holds for every row'],
  [
    'a column in place of the id',
    { columns: { id: { field: 'barcode' } } },
    '/columns/id',
    'Rename the column',
  ],
  [
    'a type on a column with a field',
    { columns: { barcode: { dictionary: 'nope' } } },
    '/columns/barcode',
    'comes from the field',
  ],
  [
    'the dropdown of another entity',
    { filters: { VendorId: { dropdown: 'medium' } } },
    '/filters/VendorId/dropdown',
    'refers to vendor',
  ],
  [
    'a form that cannot make a row',
    { actions: { add: { create: { fields: { barcode: {} } } } } },
    '/actions/add/create',
    'needs "stationId"',
  ],
  [
    'a set value out of bounds',
    { rowActions: { go: { update: { set: { volume: 1e12 } } } } },
    '/rowActions/go/update/set/volume',
    'to 3000',
  ],
  ['neither source nor endpoint', { source: undefined }, '', 'needs a "source" or an "endpoint"'],
  [
    'a private column on a public page',
    { public: '/Look', columns: { recordMan: {} } },
    '/columns/recordMan',
    'not marked "public"',
  ],
  [
    'a write on a public page',
    { public: '/Look', actions: { load: { import: 'cylinder' } } },
    '/actions/load',
    'cannot write',
  ],
  [
    'a search for a part of a masked field',
    { source: { entity: 'station' }, columns: { name: {} }, filters: { Phone: { op: 'contains' } } },
    '/filters/Phone/op',
    'matches only by its whole value',
  ],
  [
    'a write to the log',
    { source: { entity: 'log' }, columns: { login: {} }, rowActions: { drop: { remove: {} } } },
    '/rowActions/drop/remove',
    'Only the server writes log',
  ],
  [
    'an import into the log',
    { source: { entity: 'log' }, columns: { login: {} }, actions: { load: { import: 'log' } } },
    '/actions/load/import',
    'Nothing can be imported',
  ],
  [
    'a toggle with no action',
    { columns: { blackList: { toggle: 'ban' } } },
    '/columns/blackList/toggle',
    'names a row action',
  ],
  ['a tree of rows with no parent', { tree: true }, '/tree', 'has no "parent"'],
  [
    'an essential page that is off',
    { essential: true, enabled: false },
    '/enabled',
    'cannot be switched off',
  ],
  [
    'an input that follows an unknown one',
    { rowActions: { edit: { update: { fields: { spec: { dependsOn: ['volum'] }, volume: {} } } } } },
    '/rowActions/edit/update/fields/spec',
    'Did you mean "volume"?',
  ],
])('finds %s in a page', (_, change, pointer, fix) => {
  expect(errorsWith({ [PAGE]: listPage(change) })).toEqual([
    { severity: 'error', file: `custom/${PAGE}`, pointer, message: expect.stringContaining(fix) },
  ]);
});

test.each([
  [
    'an unknown dictionary',
    ENTITY,
    { fields: { belongType: { dictionary: 'belongTyp' } } },
    '/fields/belongType/dictionary',
    'Did you mean "belongType"?',
  ],
  [
    'an unknown type',
    ENTITY,
    { fields: { extra: { title: 'X', type: 'monht' } } },
    '/fields/extra/type',
    'Did you mean "month"?',
  ],
  ['an unknown store', 'entities/role.json', { store: 'rolez' }, '/store', 'Did you mean "roles"?'],
  [
    'an unknown included role',
    'roles/bank.json',
    { includes: ['walll'] },
    '/includes',
    'Did you mean "wall"?',
  ],
  [
    "a region's parameter out of its range",
    'regions/420100/region.json',
    { parameters: { passwordDays: { value: 0 } } },
    '/parameters/passwordDays/value',
    'from 1 to 365',
  ],
  [
    "a region's partner at an unknown entry",
    'regions/320400/region.json',
    { partners: { czts: { entry: 'ChangzhouLogin' } } },
    '/partners/czts/entry',
    'Did you mean "ChangZhouLogin"?',
  ],
  [
    "a region's patch of a page that only its merged result shows to be wrong",
    'regions/341000/templates/station-list.json',
    { columns: { fone: {} } },
    '/columns/fone',
    'Did you mean "phone"?',
  ],
  ['an unknown save rule', ENTITY, { onSave: 'cylindre' }, '/onSave', 'Did you mean "cylinder"?'],
  [
    'an unknown issuer',
    ENTITY,
    { fields: { barcode: { issue: 'barcodes' } } },
    '/fields/barcode/issue',
    'Did you mean "barcode"?',
  ],
  [
    'an unknown kind of caller',
    ENTITY,
    { scope: { stations: 'stationId' } },
    '/scope/stations',
    'Did you mean "station"?',
  ],
  [
    'a cycle of fields',
    ENTITY,
    { fields: { a: { title: 'A', from: 'b' }, b: { title: 'B', from: 'a' } } },
    '/fields/b/from',
    'cylinder.a > cylinder.b > cylinder.a',
  ],
  [
    'a scope that ends in the wrong type',
    ENTITY,
    { scope: { regulator: 'stationId' } },
    '/scope/regulator',
    "a region's code",
  ],
  [
    "a scope that ends in another's id",
    ENTITY,
    { scope: { station: 'vendorId' } },
    '/scope/station',
    'a ref to station',
  ],
  [
    'a key that stands twice',
    PAGE,
    '{ "source": { "where": { "volume": 1, "volume": 2 } } }',
    '/source/where/volume',
    'stands twice',
  ],
  [
    'a cycle of rules',
    ENTITY,
    { rules: { loop: { not: { rule: 'loop' } } } },
    '/rules/loop/not/rule',
    'A cycle',
  ],
  ['a cycle of templates', 'templates/loop.json', { extends: 'loop' }, '/extends', 'loop > loop'],
  [
    'an unknown page in a role',
    'roles/station.json',
    { pages: { 'GasCylinder/CylinderLst': true } },
    '/pages/GasCylinder~1CylinderLst',
    'Did you mean "GasCylinder/CylinderList"?',
  ],
  [
    'an unknown action in a role',
    'roles/station.json',
    { pages: { '*/CylinderList': ['veiw'] } },
    '/pages/*~1CylinderList/0',
    'Did you mean "view"?',
  ],
  [
    'a mistake in a template, once',
    'templates/cylinder-list.json',
    { columns: { volumes: {} } },
    '/columns/volumes',
    'Did you mean "volume"?',
  ],
  [
    "a mistake in a region's patch",
    'regions/440900/pages/GasCylinder/CylinderList.json',
    { columns: { spce: {} } },
    '/columns/spce',
    'Did you mean "spec"?',
  ],
  [
    'a translation that loses a value',
    'locales/en.json',
    { '共 {total} 条': 'Some' },
    '/共 {total} 条',
    'lacks {total}',
  ],
  [
    'a column named with SQL',
    PAGE,
    listPage({ columns: { 'a"; --': { field: 'barcode' } } }),
    '/columns/a"; --',
    'Rename it',
  ],
  [
    'a name that the database would cut',
    PAGE,
    listPage({ columns: { ['条'.repeat(22)]: { field: 'barcode' } } }),
    `/columns/${'条'.repeat(22)}`,
    'up to 63',
  ],
  [
    'a date beyond the calendar',
    PAGE,
    listPage({ source: { entity: 'cylinder', where: { makeDate: { lt: { months: 1e9 } } } } }),
    '/source/where/makeDate/lt/months',
    '1000 years',
  ],
  ['a key that every object has', PAGE, '{ "extends": { "toString": 1 } }', '/extends/toString', 'otherwise'],
  ['a file that is not JSON', PAGE, '{\n "kind": "list",\n}', '', 'line 3, column 1'],
  ['a file in the wrong place', 'pages/Page.json', {}, '', 'pages/<Group>/<Page>.json'],
])('finds %s', (_, place, json, pointer, fix) => {
  expect(errorsWith({ [place]: json })).toEqual([
    { severity: 'error', file: `custom/${place}`, pointer, message: expect.stringContaining(fix) },
  ]);
});

test('warns of a removal that removes nothing', () => {
  const problems = schemasWith({ 'templates/cylinder-list.json': { rowActions: { delet: null } } }).check();
  expect(problems).toMatchObject([
    { severity: 'warning', pointer: '/rowActions/delet', message: expect.stringContaining('"delete"') },
  ]);
});

test('reports all the mistakes of a page at once', () => {
  const page = listPage({
    titel: 'X',
    columns: { barcod: {}, volum: {} },
    filters: { Volume: { op: 'contains' } },
  });
  expect(
    errorsWith({ [PAGE]: page })
      .map(({ pointer }) => pointer)
      .sort(),
  ).toEqual(['/columns/barcod', '/columns/volum', '/filters/Volume/op', '/titel']);
});
