/** The generated tests fail on an engine that is broken on purpose. */
import { sql } from 'kysely';
import { filter, flatMap, map, omit, omitBy, sumBy } from 'lodash-es';
import { afterEach, expect, test, vi } from 'vitest';
import * as access from '../../../engine/schema/access.ts';
import { month } from '../../../engine/schema/field-types/date.ts';
import { decimal } from '../../../engine/schema/field-types/number.ts';
import { ALWAYS, NEVER } from '../../../engine/schema/model.ts';
import * as exporting from '../../../engine/server/export/export-list.ts';
import * as listing from '../../../engine/server/query/list-query.ts';
import * as reading from '../../../engine/server/query/read.ts';
import * as reportReading from '../../../engine/server/report/read-report.ts';
import * as drilling from '../../../engine/server/report/drill-query.ts';
import * as reporting from '../../../engine/server/report/report-query.ts';
import * as relations from '../../../engine/server/query/sql/relation.ts';
import * as forms from '../../../engine/server/write/form-view.ts';
import * as performing from '../../../engine/server/write/run-action.ts';
import * as removing from '../../../engine/server/write/remove.ts';
import * as saving from '../../../engine/server/write/save.ts';
import { unsound, useSmoke } from '../../support/smoke.ts';

const { city, reads, writes } = useSmoke();
afterEach(() => vi.restoreAllMocks());

/** A test that is skipped has caught nothing. */
const failed = (results) => map(filter(results, { outcome: 'failed' }), 'name');
const failures = async (id = 'Test/Large') => failed(await reads(id));

/** Replaces one of the engine's functions by a faulty one, which is handed the original first. */
function breakEngine(module, name, faulty) {
  const original = module[name];
  vi.spyOn(module, name).mockImplementation((...args) => faulty(original, ...args));
}

const withFilters = (change) => () =>
  breakEngine(listing, 'listQuery', (original, list, params) =>
    original({ ...list, filters: list.filters.flatMap(change) }, params),
  );

const withAction = (change) => () =>
  breakEngine(performing, 'runAction', (original, context, { page, action }, body) =>
    original(context, { page, action: { ...action, ...change(action) } }, body),
  );

const withTransition = (changes) =>
  withAction(({ transition }) => ({ transition: transition && { ...transition, ...changes } }));

const withDrafts = (change) => () =>
  breakEngine(saving, 'saveDrafts', (original, writing, drafts) => {
    for (const draft of drafts) Object.assign(draft.values, change(draft));
    return original(writing, drafts);
  });

test('the pages pass while the engine is sound', async () => {
  for (const id of [
    'Test/Large',
    'Test/Report',
    'Setting/User',
    'VehicleCylinder/CylinderList',
    'GasCylinder/SpecDifferSummary',
  ])
    expect(await failures(id), id).toEqual([]);
  expect(unsound(flatMap(await writes('Test/Hoists', 'Test/Repairs'), 'results'))).toEqual([]);
});

test.each([
  [
    'ignores a filter',
    withFilters((filter) => (filter.name === 'Status' ? { ...filter, params: [] } : filter)),
    'filters by Status',
  ],
  [
    'takes contains for equals',
    withFilters((filter) => (filter.op === 'contains' ? { ...filter, op: 'eq' } : filter)),
    'filters by Barcode',
  ],
  [
    'swaps the ends of a range',
    withFilters((filter) => ({ ...filter, params: filter.params.toReversed() })),
    'filters by MakeDate',
  ],
  [
    'pages off by one',
    () =>
      breakEngine(reading, 'readPage', (original, context, query, { index, size }) =>
        original(context, query, { index: Math.max(1, index - 1), size }),
      ),
    'paging gives each row once',
  ],
  [
    'sends a field that is not declared',
    () =>
      breakEngine(listing, 'listQuery', (original, list, params) =>
        original(
          {
            ...list,
            columns: [...list.columns, { name: 'recordMan', field: list.entity.fields.get('recordMan') }],
          },
          params,
        ),
      ),
    'rows have the declared shape',
  ],
  [
    'sends a month as a day',
    () => breakEngine(month, 'fromDatabase', (_, value) => value),
    'rows have the declared shape',
  ],
  [
    'exports no rows',
    () =>
      breakEngine(exporting, 'exportList', (original, context, page, query, limit) =>
        original(context, page, { ...query, where: NEVER }, limit),
      ),
    'the export equals the list',
  ],
  [
    'exports in another order',
    () =>
      breakEngine(exporting, 'exportList', (original, context, page, query, limit) =>
        original(context, page, { ...query, sort: undefined }, limit),
      ),
    'the export equals the list',
  ],
  [
    'grants every page',
    () => breakEngine(access, 'isGranted', () => true),
    'a caller without the page gets 403',
  ],
  [
    'loses the scope',
    () => breakEngine(access, 'remainingScope', () => ALWAYS),
    'a caller outside the scope gets no rows (station)',
  ],
  [
    'joins the wrong row',
    () =>
      breakEngine(relations, 'relationOf', (original, entity, ...rest) =>
        entity.name === 'station' ? sql`(select id + 1 as id, name from station)` : original(entity, ...rest),
      ),
    'rows are as their tables have them',
  ],
  [
    "drops the page's condition",
    () =>
      breakEngine(listing, 'listQuery', (original, list, params) =>
        original({ ...list, where: ALWAYS }, params),
      ),
    'rows are as their tables have them',
  ],
  [
    'counts one row too many',
    () =>
      breakEngine(reading, 'readPage', async (original, ...args) => {
        const reply = await original(...args);
        return { ...reply, totalCount: reply.totalCount + 1 };
      }),
    'paging gives each row once',
  ],
])('an engine that %s is caught', async (_, sabotage, check) => {
  sabotage();
  expect(await failures()).toContain(check);
});

test('an engine that sorts one way only is caught', async () => {
  breakEngine(reading, 'readPage', (original, context, query, paging) =>
    original(context, { ...query, sort: { ...query.sort, order: 'desc' } }, paging),
  );
  expect(await failures('VehicleCylinder/CylinderList')).toContain('sorts by volume');
});

test('an engine that sends a personal detail unmasked is caught', async () => {
  breakEngine(reading, 'readPage', (original, context, query, paging) =>
    original(context, { ...query, unmasked: true }, paging),
  );
  expect(await failures('Setting/User')).toContain('rows are as their tables have them');
});

test.each([
  [
    "drills without the measure's condition",
    () =>
      breakEngine(drilling, 'drillQuery', (original, context, page, tally, params) =>
        original(context, page, { ...tally, where: ALWAYS }, params),
      ),
    'scrapped equals the rows behind it',
  ],
  [
    'leaves its filters out of its cells',
    () =>
      breakEngine(reporting, 'reportQuery', (original, ...args) => ({
        ...original(...args),
        filters: ALWAYS,
      })),
    'filters by Barcode',
  ],
  [
    'sums up one page only',
    () =>
      breakEngine(reportReading, 'readReport', async (original, ...args) => {
        const reply = await original(...args);
        return { ...reply, summary: { ...reply.summary, litres: sumBy(reply.list, 'litres') } };
      }),
    'the summary is the same on every page',
  ],
  [
    'has a summary that is off',
    () =>
      breakEngine(reportReading, 'readReport', async (original, ...args) => {
        const reply = await original(...args);
        return { ...reply, summary: { ...reply.summary, litres: reply.summary.litres + 0.01 } };
      }),
    'counts and sums add up to the summary',
  ],
])('a report engine that %s is caught', async (_, sabotage, check) => {
  sabotage();
  expect(await failures('Test/Report')).toContain(check);
});

test.each([
  [
    'loses an input of a new row',
    withDrafts(({ before }) => !before && { built: null }),
    'add is accepted, and reads back',
  ],
  [
    'loses an edit',
    withDrafts(({ before }) => before && { load: before.load }),
    'edit is accepted, and reads back',
  ],
  [
    'empties a field that the write does not name',
    withAction(({ name, set }) => name === 'condemn' && { set: { ...set, load: null } }),
    'condemn is accepted, and reads back',
  ],
  [
    'stores a decimal as a whole number',
    () => breakEngine(decimal, 'parse', (original, ...args) => Math.round(original(...args))),
    'edit is accepted, and reads back',
  ],
  [
    'opens a form without its row',
    () =>
      breakEngine(forms, 'buildFormView', async (original, ...args) => ({
        ...(await original(...args)),
        values: {},
      })),
    'edit is accepted, and reads back',
  ],
  [
    'removes nothing',
    () => breakEngine(removing, 'removeRow', (_, __, row) => ({ row, before: row })),
    'delete is accepted, and reads back',
  ],
  [
    'overwrites a newer version',
    () =>
      breakEngine(performing, 'runAction', (original, context, writer, body) =>
        original(context, writer, omit(body, 'version')),
      ),
    'edit is a 409 on a stale version',
  ],
  [
    'writes without a grant',
    () => breakEngine(access, 'isGranted', () => true),
    'delete is a 403 without its grant',
  ],
  [
    "writes to rows outside the caller's scope",
    () => breakEngine(access, 'remainingScope', () => ALWAYS),
    'delete is refused outside the scope',
  ],
  [
    'leaves the state as it was',
    withAction(({ set }) => ({ set: omit(set, 'state') })),
    'order is accepted, and reads back',
  ],
  [
    'keeps what a transition clears',
    withAction(({ set }) => ({ set: omitBy(set, (value) => value === null) })),
    'begin is accepted, and reads back',
  ],
  ['does not stamp a transition', withTransition({ stamps: {} }), 'order is accepted, and reads back'],
  [
    'requires no input',
    withAction(({ inputs }) => ({ inputs: inputs.map((input) => ({ ...input, required: false })) })),
    'finish is refused without its required inputs',
  ],
  [
    'takes a transition from any state',
    withTransition({ from: ALWAYS }),
    'order is a 409 from a wrong state',
  ],
  [
    'lets anybody take a transition',
    () => breakEngine(access, 'partyCondition', () => ALWAYS),
    'order is refused to those who are no party to it',
  ],
  [
    'lets people judge their own rows',
    withTransition({ notBy: [] }),
    'order is a 403 to one who has had a hand in the row',
  ],
])('a writer that %s is caught', async (_, sabotage, check) => {
  sabotage();
  expect(failed(flatMap(await writes('Test/Hoists', 'Test/Repairs'), 'results'))).toContain(check);
});

test('a roll-up that has drifted from its rows is caught, although the total of the drill comes from it too', async () => {
  await city.sql('update filling_rollup set row_count = row_count + 1 where station_id = 1');
  expect(await failures('GasCylinder/SpecDifferSummary')).toContain('fillingCount equals the rows behind it');
});
