/** What `check` says of mistakes in reports and lifecycles. */
import { filter, groupBy, mapValues, uniq } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { BY_VENDOR, reportPage } from '../../../support/reports.ts';
import { errorsWith, listPage, schemasWith } from '../../../support/schemas.ts';

const PAGE = 'pages/Test/Page.json';
const errorsOf = (files) => errorsWith(files).map(({ pointer, message }) => `${pointer}: ${message}`);
const measure = (spec) => ({ source: { measures: { x: { title: 'X', ...spec } } } });
const side = (spec) => ({ source: { beside: { other: spec } } });

test('a report with mistakes gets one error for each, at its place', () => {
  const cases = [
    [{ source: { groupBy: [] } }, '/source: A report needs "groupBy"'],
    [
      { source: { groupBy: ['vendorNam'] } },
      '/source/groupBy: Unknown field of cylinder "vendorNam". Did you mean "vendorName"?',
    ],
    [{ source: { groupBy: ['vendorName', 'recordTime'] } }, '/source/groupBy: "recordTime" is an instant'],
    [
      { source: { groupBy: ['makeDate'], buckets: { makeDate: 'day' } } },
      '/source/buckets/makeDate: "makeDate" cannot be cut by day',
    ],
    [
      { source: { entity: 'station', groupBy: ['phone'] }, filters: { Barcode: null } },
      '/source/groupBy: A report cannot be grouped by "phone"',
    ],
    [
      { columns: { barcode: {} } },
      '/columns/barcode: "barcode" is no measure, and the report is not grouped by it',
    ],
    [{ sort: { field: 'barcode' } }, '/sort: "barcode" is no measure'],
    [measure({}), '/source/measures/x: Give exactly one of'],
    [measure({ sum: 'barcode' }), '/source/measures/x/sum: "sum" takes a number'],
    [
      measure({ distinct: 'fillingStationId' }),
      '/source/measures/x/distinct: "fillingStationId" cannot be measured',
    ],
    [measure({ ratio: ['total', 'x'] }), '/source/measures/x/ratio/1: Unknown earlier measure "x"'],
    [measure({ count: '*', of: 'checks' }), '/source/measures/x/of: Unknown entry of beside "checks"'],
    [{ drill: 'GasCylinder/FillingList' }, '/drill: GasCylinder/FillingList is not a list of cylinder'],
    [{ drill: 'CylinderList' }, '/drill: Unknown page "Test/CylinderList"'],
    [
      side({ entity: 'vendor' }),
      '/source/beside/other: vendor has no "barcode". Under "fields", give the path',
    ],
    [
      side({ entity: 'vendor', fields: { barcode: 'needsReview' } }),
      '/source/beside/other/fields/barcode: "needsReview" of vendor is not the same kind of value',
    ],
    [
      side({ entity: 'vendor', fields: { barcode: false, vendorName: false } }),
      '/source/beside/other/fields/vendorName: The report is grouped by "vendorName"',
    ],
    [{ chart: { series: { vendorName: 'bar' } } }, '/chart/series/vendorName: Unknown column of a measure'],
    [
      { source: { groupBy: ['makeDate'], buckets: { makeDate: 'hour' } } },
      '"makeDate" cannot be cut by hour',
    ],
    [
      {
        source: {
          groupBy: ['recordTime'],
          buckets: { recordTime: 'hour' },
          beside: {
            other: { entity: 'inspection', fields: { recordTime: 'inspectionDay', barcode: false } },
          },
        },
        columns: { vendorName: null },
      },
      '/source/beside/other/fields/recordTime: The report is grouped by the hour',
    ],
    [measure({ average: 'barcode' }), '/source/measures/x/average: "average" takes a number'],
    [measure({ share: 'totl' }), '/source/measures/x/share: Unknown earlier measure "totl"'],
    [measure({ change: ['total', 'scrapped'], where: {} }), 'A change takes its rows from earlier measures'],
    [
      { source: { measures: { litres: { sum: null, max: 'volume' }, x: { title: 'X', share: 'litres' } } } },
      '/source/measures/x/share: "litres" is no count or sum',
    ],
    [
      measure({ count: '*', yearBefore: 'makeDate' }),
      '/source/measures/x/yearBefore: Unknown date that the report groups or filters by "makeDate"',
    ],
    [
      {
        ...measure({ count: '*', yearBefore: 'makeDate', where: { makeDate: { lt: 'today' } } }),
        filters: { MakeDate: { op: 'range' } },
      },
      '/source/measures/x/yearBefore: A "where" names "makeDate"',
    ],
    [{ chart: { series: { total: 'ring', scrapped: 'bar' } } }, '/chart/series: A "ring" fills the chart'],
    [{ chart: { series: { total: 'ring' }, horizontal: true } }, '/chart/horizontal: Only bars and lines'],
    [{ chart: { series: { total: 'heat' } } }, '/chart: "across" and a series drawn as "heat" go together'],
    [{ chart: { series: { total: 'heat' }, across: 'vendorName' } }, '/chart/across: Unknown second column'],
    [{ chart: { series: { total: 'stacked', litres: 'stacked' } } }, 'different units cannot be stacked'],
    [
      {
        source: { measures: { litres: { sum: null, average: 'volume' } } },
        chart: { series: { litres: 'ring' } },
      },
      '/chart/series/litres: "litres" is no count or sum',
    ],
    [
      {
        source: { groupBy: ['makeDate'] },
        columns: { vendorName: { field: 'makeDate' } },
        chart: { series: { total: 'bar' }, top: 3 },
      },
      '/chart/top: A chart along dates has them all',
    ],
    [{ public: '/Open' }, '/public: A report has no "public"'],
    [{ filters: { Without: { field: 'barcode' } } }, '/filters/Without: A report uses this parameter itself'],
    [{ kind: 'list' }, '/source/groupBy: Only a report has this'],
    [
      { kind: 'plugin', screen: 'desk', source: { groupBy: null, measures: null }, drill: null },
      '/screen: Unknown screen "desk"',
    ],
    [
      { source: { where: { makeDate: { lt: { months: 'strictPassword' } } } } },
      '/source/where/makeDate/lt/months: An offset from today is a whole number',
    ],
    [
      { source: { where: { makeDate: { lt: { field: 'volume' } } } } },
      '/source/where/makeDate/lt/field: The two fields must each have one value, of the same type',
    ],
  ];
  const place = (index) => `pages/Test/Case${index}.json`;
  const problems = schemasWith(
    Object.fromEntries([
      [PAGE, BY_VENDOR],
      ...cases.map(([patch], index) => [place(index), reportPage(patch)]),
    ]),
  ).check();
  const found = mapValues(groupBy(filter(problems, { severity: 'error' }), 'file'), (all) =>
    uniq(all.map(({ pointer, message }) => `${pointer}: ${message}`)),
  );
  expect(found).toEqual(
    Object.fromEntries(
      cases.map(([, error], index) => [`custom/${place(index)}`, [expect.stringContaining(error)]]),
    ),
  );
});

test('a field that is worked out from dates says what it cannot take', () => {
  const fields = {
    a: { title: 'A', between: ['recordTime', 'makeDate'], unit: 'd' },
    b: { title: 'B', between: ['recordTime', 'auditTime'] },
    c: { title: 'C', between: ['installDate', 'today'], unit: 'h' },
    d: { title: 'D', latest: 'recordTime' },
    e: { title: 'E', latest: 'fillings.balance' },
  };
  expect(errorsOf({ 'entities/cylinder.json': { fields } })).toEqual(
    [
      '/fields/a/between/1: "between" takes fields with one day or instant',
      '/fields/b: The time between these needs a "unit" out of: s, min, h, d.',
      '/fields/c/unit: The time between these needs a "unit" out of: d.',
      '/fields/d/latest: "latest" takes a path through one field of type many',
      '/fields/e/latest: "latest" takes a path through one field of type many',
    ].map((error) => expect.stringContaining(error)),
  );
});

describe('a lifecycle', () => {
  const withAction = (action) => ({
    [PAGE]: listPage({ source: { entity: 'lock' }, columns: { state: {} }, rowActions: { x: action } }),
  });
  const withTransition = (lock) => ({ 'entities/lock.json': { lifecycle: { transitions: { lock } } } });

  test.each([
    [
      'an update that sets the state',
      withAction({ update: { set: { state: 'open' } } }),
      'Only a transition changes "state"',
    ],
    [
      'a form that asks for it',
      withAction({ update: { fields: { state: {} } } }),
      'Only a transition changes "state"',
    ],
    ['an unknown transition', withAction({ transition: 'unlok' }), 'Did you mean "unlock"?'],
    [
      'an unknown state',
      withTransition({ to: 'shut' }),
      '/lifecycle/transitions/lock/to: The value does not fit',
    ],
    ['an unknown party', withTransition({ by: { regulater: {} } }), 'Did you mean "regulator"?'],
    [
      'a stamp in a field of another type',
      withTransition({ stamps: { reason: 'time' } }),
      'needs a field of type instant',
    ],
    [
      'a state that an import could set',
      { 'entities/lock.json': { fields: { state: { readOnly: null } } } },
      'Mark "state" as "readOnly"',
    ],
  ])('refuses %s', (_, files, error) => {
    expect(errorsOf(files)).toEqual([expect.stringContaining(error)]);
  });

  test("leaves a page's own update of a cylinder's status as it was", () => {
    const stop = {
      title: '停用',
      update: { set: { cylinderStatus: 7 }, fields: { statusReason: {} } },
      when: { cylinderStatus: 0 },
    };
    expect(errorsOf({ 'pages/GasCylinder/CylinderList.json': { rowActions: { stop } } })).toEqual([]);
  });
});
