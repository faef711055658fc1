import type { Cell } from '../../schema/field-types/field-type.ts';
import { phrase } from '../../schema/phrase.ts';
import { UPLOAD_LIMITS } from '../../schema/protocol.ts';
import { Refusal } from '../refusal.ts';

/** A row that has something in it. An empty cell is an empty string. */
export interface SheetLine {
  /** As the spreadsheet numbers it. */
  number: number;
  cells: Cell[];
}

export interface Sheet {
  name: string;
  lines: SheetLine[];
  /** Read from delimited text, where a stray separator shifts the rest of its row. */
  isText: boolean;
}

/** How many rows may stand above the header. */
export const TITLE_ROWS = 30;

/** Past this a sheet is too long wherever its header and its totals are, and is not read on. */
export const MAX_LINES = UPLOAD_LIMITS.rows + 2 * TITLE_ROWS;

export const MAX_COLUMNS = 256;

export function addLine(lines: SheetLine[], number: number, cells: Cell[]): void {
  if (cells.some((cell) => cell !== '')) lines.push({ number, cells });
  if (lines.length > MAX_LINES) throw tooManyRows();
}

export function tooManyRows(): Refusal {
  return new Refusal(
    'tooLarge',
    phrase('文件超过 {limit} 行，请拆分后分批导入', { limit: UPLOAD_LIMITS.rows }),
  );
}

export function tooManyBytes(): Refusal {
  return new Refusal(
    'tooLarge',
    phrase('文件超过 {limit} MB，请拆分后分批导入', { limit: UPLOAD_LIMITS.megabytes }),
  );
}

export function notASpreadsheet(): Refusal {
  return new Refusal(
    'unreadableFile',
    phrase('文件不是可以读取的表格，请上传未加密的 .xlsx、.xls 或 .csv 文件'),
  );
}
