/** What `qiping new` writes. tests/app/scaffold/new-entity.browser.long.test.ts uses what it makes of an entity. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { map, mapValues, pickBy } from 'lodash-es';
import { check as isFormatted } from 'prettier';
import { afterEach, expect, test, vi } from 'vitest';
import { commandLine } from '../../../app/command-line.ts';
import { newCommand, SCOPES } from '../../../app/commands/archive/new.ts';
import { region } from '../../../app/commands/china/region-generator.ts';
import { entityGenerator } from '../../../app/scaffold/entity.ts';
import { assertFilesAbsent, loadWithFiles } from '../../../app/scaffold/folder.ts';
import { page, report } from '../../../app/scaffold/page.ts';
import { describeProblem } from '../../../engine/schema/load/problem.ts';
import { scratchFolder, writeSchemas } from '../../support/city.ts';
import { builtInRegistry } from '../../support/registry.ts';
import { schemasWith } from '../../support/schemas.ts';

const scratch = scratchFolder();
const registry = builtInRegistry();
const entity = entityGenerator('local_', SCOPES);
const schemas = schemasWith({});
const { pages, entities } = schemas.catalog();

const optionsOf = (options) => ({ value: (name) => options[name], flag: (name) => options[name] === true });
const schemasAmong = (files) => schemasWith(pickBy(files, (_, place) => place.endsWith('.json')));

function make(kind, words, options = {}, modules = []) {
  const [name, ...args] = words.split(' ');
  const catalog = schemas.catalog(options.region);
  return kind.generate({
    name,
    args,
    modules,
    schemas,
    catalog,
    withFiles: schemasAmong,
    ...optionsOf(options),
  }).files;
}

async function run(folder, words, options = {}) {
  const printed = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  await newCommand.run({
    setup: { schemas: folder, registry },
    positionals: words.split(' '),
    ...optionsOf(options),
  });
  return printed.mock.calls.join('\n');
}
afterEach(() => vi.restoreAllMocks());

test('a list and a report of every entity, and a copy of every page, pass a strict check', () => {
  const originals = [...pages.values()].filter(({ hasSource }) => hasSource);
  const copyId = ({ id }) => `${id}Copy`;
  const made = schemasAmong(
    Object.assign(
      {},
      ...[...entities.keys()].flatMap((name) => [
        make(page, `Made/${name}List`, { entity: name }),
        make(report, `Made/${name}Report`, { entity: name }),
      ]),
      ...originals.map((each) => make(page, copyId(each), { from: each.id })),
      make(region, '330100', { domains: 'a.example,b.example' }),
    ),
  );
  expect(made.check().map(describeProblem)).toEqual([]);
  const catalog = made.catalog();
  const shapeOf = ({ list, actions, rowActions, isGuarded }) => [
    mapValues({ columns: list.columns, filters: list.filters, actions, rowActions }, (all) =>
      map(all, 'name'),
    ),
    isGuarded,
  ];
  expect(originals.map((each) => shapeOf(catalog.pages.get(copyId(each))))).toEqual(originals.map(shapeOf));
  expect(['account', 'cylinder'].map((name) => catalog.pages.get(`Made/${name}List`).isGuarded)).toEqual([
    true,
    false,
  ]);
  expect(made.regionOfDomain('b.example')).toBe('330100');
  expect(made.catalog('330102').region.title).toBe('杭州市气瓶质量安全追溯监管平台');
});

test('a report groups a ref under its label and a day by months, and drills into a list of its group', () => {
  const options = { entity: 'filling', by: 'stationId,beginTime', sum: 'fillingWeight' };
  const [json] = Object.values(make(report, 'IndustryCylinder/Monthly', options));
  expect(json).toMatchObject({
    source: { groupBy: ['stationId', 'beginTime'], buckets: { beginTime: 'month' } },
    drill: expect.stringMatching(/^IndustryCylinder\//),
  });
  expect(Object.keys(json.columns)).toEqual(['stationName', 'beginTime', 'rowCount', 'fillingWeightSum']);
});

test('a report charts its first sum, or else its count', () => {
  const seriesOf = (options) =>
    Object.values(make(report, 'Made/Weights', { entity: 'filling', by: 'stationId', ...options }))[0].chart
      .series;
  expect([seriesOf({ sum: 'fillingWeight' }), seriesOf({})]).toEqual([
    { fillingWeightSum: 'bar' },
    { rowCount: 'bar' },
  ]);
});

test("sample rows refer to the target's samples, as far as their labels tell them apart", () => {
  const label = entities.get('vendor').label.name;
  const folder = writeSchemas(join(scratch, 'sampled'), {
    'samples/vendor.csv': `${label}\nAcme\nTwin\nTwin\nBolt\n`,
  });
  const samples = (modules) =>
    make(entity, 'pump code:code vendorId:ref', { scope: 'all' }, modules)['samples/pump.csv'];
  expect(samples([{ folder }])).toMatch(/^code,vendorId\nC001,Acme\nC002,Bolt\nC003,Acme\n/);
  expect(samples([])).toMatch(/^code\nC001\n/);
});

test('a regional page is short and formatted, joins what a role has, and names the next step', async () => {
  const role = 'regions/440900/roles/station.json';
  const folder = writeSchemas(join(scratch, 'our schemas'), { [role]: { landing: '/Main' } });
  const options = { entity: 'cylinder', region: '440900', roles: 'station', title: '大瓶' };
  const printed = await run(folder, 'page GasCylinder/Large', options);
  const text = readFileSync(join(folder, 'regions/440900/pages/GasCylinder/Large.json'), 'utf8');
  expect(text.split('\n').length).toBeLessThanOrEqual(25);
  expect(await isFormatted(text, { parser: 'json', printWidth: 110 })).toBe(true);
  expect(JSON.parse(readFileSync(join(folder, role), 'utf8'))).toEqual({
    landing: '/Main',
    pages: { 'GasCylinder/Large': true },
  });
  expect(printed).toContain('"大瓶" has no translation');
  expect(printed).toContain(`qiping smoke GasCylinder/Large --region 440900 --schemas '${folder}'`);
});

test("a page that a role's star would match is guarded", async () => {
  const folder = join(scratch, 'starred');
  await run(folder, 'page Local/CylinderList', { entity: 'cylinder', editable: true });
  expect(JSON.parse(readFileSync(join(folder, 'pages/Local/CylinderList.json'), 'utf8')).guarded).toBe(true);
});

test("a new entity's migration takes no other change along", async () => {
  const patch = { fields: { volume: { type: 'integer' } } };
  const folder = writeSchemas(join(scratch, 'drifting'), { 'entities/cylinder.json': patch });
  await expect(run(folder, 'entity pump')).rejects.toThrow('First run: qiping migration --write');
  expect(readdirSync(folder)).toEqual(['entities']);
});

test('a printed command keeps the plugins and the back end', () => {
  const args = [
    'new',
    'entity',
    'pump',
    '--plugin',
    'a b.mjs',
    '--plugin=c.mjs',
    '--upstream',
    'http://old.example',
  ];
  expect(commandLine('check', 'ours', args)).toBe(
    "qiping check --schemas ours --plugin 'a b.mjs' --plugin c.mjs --upstream http://old.example",
  );
});

test('nothing is overwritten, and nothing is written that would fail the check', () => {
  const folder = writeSchemas(join(scratch, 'taken'), { 'regions/330100/region.json': { title: 'Ours' } });
  expect(() => assertFilesAbsent(folder, make(region, '330100'))).toThrow('region.json exists');
  const absent = join(scratch, 'absent');
  const files = make(report, 'Made/Phones', { entity: 'station', by: 'phone' });
  expect(() => loadWithFiles({ registry }, absent, files)).toThrow('cannot be grouped by "phone"');
  expect([existsSync(absent), readdirSync(join(folder, 'regions/330100'))]).toEqual([false, ['region.json']]);
});

test.each([
  [page, 'large.json', {}, 'such as GasCylinder/Large'],
  [page, '../../Out', {}, 'Group/Page'],
  [page, 'gascylinder/cylinderlist', {}, 'GasCylinder/CylinderList exists'],
  [page, 'GasCylinder/CustodialList', { entity: 'cylinder' }, 'CustodialList exists'],
  [page, 'A/B', {}, '--entity NAME or --from'],
  [page, 'A/B', { entity: 'cylindr' }, 'Did you mean "cylinder"?'],
  [page, 'A/B', { entity: 'cylinder', fields: 'barcod' }, 'Did you mean "barcode"?'],
  [page, 'A/B', { from: 'GasCylinder/CylinderLst' }, 'Did you mean "GasCylinder/CylinderList"?'],
  [page, 'A/B', { from: 'GasCylinder/CylinderList', fields: 'barcode' }, 'Leave out --fields'],
  [report, 'A/B', { from: 'GasCylinder/CylinderList' }, '--entity cylinder'],
  [entity, 'Fire-pump', {}, 'such as firePump'],
  [entity, 'cylinder', {}, 'The entity cylinder exists'],
  [entity, 'pump code:cod', {}, 'Did you mean "code"?'],
  [entity, 'pump 编号', {}, 'name:type=Title'],
  [entity, 'pump flow:decimal', {}, 'Put one before "flow"'],
  [entity, 'pump code divisionCode', {}, 'has a field "divisionCode" already'],
  [entity, 'pump code kind:enum', {}, 'kind:enum:small,large'],
  [entity, 'pump code vendrId:ref', {}, 'Did you mean "vendor"?'],
  [entity, 'pump', { scope: 'stations' }, 'Did you mean "station"?'],
  [region, '茂名', {}, '440900 茂名市'],
  [region, '440999', {}, '440902 茂南区'],
  [region, '4409', {}, '440900 茂名市'],
  [region, 'Maoming', {}, 'Give its Chinese name'],
])('a wrong order gets its likely fix: %#', (kind, words, options, fix) => {
  expect(() => make(kind, words, options)).toThrow(fix);
});

test.each([
  [undefined, 'page A/B', {}, '--schemas my-schemas'],
  [scratch, 'pgae A/B', {}, 'Did you mean "page"?'],
  [scratch, 'region', {}, 'Usage: qiping new region CODE'],
  [scratch, 'entity pump', { region: '440900' }, '--region does not apply'],
])('a wrong command line gets its likely fix: %#', async (folder, words, options, fix) => {
  await expect(run(folder, words, options)).rejects.toThrow(fix);
});
