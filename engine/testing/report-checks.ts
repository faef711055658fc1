/** Compares a report's numbers with the rows behind them, and with each other. */
import assert from 'node:assert/strict';
import { compact, isNil, map, maxBy, partition, range, reject, times } from 'lodash-es';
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

/** At most `MAX_ROWS` of the items, spread from the first to the last. */
function sampleOf<T extends object>(items: T[]): T[] {
  const step = Math.max(1, (items.length - 1) / (MAX_ROWS - 1));
  return compact(times(Math.min(items.length, MAX_ROWS), (index) => items[Math.round(index * step)]));
}

async function checkDrills(tested: PageUnderTest, { name }: ColumnView): Promise<void> {
  for (const row of [tested.summary, ...sampleOf(tested.rows)]) await expectRowsBehind(tested, row, name);
}

function expectSum(parts: Values[], total: Values, name: string, [partsAre, totalIs]: string[]): void {
  // Units far below any field's decimals, so that a sum with `divideBy` is not rounded row by row.
  const unitsOf = (part: Values): bigint => toUnits(String(part[name] ?? 0), 18).units;
  const added = toFixedText(`${parts.reduce((sum, part) => sum + unitsOf(part), 0n)}e-18`, MAX_SCALE);
  assert.equal(
    toFixedText(String(total[name] ?? 0), MAX_SCALE),
    added,
    `${partsAre} add up to ${withoutTrailingZeros(added)} in ${name}, but ${totalIs} says ${String(total[name])}`,
  );
}

function checkSummary(tested: PageUnderTest): string | void {
  if (!tested.hasAllRows) return 'it has too many rows to add up';
  for (const { name } of measuresOf(tested, 'count', 'sum'))
    expectSum(tested.rows, tested.summary, name, ['the rows', 'the summary']);
}

const pivotCells = (row: Values): Values[] => row.cells as Values[];

async function checkCellDrills(tested: PageUnderTest, { name }: ColumnView): Promise<void> {
  const cells = [tested.summary, ...tested.rows].flatMap((row) =>
    pivotCells(row).map((cell, index): { cell: Values; DrillPivot?: string } => ({
      cell: { ...cell, key: row.key },
      DrillPivot: tested.pivot?.[index]?.key,
    })),
  );
  // Most cells of a pivot may be empty, so those that are not get a sample of their own.
  for (const { cell, DrillPivot } of partition(cells, (each) => each.cell[name]).flatMap(sampleOf))
    await expectRowsBehind(tested, cell, name, { DrillPivot });
}

function checkCellSums({ rows, summary, hasAllRows }: PageUnderTest, { name }: ColumnView): void {
  for (const row of [summary, ...rows])
    expectSum(pivotCells(row), row, name, [
      `the cells of ${String(row.key ?? 'the summary')}`,
      'their total',
    ]);
  for (const [index, total] of hasAllRows ? pivotCells(summary).entries() : []) {
    const cells = compact(rows.map((row) => pivotCells(row)[index]));
    expectSum(cells, total, name, [`the cells of column ${index + 1}`, 'their total']);
  }
}

function pivotChecks(tested: PageUnderTest): Check[] {
  return [
    ...measuresOf(tested, 'count', 'distinct').map((column) => ({
      name: `the cells of ${column.name} equal the rows behind them`,
      run: () => checkCellDrills(tested, column),
    })),
    ...measuresOf(tested, 'count', 'sum').map((column) => ({
      name: `the cells of ${column.name} add up to their totals`,
      run: () => checkCellSums(tested, column),
    })),
  ];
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
    ...(tested.pivot ? pivotChecks(tested) : []),
    { name: 'the summary is the same on every page', run: () => checkSummaryStays(tested) },
    ...tested.view.filters.map((filter) => ({
      name: `filters by ${filter.name}`,
      run: () => checkFilter(tested, filter),
    })),
  ];
}
