/** Compares a report's numbers with the rows behind them, and with each other. */
import assert from 'node:assert/strict';
import { compact, isNil, map, maxBy, range, reject, times } from 'lodash-es';
import { MAX_SCALE, toFixedText, toUnits, withoutTrailingZeros } from '../schema/decimal-text.ts';
import type { Values } from '../schema/json.ts';
import type { Measure } from '../schema/model.ts';
import { MAX_PAGE_SIZE } from '../schema/protocol.ts';
import type { UrlParams } from '../schema/url.ts';
import type { ColumnView, FilterView } from '../schema/view/views.ts';
import { checkFilterOn } from './filter-checks.ts';
import type { Check, PageUnderTest } from './page-under-test.ts';

/** Of a longer report, this many rows are opened, spread from the first to the last. */
const MAX_ROWS = 30;

function measuresOf({ view }: PageUnderTest, ...kinds: Measure['kind'][]): ColumnView[] {
  return view.columns.filter(({ name }) => kinds.some((kind) => view.report?.measures[name]?.kind === kind));
}

/**
 * The total of a drill-down may itself come from a roll-up. So the last page is read too, with a page size that leaves
 * it partly full.
 */
async function expectRowsBehind(
  tested: PageUnderTest,
  row: Values,
  name: string,
  filters: UrlParams = {},
): Promise<void> {
  const cell = Number(row[name]);
  const size = range(2, MAX_PAGE_SIZE).find((each) => cell % each !== 0) ?? 1;
  const { totalCount, list } = await tested.list({
    ...filters,
    DrillRow: row.key as string | undefined,
    DrillColumn: name,
    CountPerPage: size,
    PageIndex: Math.floor(cell / size) + 1,
  });
  const cellName = `${name} of ${String(row.key ?? 'the summary')}`;
  assert.equal(totalCount, cell, `${cellName} is ${cell}, but opens ${totalCount} rows`);
  assert.equal(list.length, cell % size, `${cellName} is ${cell}, but that is not where its rows end`);
}

async function checkDrills(tested: PageUnderTest, { name }: ColumnView): Promise<void> {
  const { rows, summary } = tested;
  const step = Math.max(1, (rows.length - 1) / (MAX_ROWS - 1));
  const sampled = compact(times(Math.min(rows.length, MAX_ROWS), (index) => rows[Math.round(index * step)]));
  for (const row of [summary, ...sampled]) await expectRowsBehind(tested, row, name);
}

function checkSummary(tested: PageUnderTest): string | void {
  if (!tested.hasAllRows) return 'it has too many rows to add up';
  for (const { name } of measuresOf(tested, 'count', 'sum')) {
    // Units far below any field's decimals, so that a sum with `divideBy` is not rounded row by row.
    const unitsOf = (row: Values): bigint => toUnits(String(row[name] ?? 0), 18).units;
    const added = toFixedText(`${tested.rows.reduce((sum, row) => sum + unitsOf(row), 0n)}e-18`, MAX_SCALE);
    const reported = tested.summary[name];
    assert.equal(
      toFixedText(String(reported ?? 0), MAX_SCALE),
      added,
      `the rows add up to ${withoutTrailingZeros(added)} in ${name}, but the summary says ${String(reported)}`,
    );
  }
}

/** However the groups are weighted, the overall average lies between the smallest and the largest group average. */
function checkAverages(tested: PageUnderTest): string | void {
  if (!tested.hasAllRows) return 'it has too many rows to compare';
  for (const { name } of measuresOf(tested, 'average')) {
    const values = reject(map(tested.rows, name), isNil).map(Number);
    const reported = tested.summary[name];
    assert.ok(
      !isNil(reported)
        ? Number(reported) >= Math.min(...values) && Number(reported) <= Math.max(...values)
        : values.length === 0,
      `the summary says ${String(reported)} in ${name}, which is no average of its rows`,
    );
  }
}

async function checkSummaryStays(tested: PageUnderTest): Promise<void> {
  const { summary } = await tested.list({ CountPerPage: 2, PageIndex: 2 });
  assert.deepEqual(summary, tested.summary, 'the summary changes with the page');
}

/**
 * Tests the filter on the rows behind a count, as on any list. With the filter set, each count in the summary must
 * still match its rows.
 */
async function checkFilter(tested: PageUnderTest, filter: FilterView): Promise<string | void> {
  const counts = measuresOf(tested, 'count', 'distinct');
  const ofSource = counts.filter(({ name }) => {
    const measure = tested.view.report?.measures[name];
    return measure?.kind === 'count' && !measure.isBeside;
  });
  const widest = maxBy(ofSource, ({ name }) => tested.summary[name]);
  if (!widest) return 'no count of the source has rows to take a value from';
  const behind = await tested.drillDown(widest.name);
  return checkFilterOn(behind, filter, async (params) => {
    const { summary = {} } = await tested.list({ ...params, CountPerPage: 1 });
    for (const { name } of counts) await expectRowsBehind(tested, summary, name, params);
  });
}

export function reportChecks(tested: PageUnderTest): Check[] {
  return [
    ...measuresOf(tested, 'count', 'distinct').map((column) => ({
      name: `${column.name} equals the rows behind it`,
      run: () => checkDrills(tested, column),
    })),
    { name: 'counts and sums add up to the summary', run: () => checkSummary(tested) },
    ...(measuresOf(tested, 'average').length > 0
      ? [{ name: "the summary's averages lie among the rows'", run: () => checkAverages(tested) }]
      : []),
    { name: 'the summary is the same on every page', run: () => checkSummaryStays(tested) },
    ...tested.view.filters.map((filter) => ({
      name: `filters by ${filter.name}`,
      run: () => checkFilter(tested, filter),
    })),
  ];
}
