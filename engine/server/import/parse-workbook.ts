import { range } from 'lodash-es';
import XLSX, { type CellObject, type WorkSheet } from 'xlsx';
import { EXACT_DIGITS } from '../../schema/decimal-text.ts';
import type { Cell } from '../../schema/field-types/field-type.ts';
import { addLine, cleanText, MAX_COLUMNS, type Sheet, type SheetLine, UNCALCULATED } from './sheet.ts';
import { type SheetDetails, readXlsxDetails } from './xlsx-details.ts';

const DAY_MS = 86_400_000;

const formats = XLSX.SSF as {
  is_date(format: string): boolean;
  load(format: string, id: number): void;
};

/** Excel saves its East Asian dates and times as these ids alone. SheetJS's reader of .xls knows no format for them. */
for (const id of [...range(27, 37), ...range(50, 59)]) formats.load('yyyy-mm-dd', id);

/** The first cell of an .xlsx that has such an id gets no format from SheetJS, but is shown as a date or a time. */
function isDate({ z: format, w: shown = '' }: CellObject): boolean {
  return format === undefined ? /^\d+[/:]\d+[/:]\d+$/.test(shown) : formats.is_date(String(format));
}

/** Formats such as 000000 or "BJ"0000 are how a spreadsheet keeps a code's zeros and letters around a number. */
function isCodeFormat(format: string): boolean {
  return /^[^.,%e/0]*0[^.,%e/]*$/i.test(format.replace(/"[^"]*"|\\./g, ''));
}

/** A number is read as text where its format adds to it: a code's zeros, the 0 of 2021.10, a per cent sign. */
function numberOf(value: number, cell: CellObject, epoch: number): Cell {
  if (cell.z === 'General' || value < 0) return value;
  if (isDate(cell) && value < 1e7) {
    const time = new Date(epoch + Math.round((value * DAY_MS) / 1000) * 1000);
    return { date: time.toISOString().slice(0, Number.isInteger(value) ? 10 : 19) };
  }
  const shown = cell.w?.trim() ?? String(value);
  if (shown.endsWith('%') && parseFloat(shown) !== value) return `${Number((value * 100).toPrecision(14))}%`;
  if (Number.isInteger(value)) return isCodeFormat(String(cell.z)) && value < 1e15 ? shown : value;
  const digits = shown.replaceAll(',', '');
  // Past the digits that a spreadsheet keeps, its zeros may stand for digits that were typed.
  const hasOwnZeros = /^\d+\.\d*0$/.test(digits) && digits.length - 1 <= EXACT_DIGITS;
  return hasOwnZeros && Number(digits) === value ? digits : value;
}

/**
 * An .xls stores a value for every formula, so a program that cannot calculate writes empty text. These formulas never
 * really give empty text.
 */
const GIVES_NUMBER = /^(DATE|EDATE|EOMONTH|TODAY|NOW|SUM|ROUND|VALUE)\(|^[$A-Z\d.]+[-+*/]/;

function cellOf(cell: CellObject | undefined, epoch: number): Cell {
  if (cell?.t === 'e') return { error: XLSX.utils.format_cell(cell) };
  if (cell?.f && (cell.v === undefined || (cell.v === '' && GIVES_NUMBER.test(cell.f)))) return UNCALCULATED;
  return typeof cell?.v === 'number' ? numberOf(cell.v, cell, epoch) : cleanText(String(cell?.v ?? ''));
}

/** Copies a vertically merged cell into every non-empty row that it covers. */
function applyMerges(lines: SheetLine[], merges: WorkSheet['!merges'] = []): void {
  const byRow = new Map(lines.map((line) => [line.number - 1, line]));
  for (const { s: first, e: last } of merges) {
    const cell = byRow.get(first.r)?.cells[first.c] ?? '';
    if (cell === '') continue;
    for (let row = first.r; row <= Math.min(last.r, lines.at(-1)?.number ?? 0); row++) {
      const line = byRow.get(row);
      if (!line) continue;
      while (line.cells.length < first.c) line.cells.push('');
      line.cells[first.c] = cell;
      if (last.c > first.c) (line.spans ??= []).push([first.c, last.c]);
    }
  }
}

function linesOf(sheet: WorkSheet, details: SheetDetails | undefined, epoch: number): SheetLine[] {
  const rows = sheet as (CellObject | undefined)[][];
  // A row that holds only formulas without values is not among SheetJS's.
  for (const index of details?.keys() ?? []) rows[index] ??= [];
  const lines: SheetLine[] = [];
  rows.forEach((row, index) => {
    const {
      isHidden = sheet['!rows']?.[index]?.hidden,
      cells: exact = [],
      ...known
    } = details?.get(index) ?? {};
    const length = Math.min(Math.max(row.length, exact.length), MAX_COLUMNS);
    const cells = Array.from({ length }, (_, column) => exact[column] ?? cellOf(row[column], epoch));
    const formulas = known.formulas ?? range(length).filter((column) => row[column]?.f);
    addLine(lines, {
      number: index + 1,
      cells,
      ...(isHidden && { isHidden }),
      ...(formulas.length > 0 && { formulas }),
    });
  });
  applyMerges(lines, sheet['!merges']);
  return lines;
}

/** An .xlsx with its `parts`, an .xls, or the text of the XML workbook that older systems save under that name. */
export function parseWorkbook(content: Buffer | string, parts?: Map<string, Buffer>): Sheet[] {
  const details = parts && readXlsxDetails(parts);
  const book = XLSX.read(content, {
    type: typeof content === 'string' ? 'string' : 'buffer',
    dense: true,
    cellNF: true,
    cellHTML: false,
    cellFormula: !details,
  });
  const epoch = Date.parse(book.Workbook?.WBProps?.date1904 ? '1904-01-01' : '1899-12-30');
  return book.SheetNames.flatMap((name, index) => {
    const sheet = book.Sheets[name];
    if (!sheet && (details?.has(name) ?? true)) throw new Error(`The sheet ${name} is damaged`);
    // Only a chart, a dialog and a macro sheet have a type.
    if (!sheet || sheet['!type']) return [];
    const isHidden = Boolean(book.Workbook?.Sheets?.[index]?.Hidden);
    return { name, lines: linesOf(sheet, details?.get(name), epoch), isText: false, isHidden };
  });
}
