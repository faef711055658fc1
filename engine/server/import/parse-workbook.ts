import XLSX, { type CellObject, type WorkSheet } from 'xlsx';
import type { Cell } from '../../schema/field-types/field-type.ts';
import { addLine, MAX_COLUMNS, type Sheet, type SheetLine } from './sheet.ts';

const DAY_MS = 86_400_000;

const formats = XLSX.SSF as {
  is_date(format: string): boolean;
  format(format: string, value: number): string;
};

/** Formats such as 000000 or "BJ"0000 are how a spreadsheet keeps a code's zeros and letters around a number. */
function spellsCode(format: string): boolean {
  return /^[^.,%e/]*0[^.,%e/]*$/i.test(format.replace(/"[^"]*"|\\./g, ''));
}

function cellOf(cell: CellObject | undefined, epoch: number): Cell {
  if (cell?.t === 'e') return { error: XLSX.utils.format_cell(cell) };
  if (typeof cell?.v !== 'number') return String(cell?.v ?? '').trim();
  const { v: value } = cell;
  const format = String(cell.z ?? 'General');
  if (format === 'General' || value < 0) return value;
  if (formats.is_date(format) && value < 1e6) {
    const time = new Date(epoch + Math.round((value * DAY_MS) / 1000) * 1000);
    return { date: time.toISOString().slice(0, Number.isInteger(value) ? 10 : 19) };
  }
  return spellsCode(format) && Number.isInteger(value) && value < 1e15
    ? formats.format(format, value).trim()
    : value;
}

/** A cell that is merged downwards speaks for every filled row that it covers. */
function spreadMerges(rows: CellObject[][], merges: WorkSheet['!merges'] = []): void {
  for (const { s: first, e: last } of merges) {
    const cell = rows[first.r]?.[first.c];
    const covered = rows
      .slice(first.r + 1, last.r + 1)
      .filter((row) => row.some((each) => each?.v !== undefined));
    for (const row of covered) if (cell) row[first.c] = cell;
  }
}

/** An .xlsx or .xls file, or the text of the HTML or XML table that older systems save under that name. */
export function parseWorkbook(content: Buffer | string): Sheet[] {
  const type = typeof content === 'string' ? 'string' : 'buffer';
  const book = XLSX.read(content, {
    type,
    raw: true,
    dense: true,
    cellNF: true,
    cellText: false,
    cellHTML: false,
    cellFormula: false,
  });
  const epoch = Date.parse(book.Workbook?.WBProps?.date1904 ? '1904-01-01' : '1899-12-30');
  return book.SheetNames.map((name) => {
    const lines: SheetLine[] = [];
    const rows = book.Sheets[name] as CellObject[][];
    spreadMerges(rows, book.Sheets[name]?.['!merges']);
    rows.forEach((row, index) =>
      addLine(
        lines,
        index + 1,
        Array.from(row.slice(0, MAX_COLUMNS), (cell) => cellOf(cell, epoch)),
      ),
    );
    return { name, lines, isText: false };
  });
}
