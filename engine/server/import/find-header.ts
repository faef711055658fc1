/** Finds the table in a file: its sheet, its header, and the other sheets, which are not read. */
import { dropWhile, findLast, map, maxBy } from 'lodash-es';
import { type Cell, cellText } from '../../schema/field-types/field-type.ts';
import { msg } from '../../schema/messages.ts';
import type { UnreadSheet } from '../../schema/view/views.ts';
import { RequestError } from '../errors.ts';
import { findHeaderRows, titlesOf } from './header-rows.ts';
import type { ReadHeader } from './headers.ts';
import { type Sheet, type SheetLine, TITLE_ROWS } from './sheet.ts';

export interface Header {
  sheet: Sheet;
  /** By column. */
  titles: string[];
  /** The header's rows and all rows above them, which a printed form repeats on every page. */
  top: SheetLine[];
  below: SheetLine[];
  /** Set if the sheet has no header and continues another sheet: the name of that sheet. */
  continues?: string;
  otherSheets: UnreadSheet[];
}

interface Candidate extends Pick<Header, 'sheet' | 'titles' | 'top' | 'below'> {
  known: number;
}

/** A row with this many recognized headers starts a table. */
export const MIN_KNOWN_HEADERS = 3;

export function countKnown(headers: Cell[], read: ReadHeader): number {
  return new Set(headers.flatMap((header) => read(cellText(header)).field ?? [])).size;
}

const isNumeric = (cell: Cell): boolean => typeof cell !== 'string' || /^\d[\d\-./ :]*$/.test(cell);

const countFilled = ({ cells }: SheetLine): number => cells.filter((cell) => cell !== '').length;

function candidateOf(sheet: Sheet, read: ReadHeader): Candidate | [] {
  const { lines } = sheet;
  // If no header is recognized, the first row with the most filled cells is offered for mapping.
  const line = maxBy(
    lines.slice(0, TITLE_ROWS),
    (each) => countKnown(each.cells, read) * 1000 + countFilled(each),
  );
  if (!line) return [];
  const rows = findHeaderRows(lines, line, read);
  const titles = titlesOf(rows);
  const known = countKnown(titles, read);
  const end = lines.indexOf(rows.at(-1) ?? line) + 1;
  if (known < 2 && startsWithData(lines))
    return { sheet, known: 0, titles: [], top: [], below: dropWhile(lines, (each) => countFilled(each) < 2) };
  return { sheet, known, titles, top: lines.slice(0, end), below: lines.slice(end) };
}

/** A sheet has no header if its fullest row holds numbers, even if a value in that row happens to be a field's name. */
function startsWithData(lines: SheetLine[]): boolean {
  const fullest = maxBy(lines.slice(0, TITLE_ROWS), countFilled);
  return fullest !== undefined && countFilled(fullest) > 1 && fullest.cells.some(isNumeric);
}

function chooseSheet(candidates: Candidate[], wanted: string | undefined): Candidate {
  if (wanted !== undefined) {
    const named = candidates.find(({ sheet }) => sheet.name === wanted);
    if (named) return named;
    throw new RequestError('badRequest', msg('文件中没有工作表“{name}”', { name: wanted }));
  }
  const tables = candidates.filter(({ known, below }) => known >= MIN_KNOWN_HEADERS && below.length > 0);
  const isVisible = ({ sheet }: Candidate): boolean => !sheet.isHidden;
  const visible = tables.filter(isVisible);
  const best = visible[0] ?? maxBy(candidates.filter(isVisible), 'known');
  const sheets = map(visible.length > 0 ? visible : tables, 'sheet.name') as string[];
  const names = sheets.join(', ');
  if (visible.length > 1)
    throw new RequestError('badRequest', msg('工作表 {names} 里都有数据，请选择要导入哪一个', { names }), {
      sheets,
    });
  if (visible.length === 0 && tables.length > 0)
    throw new RequestError(
      'badRequest',
      msg('只有隐藏的工作表 {names} 里有数据；如果确实要导入，请选择它', { names }),
      { sheets },
    );
  if (!best) throw new RequestError('unreadableFile', msg('文件是空的，请重新保存后上传'));
  return best;
}

/** The table that a sheet with no header continues: the nearest before it, or else the first. */
function findContinuedTable(chosen: Candidate, candidates: Candidate[]): Candidate | undefined {
  if (chosen.titles.length > 0) return undefined;
  const hasHeader = ({ known, sheet }: Candidate): boolean => known >= MIN_KNOWN_HEADERS && !sheet.isHidden;
  return findLast(candidates, hasHeader, candidates.indexOf(chosen)) ?? candidates.find(hasHeader);
}

export function findHeader(sheets: Sheet[], read: ReadHeader, wantedSheet: string | undefined): Header {
  const candidates = sheets.flatMap((sheet) => candidateOf(sheet, read));
  const chosen = chooseSheet(candidates, wantedSheet);
  const source = findContinuedTable(chosen, candidates);
  const { titles, top } = source ?? chosen;
  const otherSheets = candidates
    .filter((other) => other !== chosen)
    .map(({ sheet, below, known, titles }) => ({
      name: sheet.name,
      rows: known >= MIN_KNOWN_HEADERS || titles.length === 0 ? below.length : sheet.lines.length,
      hidden: sheet.isHidden ?? false,
    }))
    .filter(({ rows }) => rows > 0);
  return {
    sheet: chosen.sheet,
    titles,
    top,
    below: chosen.below,
    continues: source?.sheet.name,
    otherSheets,
  };
}
