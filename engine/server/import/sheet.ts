import type { Cell } from '../../schema/field-types/field-type.ts';
import { msg } from '../../schema/messages.ts';
import { UPLOAD_LIMITS } from '../../schema/protocol.ts';
import { RequestError } from '../errors.ts';

/** A row that has something in it. An empty cell is an empty string. */
export interface SheetLine {
  /** As the spreadsheet numbers it. */
  number: number;
  cells: Cell[];
  /** The row is hidden, by a filter or by hand. */
  isHidden?: true;
  /** The columns whose cells are formulas. */
  formulas?: number[];
  /** The first and last column of each cell that is merged across several. */
  spans?: [number, number][];
}

export interface Sheet {
  name: string;
  lines: SheetLine[];
  /** Read from delimited text, where a stray separator shifts the rest of its row. */
  isText: boolean;
  isHidden?: boolean;
}

/** How many rows may stand above the header. */
export const TITLE_ROWS = 30;

/** Parsing stops after this many rows, since the sheet is too long even without its header and totals. */
export const MAX_LINES = UPLOAD_LIMITS.rows + 2 * TITLE_ROWS;

export const MAX_COLUMNS = 256;

export const FORMULA_ERROR = /^#(N\/A|(REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC)!|NAME\?|#+)$/;

/** The workbook of rejected rows shows it as this error, so that the row is rejected again. */
export const UNCALCULATED: Cell = { error: '#N/A', isUncalculated: true };

/** Zero-width spaces, soft hyphens and direction marks, which come with text that is pasted from a page or a chat. */
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

export function cleanText(text: string): string {
  return text.replace(INVISIBLE, '').trim();
}

export function addLine(lines: SheetLine[], line: SheetLine): void {
  if (line.cells.some((cell) => cell !== '')) lines.push(line);
  if (lines.length > MAX_LINES) throw tooManyRows();
}

export function tooManyRows(): RequestError {
  return new RequestError(
    'tooLarge',
    msg('文件超过 {limit} 行，请拆分后分批导入', { limit: UPLOAD_LIMITS.rows }),
  );
}

export function tooManyBytes(): RequestError {
  return new RequestError(
    'tooLarge',
    msg('文件超过 {limit} MB，请拆分后分批导入', { limit: UPLOAD_LIMITS.megabytes }),
  );
}

export function notASpreadsheet(): RequestError {
  return new RequestError(
    'unreadableFile',
    msg('文件不是可以读取的表格，请上传未加密的 .xlsx、.xls 或 .csv 文件'),
  );
}

export function savedAsWebPage(): RequestError {
  return new RequestError(
    'unreadableFile',
    msg('文件是网页（MHT 或多页网页），不是可以读取的表格，请用 Excel 或 WPS 打开，另存为 .xlsx 后再上传'),
  );
}
