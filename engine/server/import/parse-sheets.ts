/** From a file's bytes to cells. Runs only in the throwaway process of sheet-process.ts. */
import chardet from 'chardet';
import { CsvError, parse } from 'csv-parse/sync';
import iconv from 'iconv-lite';
import { maxBy } from 'lodash-es';
import XLSX, { type CellObject } from 'xlsx';
import type { Cell } from '../../schema/field-types/field-type.ts';
import { phrase } from '../../schema/phrase.ts';
import { Refusal } from '../refusal.ts';
import { checkArchive } from './check-archive.ts';
import { MAX_LINES, notASpreadsheet, type Sheet, type SheetLine, tooManyRows } from './sheet.ts';

const SIGNATURES = { zip: '504b0304', excel97: 'd0cf11e0' };
const DAY_MS = 86_400_000;
const MAX_COLUMNS = 256;

const formats = XLSX.SSF as {
  is_date(format: string): boolean;
  format(format: string, value: number): string;
};

function cellOf(cell: CellObject | undefined, epoch: number): Cell {
  if (cell?.t === 'e') return { error: XLSX.utils.format_cell(cell) };
  if (typeof cell?.v !== 'number') return String(cell?.v ?? '').trim();
  const format = String(cell.z ?? '');
  // A format such as 0000000 is how a spreadsheet keeps a code's leading zeros.
  if (/^00+$/.test(format) && Number.isInteger(cell.v) && cell.v < 1e15)
    return formats.format(format, cell.v);
  if (!formats.is_date(format) || cell.v < 0 || cell.v > 1e6) return cell.v;
  const time = new Date(epoch + Math.round((cell.v * DAY_MS) / 1000) * 1000);
  return { date: time.toISOString().slice(0, Number.isInteger(cell.v) ? 10 : 19) };
}

function addLine(lines: SheetLine[], number: number, cells: Cell[]): void {
  if (cells.some((cell) => cell !== '')) lines.push({ number, cells });
  if (lines.length > MAX_LINES) throw tooManyRows();
}

function parseWorkbook(bytes: Buffer): Sheet[] {
  const book = XLSX.read(bytes, {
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

function parseText(bytes: Buffer): Sheet[] {
  const text = iconv.decode(bytes, chardet.detect(bytes.subarray(0, 2 ** 16)) ?? 'utf8');
  const start = text.slice(0, 4096);
  const delimiter = maxBy([',', ';', '\t', '|'], (each) => start.split(each).length);
  const lines: SheetLine[] = [];
  let number = 0;
  try {
    parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== '\t',
      on_record: (cells: string[]) =>
        void addLine(
          lines,
          ++number,
          cells.slice(0, MAX_COLUMNS).map((cell) => cell.trim()),
        ),
    });
  } catch (error) {
    if (!(error instanceof CsvError) || lines.length === 0) throw error;
    throw new Refusal(
      'unreadableFile',
      phrase('文件不是可以读取的表格：第 {row} 行的引号没有成对', { row: number + 1 }),
    );
  }
  return [{ name: '', lines, isText: true }];
}

export async function parseSheets(bytes: Buffer): Promise<Sheet[]> {
  const signature = bytes.toString('hex', 0, 4);
  try {
    if (signature === SIGNATURES.zip) await checkArchive(bytes);
    return Object.values(SIGNATURES).includes(signature) ? parseWorkbook(bytes) : parseText(bytes);
  } catch (error) {
    throw error instanceof Refusal ? error : notASpreadsheet();
  }
}
