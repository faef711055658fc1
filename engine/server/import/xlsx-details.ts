/**
 * What SheetJS 0.18.5 drops from an .xlsx, read from its XML: rows that are `hidden="true"`, the offset of an
 * ISO date, and whether a formula has a value.
 */
import { posix } from 'node:path';
import { SaxesParser } from 'saxes';
import XLSX from 'xlsx';
import { formatLocalTime, isDay } from '../../schema/calendar.ts';
import type { Cell } from '../../schema/field-types/field-type.ts';
import { UNCALCULATED } from './sheet.ts';

export interface RowDetails {
  isHidden?: true;
  formulas?: number[];
  /** By column: cells that take the place of what SheetJS has read. */
  cells?: Cell[];
}

/** By row, from 0. */
export type SheetDetails = Map<number, RowDetails>;

type Attributes = Record<string, string | undefined>;

interface XmlHandlers {
  open(name: string, attributes: Attributes): void;
  close?(name: string, text: string): void;
}

/** Most sheets match none of this, and so are not parsed a second time. */
const HAS_DETAILS = /hidden=["'](1|true)|\sht=["']0["'.]|\st=["']d["']|<(\w+:)?f[\s/>]/;

const isTrue = (value: string | undefined): boolean => value === '1' || value === 'true';

function readXml(xml: Buffer | undefined, handlers: XmlHandlers): void {
  const parser = new SaxesParser({ position: false, xmlns: false });
  const localName = (name: string): string => name.slice(name.indexOf(':') + 1);
  let text = '';
  // Programs write control characters that XML forbids, and spreadsheets open such files.
  parser.on('error', () => undefined);
  parser.on('text', (read) => (text = read));
  parser.on('opentag', ({ name, attributes }) => {
    text = '';
    handlers.open(localName(name), attributes);
  });
  parser.on('closetag', ({ name }) => handlers.close?.(localName(name), text));
  parser.write(xml?.toString() ?? '').close();
}

function elementsIn(xml: Buffer | undefined, wanted: string): Attributes[] {
  const found: Attributes[] = [];
  readXml(xml, { open: (name, attributes) => name === wanted && found.push(attributes) });
  return found;
}

/** A program that cannot calculate writes no value, or writes 0 and asks for the workbook to be calculated on loading. */
function isUncalculated(value: string | undefined, type: string | undefined, isStale: boolean): boolean {
  if (type === 'inlineStr') return false;
  return value === undefined || (value === '' && type !== 'str') || (isStale && value === '0');
}

/** An ISO date is in the project's time zone unless it gives an offset. A time alone stays text. */
function isoDateCell(text: string): Cell {
  if (!isDay(text.slice(0, 10))) return text;
  const time = /T.*(Z|[+-]\d\d:?\d\d)$/.test(text) ? Date.parse(text) : NaN;
  return { date: isNaN(time) ? text.slice(0, 19) : formatLocalTime(new Date(time)) };
}

function detailsIn(xml: Buffer, isStale: boolean): SheetDetails {
  const rows: SheetDetails = new Map();
  if (!HAS_DETAILS.test(xml.toString('latin1'))) return rows;
  let [row, column] = [-1, -1];
  let cell: { type?: string; value?: string; isFormula?: boolean } = {};
  const details = (): RowDetails => rows.get(row) ?? (rows.set(row, {}).get(row) as RowDetails);
  readXml(xml, {
    open(name, { r: address, hidden, ht: height, t: type }) {
      if (name === 'f') cell.isFormula = true;
      if (name === 'c') [column, cell] = [address ? XLSX.utils.decode_cell(address).c : column + 1, { type }];
      if (name !== 'row') return;
      [row, column] = [address ? Number(address) - 1 : row + 1, -1];
      if (isTrue(hidden) || Number(height) === 0) details().isHidden = true;
    },
    close(name, text) {
      if (name === 'v') cell.value = text;
      if (name !== 'c') return;
      const { type, value, isFormula } = cell;
      if (isFormula) (details().formulas ??= []).push(column);
      if (isFormula && isUncalculated(value, type, isStale)) (details().cells ??= [])[column] = UNCALCULATED;
      else if (type === 'd' && value) (details().cells ??= [])[column] = isoDateCell(value);
    },
  });
  return rows;
}

/** By the name of each worksheet; charts and macro sheets are left out. Undefined for another kind of workbook. */
export function readXlsxDetails(parts: Map<string, Buffer>): Map<string, SheetDetails> | undefined {
  const workbook = parts.get('xl/workbook.xml');
  if (!workbook) return undefined;
  const links = elementsIn(parts.get('xl/_rels/workbook.xml.rels'), 'Relationship');
  const targets = new Map(links.map(({ Id, Type, Target }) => [Id, Type?.endsWith('/worksheet') && Target]));
  const isStale = isTrue(elementsIn(workbook, 'calcPr')[0]?.fullCalcOnLoad);
  const sheets = elementsIn(workbook, 'sheet').flatMap((attributes) => {
    const target = targets.get(Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1]);
    const xml = target && parts.get(posix.resolve('/xl', target).slice(1));
    return xml ? [[attributes.name ?? '', detailsIn(xml, isStale)] as const] : [];
  });
  return new Map(sheets);
}
