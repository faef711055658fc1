import { cloneDeep, find, map, set } from 'lodash-es';
import { afterEach, describe, expect, test } from 'vitest';
import { withParams } from '../../../../engine/schema/url.ts';
import { Configuration } from '../../../../engine/server/configuration.ts';
import { createContext } from '../../../../engine/server/runtime.ts';
import { Params } from '../../../../engine/server/params.ts';
import { validateDraft } from '../../../../engine/server/design/validate-draft.ts';
import { designablePages, resolveTarget } from '../../../../engine/server/design/design-target.ts';
import { useCity } from '../../../support/city.ts';
import { schemasWith } from '../../../support/schemas.ts';

const [CITY, DISTRICT, OTHER_DISTRICT] = ['110100', '110105', '110108'];
const [GAS, SMALL, FILLS] = ['GasCylinder/CylinderList', 'Regulatory/Small', 'Regulatory/Fills'];
const TOTALS = 'Regulatory/Totals';

/** The account `bank` gets a role that designs, and has little else. */
const FILES = {
  'roles/bank.json': { pages: { 'Setting/Report': true, [SMALL]: ['view'], [FILLS]: true, [TOTALS]: true } },
  [`pages/${TOTALS}.json`]: {
    kind: 'report',
    title: 'Totals',
    source: {
      entity: 'cylinder',
      groupBy: ['category'],
      measures: { litres: { title: 'L', sum: 'volume', where: { category: 1 } } },
    },
    columns: { litres: {} },
  },
  'entities/cylinder.json': {
    fields: {
      selfCode: { visibleTo: ['station'] },
      enteredById: { title: 'Entered by', from: 'departmentId.stationId' },
    },
  },
  [`pages/${SMALL}.json`]: {
    kind: 'list',
    title: 'Small',
    source: { entity: 'cylinder', where: { category: 1 } },
    columns: { barcode: {}, volume: {} },
    rowActions: { view: { detail: 'cylinder' }, stop: { transition: 'stop' } },
  },
  [`pages/${FILLS}.json`]: {
    kind: 'list',
    title: 'Fills',
    source: { entity: 'filling' },
    columns: { beginTime: {} },
  },
  [`regions/${DISTRICT}/pages/${SMALL}.json`]: { title: 'Ours', sort: { field: 'volume' } },
};
const city = useCity({ schemas: FILES });

const open = (login, page, divisionCode = CITY, more = {}) =>
  city.get(login, '/api/designer/design', { divisionCode, page, ...more });

/** A call's body: the design with values set by their paths. Undefined removes one. */
function edited({ divisionCode, page, basis, draft }, changes = {}) {
  const json = cloneDeep(draft);
  for (const [path, value] of Object.entries(changes)) set(json, path, value);
  return { divisionCode, page, basis, text: JSON.stringify(json) };
}

const send = (login, call, json, params = {}) =>
  city.call(login, withParams(`/api/designer/${call}`, params), { json });
const publish = async (login, page, changes, divisionCode = CITY, more = {}) =>
  city.post(login, '/api/designer/publish', edited(await open(login, page, divisionCode, more), changes));
const rollBack = async (login, page, number) =>
  send(login, 'rollback', { ...edited(await open(login, page)), number });
const viewOf = (login, page) => city.get(login, `/api/pages/${page}`);
const columnsOf = async (login, page) => map((await viewOf(login, page)).columns, 'name');

afterEach(async () => {
  for (const table of ['page_edit', 'page_version', 'role_edit'])
    await city.sql(`delete from qiping.${table}`);
});

test(
  'every page that can be designed opens as a draft that is sound and changes nothing',
  { tags: ['sweep'] },
  () => {
    const context = createContext(city.runtime, {
      kind: 'regulator',
      role: 'administrator',
      reach: { startsWith: '1101' },
    });
    const pages = designablePages(context);
    const odd = pages.flatMap(({ id }) => {
      const subject = resolveTarget(context, new Params({ DivisionCode: CITY, Page: id }));
      const { faults, accepted } = validateDraft(subject, JSON.stringify(subject.current));
      return JSON.stringify(accepted?.patch) === '{}' ? [] : { id, faults, patch: accepted?.patch };
    });
    expect(pages.length).toBeGreaterThan(150);
    expect(odd).toEqual([]);
  },
);

test("a preview has the draft's columns and the author's own rows, and stores nothing", async () => {
  const body = edited(await open('districtAdmin', GAS, DISTRICT), {
    columns: { volume: {}, barcode: {} },
    rowActions: {},
  });
  const { view } = (await send('districtAdmin', 'trial', body)).body;
  expect(map(view.columns, 'name')).toEqual(['volume', 'barcode']);
  const { list, totalCount } = (await send('districtAdmin', 'rows', body, { CountPerPage: 2 })).body;
  expect(list.map(Object.keys)).toEqual(Array(2).fill(['id', 'volume', 'barcode', view.rowColor.name]));
  const totalOf = async (login) => (await city.get(login, (await viewOf(login, GAS)).url)).totalCount;
  expect(totalCount).toBe(await totalOf('districtAdmin'));
  expect(totalCount).toBeLessThan(await totalOf('cityAdmin'));
  for (const params of [{ isExport: true }, { RevealRow: list[0].id }])
    expect((await send('districtAdmin', 'rows', body, params)).status).toBe(403);
  expect(await city.sql('select from qiping.page_version')).toEqual([]);
});

test('a page is published to a region, shown as a change, logged and rolled back', async () => {
  const columns = { volume: {}, makeDate: {}, barcode: {} };
  await publish('admin', SMALL, { columns });
  await publish('cityAdmin', GAS, { title: '朝阳档案' }, DISTRICT);
  expect(await columnsOf('bank', SMALL)).toEqual(['volume', 'makeDate', 'barcode']);
  expect(map([await viewOf('station', GAS), await viewOf('station2', GAS)], 'title')).toEqual([
    '朝阳档案',
    '气瓶档案',
  ]);

  await publish('bank', SMALL, { title: 'Second' });
  const change = await city.get('bank', '/api/designer/change', {
    divisionCode: CITY,
    page: SMALL,
    number: 2,
  });
  expect(change.after).toEqual({ ...change.before, title: 'Second' });
  expect((await rollBack('bank', SMALL, 1)).body.number).toBe(3);
  expect(await viewOf('bank', SMALL)).toMatchObject({ title: 'Small', columns: { length: 3 } });
  await rollBack('bank', SMALL, 0);
  expect(await columnsOf('bank', SMALL)).toEqual(['barcode', 'volume']);
  expect((await rollBack('bank', SMALL, 9)).status).toBe(404);
  expect(map((await open('bank', SMALL)).history, 'deed')).toEqual(['回滚', '回滚', '发布', '发布']);
  const logged = await city.sql(
    `select login, action from qiping.audit_log where label like '%${SMALL}%' order by id`,
  );
  expect(logged.map(Object.values).join(' ').replaceAll('Setting/Report/', '')).toBe(
    'admin,publish bank,publish bank,rollback bank,rollback',
  );
});

test('a report that is made from an entity is held by its author’s role alone, even where a star would match', async () => {
  const id = 'Regulatory/CylinderSummary';
  await publish('bank', id, { title: 'By status' }, CITY, { entity: 'cylinder', kind: 'report' });
  const { summary } = await city.get('bank', `/api/data/${id}`);
  const [{ count }] = await city.sql(
    'select count(*) from cylinder where approval_status = 3 and category = 1 and cylinder_status in (0, 7, 9, 10)',
  );
  expect(summary.rowCount).toBe(count);
  expect((await city.call('city', `/api/data/${id}`)).status).toBe(403);
  const elsewhere = { divisionCode: '110000', page: id, entity: 'cylinder' };
  expect((await city.call('admin', withParams('/api/designer/design', elsewhere))).status).toBe(409);
  await rollBack('bank', id, 0);
  expect((await city.call('admin', `/api/data/${id}`)).status).toBe(404);
});

test('of two who publish the same page one is refused, and so is one whose page has changed above', async () => {
  const [design, below] = [await open('admin', SMALL), await open('admin', SMALL, DISTRICT)];
  const replies = await Promise.all(
    [10, 50].map((pageSize) => send('admin', 'publish', edited(design, { pageSize }))),
  );
  expect(map(replies, 'status').sort()).toEqual([200, 409]);
  expect((await viewOf('admin', SMALL)).pageSize).toBe(replies[0].status === 200 ? 10 : 50);
  expect((await send('admin', 'publish', edited(below, { title: 'Late' }))).status).toBe(409);
});

test("the downloaded file is the least patch, and takes the place of the region's file", async () => {
  const body = edited(await open('admin', SMALL, DISTRICT), {
    columns: { barcode: {}, makeDate: {}, volume: {} },
  });
  const { place, text } = (await send('admin', 'file', body)).body;
  expect(place).toBe(`regions/${DISTRICT}/pages/${SMALL}.json`);
  expect(JSON.parse(text)).toEqual({ ...FILES[place], columns: { makeDate: { after: 'barcode' } } });
  const { list } = schemasWith({ ...FILES, [place]: text })
    .catalog(DISTRICT)
    .pages.get(SMALL);
  expect(map(list.columns, 'name')).toEqual(['barcode', 'makeDate', 'volume']);
});

test('an action is borrowed from another page of the same rows, and then works', async () => {
  const id = 'Regulatory/Mine';
  const design = await open('cityAdmin', id, CITY, { entity: 'cylinder' });
  const narrowed = { 'source.where': { category: 1 } };
  const { offers } = (await send('cityAdmin', 'trial', edited(design, narrowed))).body;
  const { spec } = find(offers, { name: 'regulatorStop' });
  await city.post(
    'cityAdmin',
    '/api/designer/publish',
    edited(design, { ...narrowed, 'rowActions.regulatorStop': spec }),
  );
  expect(await viewOf('cityAdmin', id)).toMatchObject({ rowActions: [{ name: 'regulatorStop' }] });
  const { list } = await city.get('cityAdmin', `/api/data/${id}`);
  const row = list.find(({ rowActions }) => rowActions.includes('regulatorStop'));
  expect((await city.call('cityAdmin', `/api/forms/${id}/regulatorStop?Id=${row.id}`)).status).toBe(200);
});

describe('neither a preview nor a publication', () => {
  const measure = (where) => ({ 'source.measures.total.where': where });
  const SUMMARY = 'GasCylinder/CylinderSummary';
  test.each([
    ['drops a condition', 'bank', SMALL, { 'source.where': undefined }, '/source'],
    [
      'loosens a condition',
      'bank',
      SMALL,
      { 'source.where': { any: [{ category: 1 }, { category: 2 }] } },
      '/source',
    ],
    ['opens retired rows', 'bank', SMALL, { 'source.retired': 'too' }, '/source'],
    [
      'counts rows that a report left out',
      'bank',
      TOTALS,
      { 'source.measures.rows': { title: 'N', count: '*' } },
      '/source/measures/rows',
    ],
    ['gains an export', 'bank', SMALL, { export: {} }, '/export'],
    ['gains a transition', 'bank', SMALL, { 'rowActions.lose': { transition: 'lose' } }, '/rowActions/lose'],
    [
      'puts an action under a granted name',
      'bank',
      SMALL,
      { 'rowActions.view': { transition: 'stop' } },
      '/rowActions/view',
    ],
    ['gains an import', 'bank', SMALL, { 'actions.import': { import: 'cylinder' } }, '/actions/import'],
    [
      'makes up a write',
      'admin',
      SMALL,
      { 'rowActions.fix': { update: { set: { volume: 1 } } } },
      '/rowActions/fix',
    ],
    ['makes up a removal', 'admin', SMALL, { 'rowActions.drop': { remove: {} } }, '/rowActions/drop'],
    ["lifts an action's condition", 'admin', GAS, { 'rowActions.edit.when': undefined }, '/rowActions/edit'],
    ['takes a write to more rows', 'admin', SMALL, { 'source.where': undefined }, '/rowActions/stop'],
    [
      'opens a public route',
      'admin',
      SMALL,
      { public: '/Open', rowActions: {}, columns: { barcode: {} } },
      '/public',
    ],
    [
      "takes another page's endpoint",
      'admin',
      SMALL,
      { endpoint: { path: '/api/samr/Cylinder/list' } },
      '/endpoint',
    ],
    [
      'turns to another entity',
      'bank',
      FILLS,
      { source: { entity: 'account' }, columns: { loginCode: {} } },
      '/source/entity',
    ],
    ['adds a personal column', 'bank', FILLS, { 'columns.deliveryUser': {} }, '/columns/deliveryUser'],
    ['adds a personal filter', 'bank', FILLS, { 'filters.DeliveryUser': {} }, '/filters/DeliveryUser'],
    [
      'names a link as a right',
      'bank',
      FILLS,
      { 'rowActions.reveal': { link: '/Main' } },
      '/rowActions/reveal',
    ],
    [
      'guesses a masked value',
      'admin',
      FILLS,
      { 'source.where': { not: { deliveryUser: '王' } } },
      '/source/where',
    ],
    [
      'compares with a masked value',
      'admin',
      FILLS,
      { 'source.where': { operatorName: { field: 'deliveryUser' } } },
      '/source/where',
    ],
    [
      'counts by a masked value',
      'admin',
      SUMMARY,
      measure({ 'stationId.phone': '1' }),
      '/source/measures/total/where',
    ],
    [
      'tests another entity',
      'bank',
      SMALL,
      { 'source.where': { category: 1, 'stationId.name': 'x' } },
      '/source/where',
    ],
    [
      'pivots on names that no column could show',
      'bank',
      TOTALS,
      { 'source.groupBy': ['category', 'enteredById'], pivot: 'enteredById' },
      '/pivot',
    ],
    ['sorts by a hidden field', 'bank', SMALL, { sort: { field: 'selfCode' } }, '/sort'],
    ['tests a hidden field', 'bank', SMALL, { 'source.where.selfCode': 'x' }, '/source/where'],
    [
      'picks past the scope',
      'bank',
      SMALL,
      { 'filters.StationId': { dropdown: 'station/anywhere' } },
      '/filters/StationId/dropdown',
    ],
    ...[
      '//other.example',
      '/\\other.example',
      'https://other.example/{barcode}',
      '/{barcode}/x',
      '/Main?{cityCode}',
    ].map((link) => [
      `links to ${link}`,
      'admin',
      SMALL,
      { 'rowActions.go': { link } },
      '/rowActions/go/link',
    ]),
  ])('%s', async (_, login, page, changes, pointer) => {
    const body = edited(await open(login, page), changes);
    for (const call of ['rows', 'publish']) {
      const { status, body: reply } = await send(login, call, body);
      expect([status, map(reply.problems, 'field')], reply.Message).toEqual([403, [pointer]]);
    }
  });

  test.each([
    ['a region that is not theirs', 'districtAdmin', { divisionCode: OTHER_DISTRICT, page: GAS }],
    ['the region above theirs', 'districtAdmin', { divisionCode: CITY, page: GAS }],
    ['a page that they lack', 'bank', { divisionCode: CITY, page: GAS }],
    ['the log', 'admin', { divisionCode: CITY, page: 'Setting/SystemLogs' }],
    ["the cockpit's report", 'admin', { divisionCode: CITY, page: 'DataAnalysis/UsageSummary' }],
    [
      'an entity that they have no page of',
      'bank',
      { divisionCode: CITY, page: 'Setting/Mine', entity: 'account' },
    ],
  ])('reaches %s', async (_, login, place) => {
    const page = {
      kind: 'list',
      title: 'x',
      guarded: true,
      source: { entity: 'account' },
      columns: { loginCode: {} },
    };
    const { basis } = await open('admin', 'Setting/Mine', CITY, { entity: 'account' });
    expect((await city.call(login, withParams('/api/designer/design', place))).status).toBe(403);
    for (const call of ['rows', 'publish'])
      expect((await send(login, call, { ...place, basis, text: JSON.stringify(page) })).status).toBe(403);
  });
});

test.each([
  [{ 'columns.barcod': {} }, '/columns/barcod', 'Did you mean "barcode"?'],
  [{ 'source.entity': 'session' }, '/source/entity', 'Unknown entity "session"'],
  [{ 'source.table': 'session' }, '/source/table', 'Unknown key "table"'],
  [{ 'rowActions.go': { link: 'javascript:alert(1)' } }, '/rowActions/go/link', 'A link starts with'],
  [{ columns: { 'a"; --': { field: 'barcode' } } }, '/columns/a"; --', '名称应以字母开头'],
  [{ title: 'a\u0007' }, '/title', '控制字符'],
  [{ extends: 'cylinder-list' }, '/extends', 'extends'],
  [{ columns: 3 }, '/columns', 'must be object'],
])('%j is an error in its place', async (changes, pointer, words) => {
  const body = edited(await open('admin', SMALL), changes);
  const { faults, view } = (await send('admin', 'trial', body)).body;
  expect([view, faults[0]]).toMatchObject([undefined, { pointer, message: expect.stringContaining(words) }]);
  expect((await send('admin', 'publish', body)).status).toBe(400);
});

test.each([
  ['{ "title": ', 400],
  ['{ "title": "a", "title": "b" }', 400],
  [`{ "title": "${'x'.repeat(50_000)}" }`, 413],
  ['['.repeat(40_000), 413],
  [undefined, 400],
])('unreadable, long or deep text is refused (%#)', async (text, status) => {
  expect((await send('admin', 'publish', { ...edited(await open('admin', SMALL)), text })).status).toBe(
    status,
  );
});

test("a page that would break a district's file is refused, and one that outdates a district's edit says so", async () => {
  const id = 'GasCylinder/CylinderSummary';
  const extra = { 'source.measures.extra': { title: 'Extra', count: '*' } };
  await publish('admin', id, extra);
  await publish('admin', id, { 'columns.extra': {} }, DISTRICT);
  expect((await rollBack('admin', id, 0)).body.warnings).toEqual([expect.stringContaining(id)]);
  expect(await columnsOf('station', id)).not.toContain('extra');

  const { configuration, schemas } = city.runtime;
  configuration.rebase(
    schemasWith({
      ...FILES,
      [`regions/${DISTRICT}/pages/${SMALL}.json`]: { rowActions: { stop: { title: 'Halt' } } },
    }),
  );
  const { body } = await send(
    'admin',
    'publish',
    edited(await open('admin', SMALL), { 'rowActions.stop': undefined }),
  );
  configuration.rebase(schemas);
  expect(body.Message).toContain(`regions/${DISTRICT}/pages/${SMALL}.json#/rowActions/stop`);
});

test('two edits cannot take a condition away between them', async () => {
  await publish('bank', SMALL, { 'source.where.all': [] }, DISTRICT);
  const moved = edited(await open('bank', SMALL), { 'source.where': { all: [{ category: 1 }] } });
  expect(await send('bank', 'publish', moved)).toMatchObject({
    status: 403,
    body: { Message: expect.stringContaining('朝阳区 /source') },
  });
});

test('a link cannot take the name of an action that was removed above', async () => {
  await publish('admin', SMALL, { 'rowActions.stop': undefined });
  const draft = edited(await open('bank', SMALL, DISTRICT), {
    'rowActions.stop': { title: 'Go', link: '/Main' },
  });
  expect((await send('bank', 'trial', draft)).body.faults).toMatchObject([{ pointer: '/rowActions/stop' }]);
});

test('a made page keeps its holders while it is mended, and loses them when it is withdrawn', async () => {
  const id = 'Regulatory/Made';
  const holders = async () =>
    map(await city.sql('select name from qiping.role_edit where pages::jsonb ? $1', id), 'name');
  await publish('bank', id, { title: 'Made' }, CITY, { entity: 'filling', kind: 'list' });
  await publish('bank', id, { title: 'Theirs' }, DISTRICT);
  await city.sql(
    `update qiping.page_edit set patch = jsonb_set(patch::jsonb, '{columns,gone}', '{}')::json where division_code = $1`,
    CITY,
  );
  expect(
    (await city.call('cityAdmin', withParams('/api/designer/design', { divisionCode: CITY, page: id })))
      .status,
  ).toBe(403);
  await publish('admin', id, { 'columns.gone': undefined });
  expect(await holders()).toEqual(['bank']);
  await rollBack('bank', id, 0);
  expect(await holders()).toEqual([]);
  expect((await rollBack('bank', id, 1)).status).toBe(200);
});

test.each(['pages', `regions/${DISTRICT}/pages`])(
  "a file in %s that takes a made page's name gets none of its grants",
  async (folder) => {
    const id = 'Regulatory/Made';
    await publish('bank', id, { title: 'Made' }, CITY, { entity: 'filling', kind: 'list' });
    const role = await city.row('admin', 'Setting/Role', { role: 'wall' });
    await city.act('admin', 'Setting/Role', 'grant', { id: role.id, pages: { [id]: [] } });
    const other = new Configuration(city.runtime.schemas, []);
    await other.refresh(city.runtime.database.sql);
    const holders = () =>
      ['bank', 'wall'].filter((name) => other.catalog(DISTRICT).roles.get(name).grants.has(id));
    expect(holders()).toEqual(['bank', 'wall']);
    const file = { kind: 'list', title: 'Log', source: { entity: 'log' }, columns: { login: {} } };
    other.rebase(schemasWith({ ...FILES, [`${folder}/${id}.json`]: file }));
    expect([other.catalog(DISTRICT).pages.get(id).title, holders()]).toEqual(['Log', []]);
  },
);

test('an edit that the files have outdated is passed by and shown, while the others hold in every process', async () => {
  await publish('admin', FILLS, { title: 'Kept' });
  await city.sql(
    `insert into qiping.page_edit values ($1, $2, 1, '{ "columns": { "gone": {} } }')`,
    CITY,
    SMALL,
  );
  const other = new Configuration(city.runtime.schemas, []);
  await other.refresh(city.runtime.database.sql);
  expect(other.catalog(DISTRICT).pages.get(FILLS).title).toBe('Kept');
  expect(await columnsOf('bank', SMALL)).toEqual(['barcode', 'volume']);
  expect((await city.get('bank', '/api/designer')).passedBy).toMatchObject([
    { page: SMALL, message: expect.stringContaining('"gone"') },
  ]);
  expect(await open('bank', SMALL)).toMatchObject({
    draft: { columns: { gone: {} } },
    passedBy: expect.any(String),
  });

  other.rebase(
    schemasWith({
      ...FILES,
      'entities/cylinder.json': { fields: { gone: { title: 'Back', from: 'barcode' } } },
    }),
  );
  expect(map(other.catalog(CITY).pages.get(SMALL).list.columns, 'name')).toContain('gone');
  await publish('bank', SMALL, { 'columns.gone': undefined });
  expect((await city.get('bank', '/api/designer')).passedBy).toEqual([]);
});
