import { map, uniq } from 'lodash-es';
import { expect, test } from 'vitest';
import { reportPage } from '../../../support/reports.ts';
import { errorsWith, listPage, schemasWith } from '../../../support/schemas.ts';

const USAGE = { page: 'DataAnalysis/UsageSummary', chart: true };
const errorsOf = (files) => errorsWith(files).map(({ pointer, message }) => `${pointer}: ${message}`);

test('a dashboard with mistakes gets one error for each, at its place', () => {
  const cases = [
    [{}, ': A panel needs a "page"'],
    [{ page: 'DataAnalysis/UsageSumary' }, '/page: Unknown page "DataAnalysis/UsageSumary". Did you mean'],
    [{ page: USAGE.page }, ': Say what the panel shows'],
    [{ waiting: true, chart: true }, '/chart: A panel of waiting work has no "chart"'],
    [{ ...USAGE, cards: { divisionName: 'x' } }, '/cards/divisionName: Unknown measure'],
    [{ ...USAGE, columns: ['registred'] }, '/columns/0: Unknown column'],
    [{ ...USAGE, filters: { category: 1 } }, '/filters/category: Unknown parameter'],
    [{ ...USAGE, filters: { Category: 9 } }, '/filters/Category: The value does not fit'],
    [{ ...USAGE, sort: { field: 'size' } }, '/sort: Unknown sortable column'],
    [{ page: 'GasCylinder/CylinderList', chart: true }, '/chart: GasCylinder/CylinderList has no "chart"'],
    [
      { page: 'DataAnalysis/Enterprise', chart: true, period: 'year' },
      '/period: DataAnalysis/Enterprise has no range',
    ],
  ];
  const panels = Object.fromEntries(cases.map(([panel], index) => [`p${index}`, panel]));
  expect(errorsOf({ 'dashboards/own.json': { title: 'Own', panels } })).toEqual(
    cases.map(([, error], index) => expect.stringContaining(`/panels/p${index}${error}`)),
  );
});

test('a column that a patch removes leaves the dashboards without an error', () => {
  expect(errorsOf({ 'pages/DataAnalysis/UsageSummary.json': { columns: { unscrapped: null } } })).toEqual([]);
});

test('a panel or a drill that no longer fits a patched page is left out, with a warning', () => {
  const schemas = schemasWith({
    'pages/DataAnalysis/AiWarning.json': { filters: { State: null } },
    'pages/DataAnalysis/FillingTrend.json': { chart: null },
    'pages/Regulatory/ProblemRecord.json': listPage(),
  });
  expect(uniq(map(schemas.check(), 'severity'))).toEqual(['warning']);
  const shown = map(schemas.catalog().dashboards.get('default').panels, 'page');
  expect(shown).toContain(USAGE.page);
  expect(shown).not.toContain('DataAnalysis/AiWarning');
  expect(shown).not.toContain('DataAnalysis/FillingTrend');
});

test('tabs, keys, pairs and parameters are checked', () => {
  expect(
    errorsOf({
      'pages/Test/A.json': reportPage({
        tabs: { one: 'One' },
        columns: { total: { tab: 'on' }, litres: { key: 'total' } },
      }),
      'pages/Test/B.json': listPage({ filters: { Barcode: { pair: 'both' } } }),
      'pages/Test/C.json': listPage({ source: { entity: 'cylinder', where: { whenOn: 'idleMinutes' } } }),
      'pages/Test/D.json': listPage({ filters: { Barcode: { op: 'under' } } }),
    }),
  ).toEqual(
    [
      '/columns/total/tab: Unknown tab "on". Did you mean "one"?',
      '/columns/litres/key: Another column has the key "total"',
      '/filters/Barcode/pair: Only a range has "pair"',
      '/source/where/whenOn: Unknown parameter that is on or off "idleMinutes"',
      '/filters/Barcode/op: "under" does not fit',
    ].map((error) => expect.stringContaining(error)),
  );
});
