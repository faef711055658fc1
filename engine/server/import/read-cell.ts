/** From a row's cells to the value of one column. */
import { memoize } from 'lodash-es';
import {
  InvalidValueError,
  type Cell,
  cellText,
  normalizeTypedText,
} from '../../schema/field-types/field-type.ts';
import { typeOf } from '../../schema/field-types/index.ts';
import { parseTypedDate, parseTimeOnly } from '../../schema/field-types/typed-date.ts';
import type { Scalar } from '../../schema/json.ts';
import type { Catalog, Field } from '../../schema/model.ts';
import type { TableColumn } from './columns.ts';
import { FORMULA_ERROR } from './sheet.ts';
import { inEveryLanguage } from '../../schema/translations.ts';

/** How databases and programming languages print a missing value. */
const NULL_WORD =
  /^([(<[]?(null|NULL|Null)[)>\]]?|\\N|undefined|None|nan|NaN|NaT|<NA>|N\/A|n\/a|0000-00-00( 00:00:00)?)$/;
const DASH = /^[-/\\—–－／]+$/;
const DITTO = /^(同上|〃)$/;

/** Whether the cell is a placeholder for no value. In a text or a choice, some placeholders are real values. */
function isBlank(cell: Cell, { type, options }: Field): boolean {
  if (typeof cell !== 'string') return false;
  if (cell === '') return true;
  if (NULL_WORD.test(cell))
    return !options?.some(({ title, aliases }) => title === cell || aliases?.includes(cell));
  return type !== 'text' && (DASH.test(cell) || (cell === '无' && type !== 'enum' && type !== 'boolean'));
}

function assertReadable(cell: Cell, field: Field): void {
  const value = cellText(cell);
  const isError = typeof cell === 'object' && 'error' in cell;
  if (isError && cell.isUncalculated)
    throw new InvalidValueError('是没有计算过的公式，请用 Excel 或 WPS 打开文件，保存后再导入');
  // Saved as text, a formula's error is only its name.
  if (isError || FORMULA_ERROR.test(value)) throw new InvalidValueError('是公式错误 {value}', { value });
  if (value.includes('\ufffd'))
    throw new InvalidValueError('“{value}”含有乱码，请把文件另存为 .xlsx 后再导入', { value });
  if (field.type !== 'text' && DITTO.test(value))
    throw new InvalidValueError('请写出具体的值，不要写“{value}”', { value });
}

/** A leading apostrophe or backtick keeps a spreadsheet from converting a number or a date. */
function stripTextPrefix(cell: Cell, { type }: Field): Cell {
  return typeof cell === 'string' && type !== 'text' && /^['`]\d/.test(cell) ? cell.slice(1) : cell;
}

function readCell(cell: Cell, field: Field): Scalar | undefined {
  if (isBlank(cell, field)) return undefined;
  assertReadable(cell, field);
  const type = typeOf(field.target ? { type: 'text' } : field);
  const given = stripTextPrefix(cell, field) as Exclude<Cell, { error: string }>;
  return type.fromCell?.(given, field) ?? type.parse(cellText(given), field);
}

function joinedDate(parts: Cell[], field: Field): Cell {
  for (const part of parts) assertReadable(part, field);
  const texts = parts.map((part) => (isBlank(part, field) ? '' : normalizeTypedText(cellText(part))));
  if (field.type === 'month' && texts[2] === '') texts.pop();
  return texts.some(Boolean) ? texts.map((text) => text.replace(/[年月日]$/, '')).join('-') : '';
}

/** The column's cell in a row, or the date that its columns make together. */
function cellIn(cells: Cell[], { index, restOfDate, day }: TableColumn, field: Field): Cell {
  const cell = cells[index] ?? '';
  if (restOfDate) return joinedDate([cell, ...restOfDate.map((column) => cells[column] ?? '')], field);
  const time = day && parseTimeOnly(cell);
  const date = time ? cellIn(cells, day, field) : '';
  if (isBlank(date, field)) return cell;
  assertReadable(date, field);
  return `${parseTypedDate(stripTextPrefix(date, field)).slice(0, 10)} ${time}`;
}

/** An export in another language shows a choice by its translated title. */
function withTranslatedOptions(field: Field, catalog: Catalog): Field {
  const options = field.options?.map((option) => ({
    ...option,
    aliases: [...(option.aliases ?? []), ...inEveryLanguage(catalog, option.title)],
  }));
  return { ...field, options };
}

/**
 * Returns a function that reads the column's value from a row, or undefined if it is empty. That function throws
 * BadValue.
 */
export function createColumnReader(
  column: TableColumn,
  imported: Field,
  catalog: Catalog,
): (cells: Cell[]) => Scalar | undefined {
  const field = withTranslatedOptions(imported, catalog);
  const read = (cell: Cell): Scalar | undefined => readCell(cell, field);
  if (field.unique || field.type === 'code' || field.type === 'instant')
    return (cells) => read(cellIn(cells, column, field));
  // Other columns repeat a few values over and over, so each is read once.
  const [readPlain, readTyped] = [memoize(read), memoize(read, (cell) => JSON.stringify(cell))];
  return (cells) => {
    const cell = cellIn(cells, column, field);
    return typeof cell === 'object' ? readTyped(cell) : readPlain(cell);
  };
}
