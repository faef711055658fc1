/** Finds the table in a file: its sheet, its header, what each column is, and the rows that hold data. */
import { maxBy } from 'lodash-es';
import { cellText, fold } from '../../schema/field-types/field-type.ts';
import { isUnit } from '../../schema/field-types/units.ts';
import { mustBeGiven } from '../../schema/fields.ts';
import type { Field } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { UPLOAD_LIMITS } from '../../schema/protocol.ts';
import { Refusal } from '../refusal.ts';
import { splitHeader } from './headers.ts';
import { type Sheet, type SheetLine, TITLE_ROWS, tooManyRows } from './sheet.ts';

export interface TableColumn {
  index: number;
  header: string;
  field?: Field;
}

export interface Table {
  columns: TableColumn[];
  lines: SheetLine[];
  /** In delimited text, a row with a cell past this many has been shifted. */
  width?: number;
}

export interface Choices {
  sheet?: string;
  /** The user's word on a column, by its index from 0: a field, or undefined to leave it out. */
  mapping: Map<number, Field | undefined>;
}

/** Totals, signatures and notes under a table start like this. */
const FOOTER =
  /^((合计|总计|小计|共计|总数|totals?|sum)(?![a-z-])|(填表|填报|制表|审核|负责|联系)\p{L}{0,3}:|(注|备注|说明):|```)/u;

interface Candidate {
  sheet: Sheet;
  header: SheetLine;
  known: number;
}

function bestHeader(sheet: Sheet, fields: Map<string, Field>): Candidate | undefined {
  const candidates = sheet.lines.slice(0, TITLE_ROWS).map((header) => {
    const known = new Set(header.cells.flatMap((cell) => fields.get(splitHeader(cell).name) ?? [])).size;
    return { sheet, header, known };
  });
  // With no known header at all, the first of the fullest rows is offered for mapping.
  return maxBy(
    candidates,
    ({ known, header }) => known * 1000 + header.cells.filter((cell) => cell !== '').length,
  );
}

function chooseSheet(sheets: Sheet[], fields: Map<string, Field>, wanted: string | undefined): Candidate {
  const chosen = sheets.filter(({ name }) => wanted === undefined || name === wanted);
  if (wanted !== undefined && chosen.length === 0)
    throw new Refusal('badRequest', phrase('文件中没有工作表“{name}”', { name: wanted }));
  const candidates = chosen.flatMap((sheet) => bestHeader(sheet, fields) ?? []);
  const best = maxBy(candidates, ({ known }) => known);
  if (!best) throw new Refusal('unreadableFile', phrase('文件是空的，请重新保存后上传'));
  const rivals = candidates.filter(
    ({ known, sheet, header }) => known > 2 && known * 2 >= best.known && sheet.lines.at(-1) !== header,
  );
  if (rivals.length < 2) return rivals[0] ?? best;
  const names = rivals.map(({ sheet }) => sheet.name);
  throw new Refusal(
    'badRequest',
    phrase('工作表 {names} 里都有数据，请选择要导入哪一个', { names: names.join(', ') }),
    { sheets: names },
  );
}

/** Whether the row gives units under the headers, rather than data. */
function isUnitsRow({ cells }: SheetLine, columns: TableColumn[]): boolean {
  const isUnitCell = (text: string, field?: Field): boolean =>
    /^[-/—]?$/.test(text) || (!/^\d/.test(text) && text.length < 12 && (!field || field.unit !== undefined));
  return cells.every((cell, index) => isUnitCell(cellText(cell), columns[index]?.field));
}

/** A number in another unit would be read as a wrong number. */
function checkUnit({ header, field }: TableColumn, unit: string | undefined): void {
  if (!field?.unit || !unit || /^[-/—]$/.test(unit) || isUnit(unit, field.unit)) return;
  throw new Refusal(
    'badRequest',
    phrase('“{header}”列的单位是 {unit}，请换算成 {wanted} 后再导入', { header, unit, wanted: field.unit }),
  );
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

export function findTable(
  sheets: Sheet[],
  fields: Map<string, Field>,
  { sheet: wanted, mapping }: Choices,
): Table {
  const { sheet, header } = chooseSheet(sheets, fields, wanted);
  const columns = header.cells.map((cell, index): TableColumn => ({
    index,
    header: cellText(cell),
    field: mapping.has(index) ? mapping.get(index) : fields.get(splitHeader(cell).name),
  }));
  const below = sheet.lines.slice(sheet.lines.indexOf(header) + 1);
  const units = below[0] && isUnitsRow(below[0], columns) ? below.shift() : undefined;
  for (const column of columns) {
    const { name, unit } = splitHeader(units?.cells[column.index] ?? '');
    checkUnit(column, splitHeader(column.header).unit);
    checkUnit(column, unit ?? name);
  }
  const lines = below.filter(dataTest(header, columns));
  if (lines.length > UPLOAD_LIMITS.rows) throw tooManyRows();
  return { columns, lines, width: sheet.isText ? header.cells.length : undefined };
}

/** A column that only numbers the rows. Forms come with it filled in beyond their last entry. */
export function isOrdinal(column: TableColumn): boolean {
  return !column.field && /^\s*(序\s*号|no\.?|#)\s*$/i.test(column.header);
}
