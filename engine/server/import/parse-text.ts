import { CsvError, parse } from 'csv-parse/sync';
import { maxBy } from 'lodash-es';
import { phrase } from '../../schema/phrase.ts';
import { Refusal } from '../refusal.ts';
import { addLine, MAX_COLUMNS, type Sheet, type SheetLine } from './sheet.ts';

/** A line inside a cell with this many fields is a row that two stray quotes have swallowed. */
const FIELDS_OF_A_ROW = 5;

export function parseText(text: string): Sheet {
  const start = text.slice(0, 4096);
  const delimiter = maxBy([',', ';', '\t', '|'], (each) => start.split(each).length) ?? ',';
  const lines: SheetLine[] = [];
  let number = 0;
  const strayQuote = (): Refusal =>
    new Refusal(
      'unreadableFile',
      phrase('文件不是可以读取的表格：第 {row} 行的引号没有成对', { row: number + 1 }),
    );
  const holdsRow = (cell: string): boolean =>
    /[\r\n]/.test(cell) &&
    cell
      .split(/[\r\n]/)
      .slice(1)
      .some((line) => line.split(delimiter).length >= FIELDS_OF_A_ROW);
  const take = (cells: string[]): undefined => {
    if (cells.some(holdsRow)) throw strayQuote();
    addLine(
      lines,
      ++number,
      cells.slice(0, MAX_COLUMNS).map((cell) => cell.trim()),
    );
  };
  try {
    const lenient = { relax_column_count: true, relax_quotes: true, ltrim: delimiter !== '\t' };
    parse(text, { ...lenient, delimiter, record_delimiter: ['\r\n', '\n', '\r'], on_record: take });
  } catch (error) {
    throw error instanceof CsvError && lines.length > 0 ? strayQuote() : error;
  }
  return { name: '', lines, isText: true };
}
