import assert from 'node:assert/strict';
import { some } from 'lodash-es';
import XLSX from 'xlsx';
import {
  captionColumnOf,
  exportedColumns,
  exportedRow,
  exportedTitles,
} from '../schema/view/export-sheet.ts';
import { spreadCells, spreadColumns } from '../schema/view/pivot-table.ts';
import type { Values } from '../schema/json.ts';
import { withParams } from '../schema/url.ts';
import type { Check, PageUnderTest } from './page-under-test.ts';

/** Reads the first sheet of a workbook, including its header, as raw values or as formatted texts. */
export function cellsOf(workbook: ArrayBuffer | Uint8Array, asShown = false): (string | number)[][] {
  const { Sheets, SheetNames } = XLSX.read(new Uint8Array(workbook), {
    dense: true,
    cellText: asShown,
    cellHTML: false,
  });
  return XLSX.utils.sheet_to_json(Sheets[SheetNames[0] ?? ''] ?? {}, {
    header: 1,
    defval: '',
    raw: !asShown,
  });
}

export function fetchExport(tested: PageUnderTest, token: string | undefined): Promise<Response> {
  // It asks for page 2 on purpose: an export must have every row, whichever page the user was on.
  return tested.fetch(
    withParams(tested.view.url, { ...tested.period, isExport: true, PageIndex: 2, CountPerPage: 5 }),
    token,
  );
}

async function checkExport(tested: PageUnderTest, limit: number): Promise<string | void> {
  const { total, target } = tested;
  const [view, rows] = [spreadColumns(tested.view, tested.pivot), tested.rows.map(spreadCells)];
  if (target.isDeployed && !tested.hasAllRows && total <= limit)
    return `an export of ${total} rows would burden a server that is in use`;
  const response = await fetchExport(tested, tested.token);
  if (total > limit)
    return assert.match(
      await response.text(),
      new RegExp(`"Message":".*${limit}`),
      'the refusal does not name the limit',
    );
  if (!response.ok) throw new Error(`the export answered ${response.status}`);
  const columns = exportedColumns(view);
  const isReport = view.report !== undefined;
  // A report's number is stored at full precision, so only its formatted text matches the screen.
  const asShown = isReport || some(columns, 'figure');
  const expected = (row: Values): (string | number)[] =>
    asShown ? exportedRow(row, columns).map(String) : exportedRow(row, columns);
  const [header, ...cells] = cellsOf(await response.arrayBuffer(), asShown);
  if (isReport) {
    const figures = (row: unknown[] = []): unknown[] =>
      row.filter((_, index) => columns[index] !== captionColumnOf(view));
    assert.deepEqual(
      figures(cells.pop()),
      figures(expected(spreadCells(tested.summary))),
      'the export does not end with the summary',
    );
  }
  assert.deepEqual(header, exportedTitles(columns), `the export's headers are ${header?.join(', ')}`);
  assert.equal(cells.length, total, `the export has ${cells.length} rows of ${total}`);
  rows.forEach((row, index) =>
    assert.deepEqual(cells[index], expected(row), `row ${index + 1} of the export differs from the list`),
  );
}

export function exportChecks(tested: PageUnderTest): Check[] {
  const offered = tested.view.export;
  return offered && tested.view.hasSource
    ? [{ name: 'the export equals the list', run: () => checkExport(tested, offered.limit) }]
    : [];
}
