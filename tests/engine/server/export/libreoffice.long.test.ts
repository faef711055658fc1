import { parse } from 'csv-parse/sync';
import { mapValues } from 'lodash-es';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { exportedColumns, exportedRow, exportedTitles } from '../../../../engine/schema/view/export-sheet.ts';
import { LIST, useCity } from '../../../support/city.ts';
import { ended, startShift } from '../../../support/jobs.ts';
import { csv, line } from '../../../support/ledger.ts';
import { needLibreOffice, openedByLibreOffice } from '../../../support/libreoffice.ts';

const city = useCity({
  schemas: {
    'entities/tally.json': {
      title: 'Tally',
      table: 'local_tally',
      scope: { signedIn: 'all' },
      fields: { name: { title: 'Name', type: 'text' } },
    },
    'migrations/0001-tally.sql':
      'create table local_tally (id bigint primary key, version integer not null default 1, name text collate "C");',
    'pages/Test/Tallies.json': {
      kind: 'list',
      title: '清单',
      source: { entity: 'tally' },
      columns: { ordinalNum: {}, name: {} },
      sort: { field: 'id', order: 'asc' },
      export: {},
    },
  },
});
let stop;
beforeAll(needLibreOffice, 900_000);
afterAll(() => stop?.());

test.each([
  'GasCylinder/CylinderList',
  'GasCylinder/FillingList',
  'GasCylinder/FillingSummary',
  'DataAnalysis/Enterprise',
])('LibreOffice shows the export of %s as the screen does', async (id) => {
  await city.upload(
    'station',
    csv([line('000000000000000123', { 产品编号: '=1+1', 单位内编号: '<a> & "b" _x0041_' })]),
  );
  const page = await city.get('city', `/api/pages/${id}`);
  const { list } = await city.get('city', page.url, { CountPerPage: 500 });
  const columns = exportedColumns(page);
  const sheets = openedByLibreOffice(await city.get('city', page.url, { isExport: true }));
  expect([Object.keys(sheets), list.length > 0]).toEqual([[page.title], true]);
  expect(parse(sheets[page.title]).slice(0, list.length + 1)).toEqual([
    exportedTitles(columns),
    ...list.map((row) => exportedRow(row, columns).map(String)),
  ]);
  if (page.url.startsWith(LIST)) expect(sheets[page.title]).toMatch(/000000000000000123.*=1\+1/);
});

test('an export of more rows than a sheet holds continues on a second one, and LibreOffice has every row', async () => {
  const [full, more] = [1_048_575, 25];
  await city.sql(
    `insert into local_tally (id, name) select n, 'n' || n from generate_series(1, ${full + more}) n`,
  );
  stop = startShift(city);
  const { id } = await city.get('admin', '/api/data/Test/Tallies', { isExport: true, isBackground: true });
  const job = await ended(() => city.get('admin', `/api/jobs/${id}`), 600_000);
  const sheets = mapValues(openedByLibreOffice(await city.get('admin', job.resultUrl)), (text) =>
    text.trimEnd().split('\n'),
  );
  const [[header, ...first], [again, ...second]] = [sheets['清单'], sheets['清单 (2)']];
  expect([header, again, first.length, second.length]).toEqual(['序号,Name', '序号,Name', full, more]);
  expect([...first, ...second].findIndex((text, index) => text !== `${index + 1},n${index + 1}`)).toBe(-1);
});
