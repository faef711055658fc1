/** What `check` says of mistakes in pivots, formulas over measures and dashboard pages. */
import { map, times } from 'lodash-es';
import { expect, test } from 'vitest';
import { reportPage } from '../../../support/reports.ts';
import { errorsWith, listPage, schemasWith } from '../../../support/schemas.ts';

const pivot = (patch) =>
  reportPage({
    pivot: 'makeDate',
    ...patch,
    source: { groupBy: ['vendorName', 'makeDate'], ...patch.source },
  });
const formula = (text, more = {}) =>
  reportPage({ source: { measures: { x: { title: 'X', formula: text, ...more } } } });
const dashboard = (more) => ({ kind: 'dashboard', title: 'Test', dashboard: 'default', ...more });
const doubling = Object.fromEntries(
  times(8, (index) => [
    `x${index}`,
    { title: 'X', formula: index ? `x${index - 1} + x${index - 1}` : 'total + total' },
  ]),
);

test('each mistake gets one error, at its place', () => {
  const cases = [
    [pivot({ pivot: 'makeDat' }), '/pivot: Unknown field of groupBy "makeDat". Did you mean "makeDate"?'],
    [
      reportPage({ pivot: 'vendorName' }),
      '/pivot: "vendorName" runs across the columns, so the rows need another',
    ],
    [pivot({ sort: { field: 'makeDate' } }), '/sort: "makeDate" runs across the columns'],
    [
      pivot({ columns: { cells: { field: 'total' } } }),
      '/columns/cells: The rows of a pivot use the key "cells"',
    ],
    [
      pivot({ source: { buckets: { makeDate: 'week' } } }),
      '/source/buckets/makeDate: "makeDate" cannot be cut by week',
    ],
    [listPage({ pivot: 'makeDate' }), '/pivot: Only a report has this'],
    [
      formula('total / litre'),
      /^\/source\/measures\/x\/formula: .*9.*Unknown earlier measure "litre". Did you mean "litres"/,
    ],
    [formula('x + 1'), /formula: .*Unknown earlier measure "x"/],
    [formula('1 + 1'), '/source/measures/x/formula: The formula names no measure'],
    [
      formula('total', { where: { category: 1 } }),
      '/source/measures/x: A formula takes its rows from earlier measures',
    ],
    [reportPage({ source: { measures: doubling } }), /x7\/formula: .*The limit is 500/],
    [dashboard({ dashboard: 'defaul' }), '/dashboard: Unknown dashboard "defaul". Did you mean "default"?'],
    [dashboard({ dashboard: undefined }), '"dashboard" and "kind": "dashboard" go together'],
    [dashboard({ public: '/Open' }), '/public: A page that shows a dashboard has no "public"'],
    [listPage({ columns: undefined }), '"columns" is missing'],
  ];
  const errors = errorsWith(
    Object.fromEntries(cases.map(([page], index) => [`pages/Test/P${index}.json`, page])),
  );
  for (const [index, [, expected]] of cases.entries()) {
    const own = errors.filter(({ file }) => file.endsWith(`/P${index}.json`));
    expect(map(own, ({ pointer, message }) => `${pointer}: ${message}`)).toEqual([
      typeof expected === 'string' ? expect.stringContaining(expected) : expect.stringMatching(expected),
    ]);
  }
});

test("a pivot over accounts is headed by their names, as in the ref's picker, and not by their logins", () => {
  const { pages } = schemasWith({
    'pages/Test/Couriers.json': {
      kind: 'report',
      title: 'Test',
      source: {
        entity: 'deliveryCourier',
        groupBy: ['stationId', 'accountId'],
        measures: { total: { title: 'Total', count: '*' } },
      },
      pivot: 'accountId',
      columns: { total: {} },
    },
  }).catalog();
  expect(pages.get('Test/Couriers').report.pivot.heading.name).toBe('userName');
});
