/** The table in a file: what each column is, and the rows that hold data. */
import { map } from 'lodash-es';
import { msg } from '../../schema/messages.ts';
import { UPLOAD_LIMITS } from '../../schema/protocol.ts';
import { columnName } from '../export/workbook.ts';
import { RequestError } from '../errors.ts';
import { identifyColumns, type HeaderNames, type Mapping, type TableColumn } from './columns.ts';
import { findDataRows } from './data-rows.ts';
import { findHeader, type Header } from './find-header.ts';
import { type Sheet, type SheetLine, tooManyRows } from './sheet.ts';

export interface Table extends Pick<Header, 'continues' | 'otherSheets'> {
  sheetName: string;
  columns: TableColumn[];
  lines: SheetLine[];
  /** In delimited text, the number of headers. */
  width?: number;
  /** The numbers of the hidden rows that hold data, and whether `lines` leaves them out. */
  hidden: { rows: number[]; areSkipped: boolean };
}

export interface TableOptions {
  sheet?: string;
  mapping: Mapping;
  skipHidden?: boolean;
}

/** Whether a separator without quotes has pushed the row's cells past the headers. */
export function isShifted({ cells }: SheetLine, { width }: Table): boolean {
  return width !== undefined && cells.slice(width).some((cell) => cell !== '');
}

export function findTable(sheets: Sheet[], names: HeaderNames, options: TableOptions): Table {
  const { mapping, skipHidden = false } = options;
  const header = findHeader(sheets, names.read, options.sheet);
  const { sheet, titles, below, continues, otherSheets } = header;
  const width = sheet.isText && titles.length > 0 ? titles.length : undefined;
  const widest = width ?? below.reduce((most, { cells }) => Math.max(most, cells.length), titles.length);
  const all = identifyColumns(titles, widest, names, mapping);
  const data = findDataRows(header, all, names.read);
  if (data.length > UPLOAD_LIMITS.rows) throw tooManyRows();
  const absent = [...mapping.keys()].find((index) => index >= all.length);
  if (absent !== undefined)
    throw new RequestError('badRequest', msg('参数 map 中的第 {index} 列不存在', { index: absent }));
  const columns = all
    .filter(({ header, index }) => header || data.some(({ cells }) => (cells[index] ?? '') !== ''))
    .map((column) => ({ ...column, header: column.header || `[${columnName(column.index)}]` }));
  const hiddenLines = data.filter(({ isHidden }) => isHidden);
  return {
    sheetName: sheet.name,
    continues,
    otherSheets,
    columns,
    lines: skipHidden ? data.filter(({ isHidden }) => !isHidden) : data,
    width,
    hidden: { rows: map(hiddenLines, 'number'), areSkipped: skipHidden },
  };
}
