import { CsvError, parse } from 'csv-parse/sync';
import Papa from 'papaparse';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';
import { addLine, cleanText, MAX_COLUMNS, type Sheet, type SheetLine } from './sheet.ts';

/** A line inside a cell that has this many fields is really a row, enclosed by two stray quotes. */
const MIN_FIELDS_IN_ROW = 5;

/**
 * Papa Parse guesses by comparing the widths of the first ten rows. Title rows would mislead it, so it gets the rows
 * joined into one. Tabs next to a separator are removed, since they only mark a value as text.
 */
function detectDelimiter(text: string): string {
  const rows = text.slice(0, 8192).split(/[\r\n]/);
  const sample = rows.map((row) => row.trim().replace(/\t?("?[,;]"?)\t?/g, '$1')).join(' ');
  return Papa.parse(sample, { delimitersToGuess: [',', ';', '\t', '|'] }).meta.delimiter;
}

/** Exports write ="0071", or a tab after the closing quote, to keep a spreadsheet from reading a value as a number. */
const TEXT_ESCAPE = /^\s*="([^"]*)"\s*$|^"(.*)"[ \t]+$/s;

const cellOf = (text: string): string =>
  cleanText(text.includes('"') ? text.replace(TEXT_ESCAPE, '$1$2') : text);

/** With a `knownDelimiter`, the text is known to be a table. */
export function parseText(text: string, knownDelimiter?: string): Sheet {
  const delimiter = knownDelimiter ?? detectDelimiter(text);
  const lines: SheetLine[] = [];
  let number = 0;
  const strayQuote = (): RequestError =>
    new RequestError(
      'unreadableFile',
      msg('文件不是可以读取的表格：第 {row} 行的引号没有成对', { row: number + 1 }),
    );
  const containsRow = (cell: string): boolean =>
    /[\r\n]/.test(cell) &&
    cell
      .split(/[\r\n]/)
      .slice(1)
      .some((line) => line.split(delimiter).length >= MIN_FIELDS_IN_ROW);
  const addRecord = (cells: string[]): undefined => {
    if (cells.some(containsRow)) throw strayQuote();
    addLine(lines, { number: ++number, cells: cells.slice(0, MAX_COLUMNS).map(cellOf) });
  };
  try {
    const lenient = { relax_column_count: true, relax_quotes: true, ltrim: delimiter !== '\t' };
    parse(text, { ...lenient, delimiter, record_delimiter: ['\r\n', '\n', '\r'], on_record: addRecord });
  } catch (error) {
    throw error instanceof CsvError && (knownDelimiter || lines.length > 0) ? strayQuote() : error;
  }
  return { name: '', lines, isText: true };
}
