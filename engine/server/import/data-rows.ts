/** Separates the rows that hold data from repeated headers, unused rows, totals and signatures. */
import { type Cell, cellText, normalizeName } from '../../schema/field-types/field-type.ts';
import { isRequiredInput } from '../../schema/fields.ts';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';
import { isOrdinal, type TableColumn } from './columns.ts';
import { countKnown, MIN_KNOWN_HEADERS, type Header } from './find-header.ts';
import type { ReadHeader } from './headers.ts';
import { FORMULA_ERROR, type SheetLine } from './sheet.ts';

/** Totals, signatures, page numbers and notes under a table start like this. */
const FOOTER =
  /^((合计|总计|小计|共计|总数|totals?|sum)(?![a-z\d-])|(填表|填报|制表|审核|负责|联系|经办|打印|导出)\p{L}{0,3}:|(注|备注|说明):|[共第]\d*[页条]|以下空白|```)/u;

/** Whether the cell is what a formula gives in an empty row: an error, 0, or a date near the spreadsheet's day zero. */
function isEmptyResult(cell: Cell): boolean {
  const text = cellText(cell);
  // #REF! means that a value has been lost, which must be reported.
  if (text === '#REF!') return false;
  if (typeof cell === 'object' && 'error' in cell) return !cell.isUncalculated;
  return FORMULA_ERROR.test(text) || /^(0(\.0+)?$|(1899|19[0-3]\d)[-/.年])/.test(text);
}

/** Official forms number their columns in a row under the header. */
function isColumnNumberRow({ cells }: SheetLine): boolean {
  return (
    cells.length > 2 &&
    cells.every((cell, index) => /^[(（]?(\d+)[)）]?$/.exec(cellText(cell))?.[1] === String(index + 1))
  );
}

const textOf = ({ cells }: SheetLine): string => cells.map(cellText).join('\t').trimEnd();

export function findDataRows(
  { top, titles, below }: Header,
  columns: TableColumn[],
  read: ReadHeader,
): SheetLine[] {
  const required = columns.filter(({ field }) => field && isRequiredInput(field)).map(({ index }) => index);
  const ordinals = columns.filter(isOrdinal).map(({ index }) => index);
  const repeated = new Set(top.map(textOf));

  function isRepeatedHeader(line: SheetLine): boolean {
    if (repeated.has(textOf(line))) return true;
    if (countKnown(line.cells, read) < MIN_KNOWN_HEADERS) return false;
    if (line.cells.every((cell, index) => read(cellText(cell)).field === read(titles[index] ?? '').field))
      return true;
    throw new RequestError(
      'badRequest',
      msg('第 {row} 行是另一个表头，列与上面的表不同，请把每个表放在单独的工作表里', { row: line.number }),
    );
  }

  return below.filter((line) => {
    const { cells, formulas = [] } = line;
    const given = required
      .map((index) => cells[index] ?? '')
      .filter((cell) => cell !== '' && !isEmptyResult(cell));
    const hasDigits = (required.length > 0 ? given : cells).some((cell) => /\d/.test(cellText(cell)));
    if (hasDigits ? line === below[0] && isColumnNumberRow(line) : isRepeatedHeader(line)) return false;
    // A row that is mostly filled in is data, even if its remark starts like a footer.
    if (given.length * 2 > required.length) return true;
    const isUnused = (cell: Cell, index: number): boolean =>
      cell === '' || ordinals.includes(index) || formulas.includes(index) || isEmptyResult(cell);
    if (cells.every(isUnused) && required.length > 0) return false;
    if (cells.every((cell, index) => cell === '' || ordinals.includes(index))) return false;
    return !repeated.has(textOf(line)) && !cells.some((cell) => FOOTER.test(normalizeName(cellText(cell))));
  });
}
