/** The table in a file: what each column is, and the rows that hold data. */
import { times } from 'lodash-es';
import { cellText, fold } from '../../schema/field-types/field-type.ts';
import { mustBeGiven } from '../../schema/fields.ts';
import type { Field } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { UPLOAD_LIMITS } from '../../schema/protocol.ts';
import { columnName } from '../export/workbook.ts';
import { Refusal } from '../refusal.ts';
import { findHeader, type ReadHeader } from './find-header.ts';
import { type Sheet, type SheetLine, tooManyRows } from './sheet.ts';

export interface TableColumn {
  index: number;
  /** A column that has data and no header goes by its letter. */
  header: string;
  field?: Field;
  /** It gives the day of those cells in its row that have only a time. */
  isDay?: boolean;
}

export interface Table {
  columns: TableColumn[];
  lines: SheetLine[];
  /** In delimited text, the number of headers. */
  width?: number;
}

export interface Choices {
  sheet?: string;
  /** The user's word on a column, by its index from 0: a field, or undefined to leave it out. */
  mapping: Map<number, Field | undefined>;
}

/** Totals, signatures and notes under a table start like this. */
const FOOTER =
  /^((合计|总计|小计|共计|总数|totals?|sum)(?![a-z\d-])|(填表|填报|制表|审核|负责|联系)\p{L}{0,3}:|(注|备注|说明):|```)/u;

/** A column that only numbers the rows. Forms come with it filled in beyond their last entry. */
export function isOrdinal({ field, header }: TableColumn): boolean {
  return !field && /^(序\s*号|no\.?|#)$/i.test(header);
}

/** Whether a separator without quotes has pushed the row's cells past the headers. */
export function isShifted({ cells }: SheetLine, { width }: Table): boolean {
  return width !== undefined && cells.slice(width).some((cell) => cell !== '');
}

/** Gives the test that tells data from a repeated header, an unused numbered row, totals and signatures. */
function dataTest(header: SheetLine, columns: TableColumn[]): (line: SheetLine) => boolean {
  const required = columns.filter(({ field }) => field && mustBeGiven(field));
  const ordinals = columns.filter(isOrdinal).map(({ index }) => index);
  return ({ cells }) => {
    if (header.cells.every((cell, index) => cell === cells[index])) return false;
    // A row that is mostly filled in is data, even if its remark starts like a footer.
    if (required.filter(({ index }) => cells[index]).length * 2 > required.length) return true;
    if (cells.every((cell, index) => cell === '' || ordinals.includes(index))) return false;
    return !cells.some((cell) => FOOTER.test(fold(cellText(cell))));
  };
}

function columnOf(header: string, index: number, read: ReadHeader, { mapping }: Choices): TableColumn {
  const { field, otherUnit: unit } = read(header);
  const meant = mapping.has(index) ? mapping.get(index) : field;
  // A number in another unit would be read as a wrong number.
  if (unit && meant?.unit && meant === field) {
    throw new Refusal(
      'badRequest',
      phrase('“{header}”列的单位是 {unit}，请换算成 {wanted} 后再导入', { header, unit, wanted: meant.unit }),
    );
  }
  return { index, header, field: meant };
}

/** Ledgers often have the date in one column and the times in others. */
function withDayColumn(columns: TableColumn[], { mapping }: Choices): TableColumn[] {
  const instants = columns.filter(({ field }) => field?.type === 'instant');
  const isSpare = (column: TableColumn): boolean =>
    !column.field || instants.some((other) => other !== column && other.field === column.field);
  const [day, second] = columns.filter(
    (column) => /日期$|date$/.test(fold(column.header)) && isSpare(column) && !mapping.get(column.index),
  );
  if (instants.length === 0 || !day || second) return columns;
  return columns.map((column) => (column === day ? { ...day, field: undefined, isDay: true } : column));
}

export function findTable(sheets: Sheet[], read: ReadHeader, choices: Choices): Table {
  const { sheet, line, titles, below } = findHeader(sheets, read, choices.sheet);
  const widest = sheet.isText ? 0 : below.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const all = withDayColumn(
    times(Math.max(titles.length, widest), (index) => columnOf(titles[index] ?? '', index, read, choices)),
    choices,
  );
  const lines = below.filter(dataTest(line, all));
  if (lines.length > UPLOAD_LIMITS.rows) throw tooManyRows();
  const absent = [...choices.mapping.keys()].find((index) => index >= all.length);
  if (absent !== undefined)
    throw new Refusal('badRequest', phrase('参数 map 中的第 {index} 列不存在', { index: absent }));
  const columns = all
    .filter(({ header, index }) => header || lines.some(({ cells }) => (cells[index] ?? '') !== ''))
    .map((column) => ({ ...column, header: column.header || `[${columnName(column.index)}]` }));
  return { columns, lines, width: sheet.isText ? titles.length : undefined };
}
