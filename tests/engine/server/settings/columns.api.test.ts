import { countBy, filter, isString, map, noop } from 'lodash-es';
import { beforeEach, expect, test, vi } from 'vitest';
import { withParams } from '../../../../engine/schema/url.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { AUTH } from '../../../../plugins/login/protocol.ts';
import { useCity } from '../../../support/city.ts';
import { listPage } from '../../../support/schemas.ts';

const PAGE = 'Test/Columns';
const URL = `/api/data/${PAGE}`;
const city = useCity({
  schemas: {
    [`pages/${PAGE}.json`]: listPage({
      columns: { barcode: {}, volume: {}, spec: { display: false }, makeDate: {} },
      export: {},
    }),
    'roles/regulator.json': { pages: { [PAGE]: true } },
    'roles/station.json': { pages: { [PAGE]: true } },
  },
});
const DEFAULTS = ['气瓶条码', '容积(L)', '制造年月'];

/** The headers on the screen, once the export is known to have the same. */
async function headers(login, params = {}) {
  const [exported] = cellsOf(await city.get(login, URL, { isExport: true, ...params }));
  if (!params.SavedView)
    expect(map(filter((await city.get(login, `/api/pages/${PAGE}`)).columns, 'display'), 'title')).toEqual(
      exported,
    );
  return exported;
}
const configure = (login, columns) =>
  city.call(login, '/javaApi/newSamr/AddDisplayConfig', { json: { pageName: PAGE, columns } });
const inOrder = (...columns) =>
  columns.map((column, displayOrder) => ({
    ...(isString(column) ? { columnCode: column } : column),
    displayOrder,
  }));
const saveView = (login, json) => city.call(login, `/api/views/${PAGE}`, { method: 'PUT', json });

beforeEach(() => city.sql('truncate qiping.column_config, qiping.personal_view'));

test('a config orders, renames, hides and sorts, on screen and in the export, in its region and below', async () => {
  await configure(
    'cityAdmin',
    inOrder(
      { columnCode: 'volume', columnName: '大小', sortable: true },
      { columnCode: 'barcode', sortable: false },
      { columnCode: 'makeDate', isDisplay: false },
    ),
  );
  await configure(
    'districtAdmin',
    inOrder('barcode', { columnCode: 'volume', columnName: '' }, { columnCode: 'spec', isDisplay: true }),
  );
  expect([await headers('station2'), await headers('station')]).toEqual([
    ['大小(L)', '气瓶条码'],
    ['气瓶条码', '大小(L)', '气瓶规格'],
  ]);
  expect((await city.call('city', `${URL}?SortField=barcode`)).status).toBe(400);
  const { list } = await city.get('cityAdmin', '/javaApi/newSamr/GetDisplayConfig', { PageName: PAGE });
  expect(list[0].columns[0]).toMatchObject({
    columnCode: 'volume',
    columnName: '大小',
    isDisplay: true,
    displayOrder: 1,
    sortable: true,
  });

  const { id, origin } = await city.row('districtAdmin', 'Setting/Column', { pageName: PAGE });
  await city.post('districtAdmin', '/javaApi/newSamr/DelDisplayConfigSummary', { id });
  expect([origin, await headers('station')]).toEqual(['here', ['大小(L)', '气瓶条码']]);
});

test('a stale code is ignored, and a column that the config does not know appears in its place', async () => {
  await city.sql(
    `insert into qiping.column_config (division_code, page, column_code, display_order) values ('110100', $1, 'makeDate', 1), ('110100', $1, 'gone', 2), ('110100', $1, 'barcode', 3), ('110100', 'No/Page', 'x', 1)`,
    PAGE,
  );
  expect(await headers('city')).toEqual(['制造年月', '气瓶条码', '容积(L)']);
});

test('an empty config, one that leaves nothing to see, and one that cannot be read all give the defaults', async () => {
  await configure('admin', []);
  expect(await headers('city')).toEqual(DEFAULTS);
  const hidden = inOrder(
    ...['barcode', 'volume', 'makeDate'].map((columnCode) => ({ columnCode, isDisplay: false })),
  );
  expect((await configure('admin', hidden)).body.Message).toBe('至少要显示一列');

  await configure('admin', inOrder('makeDate', 'barcode'));
  vi.spyOn(console, 'error').mockImplementation(noop);
  for (const table of ['column_config', 'personal_view'])
    await city.sql(`alter table qiping.${table} rename to ${table}_away`);
  await city.sql('update qiping.revision set number = number + 1');
  expect(await headers('city')).toEqual(DEFAULTS);
  for (const table of ['column_config', 'personal_view'])
    await city.sql(`alter table qiping.${table}_away rename to ${table}`);
  vi.restoreAllMocks();
});

test('a config cannot make a masked column sortable', async () => {
  await city.post('admin', '/javaApi/newSamr/AddDisplayConfig', {
    pageName: 'Setting/User',
    columns: [{ columnCode: 'phone', sortable: true }],
  });
  expect((await city.call('admin', `${AUTH}/GetUser?SortField=phone`)).status).toBe(400);
});

test('a user hides column b; the schema then drops a and adds d: b stays hidden, and d appears', async () => {
  await saveView('city', {
    columns: { order: ['dropped', 'volume', 'barcode'], display: { volume: false, dropped: true } },
  });
  expect([await headers('city'), await headers('district')]).toEqual([['制造年月', '气瓶条码'], DEFAULTS]);
});

test('a named view has its own columns, for its owner alone', async () => {
  const view = {
    name: '规格 & 华东',
    query: 'SortField=barcode',
    columns: { display: { spec: true, volume: false } },
  };
  await saveView('city', view);
  const asked = { SavedView: view.name };
  expect([await headers('city', asked), await headers('city'), await headers('district', asked)]).toEqual([
    ['气瓶条码', '气瓶规格', '制造年月'],
    DEFAULTS,
    DEFAULTS,
  ]);
  const saved = async () => (await city.get('city', `/api/pages/${PAGE}`)).personal.saved;
  expect(await saved()).toEqual([view]);
  await city.call('city', withParams(`/api/views/${PAGE}`, { Name: view.name }), { method: 'DELETE' });
  expect(await saved()).toEqual([]);
});

test('views have limits, and a malformed one is refused', async () => {
  const statuses = [];
  for (let index = 0; index <= 30; index++)
    statuses.push((await saveView('city', { name: `v${index}` })).status);
  expect(countBy(statuses)).toEqual({ 200: 30, 400: 1 });
  for (const json of [[], 'x', { name: 'x'.repeat(31) }, { columns: { display: { a: 1 } } }, { other: 1 }])
    expect((await saveView('district', json)).status).toBe(400);
  expect((await saveView('district', { name: '\0', columns: { order: ['\0'] } })).status).toBe(200);
});

test('the columns of a log are not for those who cannot read it to change', async () => {
  const json = { pageName: 'Setting/SystemLogs', columns: [{ columnCode: 'login', isDisplay: false }] };
  expect((await city.call('cityAdmin', '/javaApi/newSamr/AddDisplayConfig', { json })).status).toBe(404);
});
