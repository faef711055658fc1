/** Finds the header in a file: its sheet, its row, and a second row that belongs to it. */
import { maxBy, times } from 'lodash-es';
import { cellText } from '../../schema/field-types/field-type.ts';
import { mustBeGiven } from '../../schema/fields.ts';
import { phrase } from '../../schema/phrase.ts';
import { Refusal } from '../refusal.ts';
import type { Meaning } from './headers.ts';
import { type Sheet, type SheetLine, TITLE_ROWS } from './sheet.ts';

export type ReadHeader = (header: string) => Meaning;

export interface Header {
  sheet: Sheet;
  line: SheetLine;
  /** By column. What a second row says stands in brackets after what the first does. */
  titles: string[];
  below: SheetLine[];
}

interface Candidate {
  sheet: Sheet;
  line: SheetLine;
  known: number;
}

/** So many known headers in one row make a table. */
const ENOUGH_KNOWN = 3;

const textAt = (line: SheetLine | undefined, index: number): string => cellText(line?.cells[index] ?? '');

function bestRow(sheet: Sheet, read: ReadHeader): Candidate | undefined {
  const candidates = sheet.lines.slice(0, TITLE_ROWS).map((line) => {
    const known = new Set(line.cells.flatMap((cell) => read(cellText(cell)).field ?? [])).size;
    return { sheet, line, known };
  });
  // With no known header at all, the first of the fullest rows is offered for mapping.
  return maxBy(
    candidates,
    ({ known, line }) => known * 1000 + line.cells.filter((cell) => cell !== '').length,
  );
}

function chooseSheet(sheets: Sheet[], read: ReadHeader, wanted: string | undefined): Candidate {
  const chosen = sheets.filter(({ name }) => wanted === undefined || name === wanted);
  if (wanted !== undefined && chosen.length === 0)
    throw new Refusal('badRequest', phrase('文件中没有工作表“{name}”', { name: wanted }));
  const candidates = chosen.flatMap((sheet) => bestRow(sheet, read) ?? []);
  const best = maxBy(candidates, ({ known }) => known);
  if (!best) throw new Refusal('unreadableFile', phrase('文件是空的，请重新保存后上传'));
  const rivals = candidates.filter(
    ({ known, sheet, line }) => known >= ENOUGH_KNOWN && sheet.lines.at(-1) !== line,
  );
  if (rivals.length < 2) return rivals[0] ?? best;
  const names = rivals.map(({ sheet }) => sheet.name);
  throw new Refusal(
    'badRequest',
    phrase('工作表 {names} 里都有数据，请选择要导入哪一个', { names: names.join(', ') }),
    { sheets: names },
  );
}

/** A row of units or subtitles has no figures, and nothing of its own under a required column. */
function continuesHeader(next: SheetLine, line: SheetLine, read: ReadHeader): boolean {
  return next.cells.every((cell, index) => {
    const [text, title] = [cellText(cell), textAt(line, index)];
    const { field } = read(title);
    return /^[-/—]?$/.test(text) || text === title || (!/\d/.test(text) && !(field && mustBeGiven(field)));
  });
}

export function findHeader(sheets: Sheet[], read: ReadHeader, wantedSheet: string | undefined): Header {
  const { sheet, line, known } = chooseSheet(sheets, read, wantedSheet);
  const position = sheet.lines.indexOf(line);
  const [above, next] = [sheet.lines[position - 1], sheet.lines[position + 1]];
  const second = next && known >= ENOUGH_KNOWN && continuesHeader(next, line, read) ? next : undefined;
  let group = '';
  const titles = times(Math.max(line.cells.length, second?.cells.length ?? 0), (index) => {
    const [own, over, under] = [textAt(line, index), textAt(above, index), textAt(second, index)];
    // A title that spans several columns stands only in the first of them.
    group = own || group;
    if (/^[-/—]?$/.test(under) || under === own) return own || (read(over).field ? over : '');
    return `${group}(${under.replace(/^[(（]|[)）]$/g, '')})`;
  });
  return { sheet, line, titles, below: sheet.lines.slice(position + (second ? 2 : 1)) };
}
