/** A header may take several rows: groups above the row of titles, and subtitles or units below it. */
import { compact, times, uniq } from 'lodash-es';
import { cellText } from '../../schema/field-types/field-type.ts';
import { isDate } from '../../schema/field-types/index.ts';
import { isKnownUnit } from '../../schema/field-types/units.ts';
import { isRequiredInput } from '../../schema/fields.ts';
import type { Field } from '../../schema/model.ts';
import type { ReadHeader } from './headers.ts';
import type { SheetLine } from './sheet.ts';

/** How many rows the header may have above the row of titles, and how many below. */
const MAX_EXTRA_ROWS = 2;

function textAt(line: SheetLine | undefined, index: number): string {
  const text = cellText(line?.cells[index] ?? '');
  return /^[-/—]$/.test(text) ? '' : text;
}

/**
 * Returns the text that one header row has over each column. A file that does not record merged cells has a group's
 * text only in its first column.
 */
function textsOver(rows: SheetLine[], level: number, width: number): string[] {
  const { spans } = rows[level] ?? {};
  const [upper, lower] = [rows.slice(0, level + 1), rows.slice(level + 1)];
  const hasSubtitle = (index: number): boolean => lower.some((row) => textAt(row, index));
  const continuesGroup = (index: number): boolean =>
    spans
      ? spans.some(([first, last]) => first < index && index <= last)
      : upper.every((row) => !textAt(row, index)) && hasSubtitle(index - 1) && hasSubtitle(index);
  let group = '';
  return times(width, (index) => (continuesGroup(index) ? group : (group = textAt(rows[level], index))));
}

/** Joins the header rows into one title for each column. The text of a lower row follows in brackets. */
export function titlesOf(rows: SheetLine[]): string[] {
  const width = Math.max(0, ...rows.map(({ cells }) => cells.length));
  const levels = rows.map((_, level) => textsOver(rows, level, width));
  return times(width, (index) => {
    const [top = '', ...lower] = uniq(compact(levels.map((texts) => texts[index])));
    return top + lower.map((text) => (/^[(（].*[)）]$/s.test(text) ? text : `(${text})`)).join('');
  });
}

const fieldsOf = (rows: SheetLine[], read: ReadHeader): (Field | undefined)[] =>
  titlesOf(rows).map((title) => read(title).field);

const isRequired = (field: Field | undefined): boolean => field !== undefined && isRequiredInput(field);

/**
 * Whether the next row belongs to the header. A row of units or subtitles has no numbers, and no text under a required
 * column.
 */
function continuesBelow(rows: SheetLine[], next: SheetLine, read: ReadHeader): boolean {
  const [before, after] = [fieldsOf(rows, read), fieldsOf([...rows, next], read)];
  const filled = times(next.cells.length).filter((index) => textAt(next, index));
  const isRecognized = (index: number): boolean =>
    after[index] !== undefined ||
    isKnownUnit(textAt(next, index)) ||
    textAt(next, index) === textAt(rows.at(-1), index);
  return (
    (before.some(isRequired) || filled.some(isRecognized)) &&
    filled.every(
      (index) => isRecognized(index) || (!/\d/.test(textAt(next, index)) && !isRequired(before[index])),
    )
  );
}

/**
 * Of unrecognized groups, keeps those over an optional date. The group may say which date it is, so the column must not
 * be matched without it.
 */
function groupsOverDates(
  rows: SheetLine[],
  above: SheetLine,
  fields: (Field | undefined)[],
): SheetLine | undefined {
  const texts = textsOver([{ ...above, spans: above.spans ?? [] }, ...rows], 0, fields.length);
  const overRequired = texts.filter((_, index) => isRequired(fields[index]));
  const cells = fields.map((field, index) => {
    const text = texts[index] ?? '';
    return field && isDate(field) && !overRequired.includes(text) ? text : '';
  });
  return cells.some(Boolean) ? { ...above, cells, spans: [] } : undefined;
}

/**
 * Returns the row above if it holds column groups. A title or a caption such as 填报单位：… does not, since it belongs to no
 * column.
 */
function groupsIn(rows: SheetLine[], above: SheetLine, read: ReadHeader): SheetLine | undefined {
  const [before, after] = [fieldsOf(rows, read), fieldsOf([above, ...rows], read)];
  const filled = times(above.cells.length).filter((index) => textAt(above, index));
  const isCaption = (index: number): boolean => /[:：]|\d\d/.test(textAt(above, index));
  if (filled.some((index) => textAt(above, index) === textAt(rows[0], index))) return above;
  if (after.some((field, index) => field && field !== before[index])) return above;
  const covered = compact(textsOver([above, ...rows], 0, before.length)).length;
  const isTitle = filled.length === 1 && covered * 2 > before.length;
  if (isTitle || filled.some(isCaption)) return undefined;
  const keepsRequired = before.every((field) => !isRequired(field) || after.includes(field));
  return keepsRequired ? above : groupsOverDates(rows, above, before);
}

/** Returns all rows of the header, given the row that has most of its titles. */
export function findHeaderRows(lines: SheetLine[], titles: SheetLine, read: ReadHeader): SheetLine[] {
  const position = lines.indexOf(titles);
  const rows = [titles];
  for (const next of lines.slice(position + 1, position + 1 + MAX_EXTRA_ROWS)) {
    if (!continuesBelow(rows, next, read)) break;
    rows.push(next);
  }
  for (const above of lines.slice(Math.max(0, position - MAX_EXTRA_ROWS), position).reverse()) {
    const groups = above.number + 1 === rows[0]?.number && groupsIn(rows, above, read);
    if (!groups) break;
    rows.unshift(groups);
  }
  return rows;
}
