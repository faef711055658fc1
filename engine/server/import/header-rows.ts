/** A header may take several rows: groups above the row of titles, and subtitles or units below it. */
import { compact, range, times, uniq } from 'lodash-es';
import { cellText, normalizeName } from '../../schema/field-types/field-type.ts';
import { isDate } from '../../schema/field-types/index.ts';
import { isKnownUnit } from '../../schema/field-types/units.ts';
import { isRequiredInput, isRequiredWithoutDefault } from '../../schema/fields.ts';
import type { Field } from '../../schema/model.ts';
import { isCaption, unitIn } from './captions.ts';
import { LATER_DATE } from './header-words.ts';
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
    // A row of data may leave a column with a default empty.
    (compact(before).some(isRequiredWithoutDefault) || filled.some(isRecognized)) &&
    filled.every(
      (index) => isRecognized(index) || (!/\d/.test(textAt(next, index)) && !isRequired(before[index])),
    )
  );
}

/** The row without its captions: a title or a line such as 填报单位：… belongs to no column. */
function withoutCaptions(rows: SheetLine[], above: SheetLine, read: ReadHeader): SheetLine {
  const [before, after] = [fieldsOf(rows, read), fieldsOf([above, ...rows], read)];
  const texts = times(before.length, (index) => textAt(above, index));
  const count = uniq(compact(above.cells.map(cellText))).length;
  // A row with a text for most columns explains them, or names them in another language.
  const isNotes = count * 2 > before.length && before.some((field, index) => field?.unique && texts[index]);
  const cells = texts.map((text, index) => {
    if (!text || (after[index] && after[index] !== before[index])) return text;
    const [, last = index] = above.spans?.find(([first]) => first === index) ?? [];
    const fields = compact(before.slice(index, last + 1));
    const unit = unitIn(text);
    if (unit)
      return fields.length === 1 && fields[0]?.unit && !/[(（]/.test(textAt(rows[0], index)) ? unit : '';
    const isAlone = count === 1;
    const isOverTable =
      fields.some(({ unique }) => unique) ||
      (isAlone && ((last + 1 - index) * 2 > before.length || (index === 0 && fields.length === 0)));
    const isNote = isNotes && !(fields.some(isDate) && LATER_DATE.test(normalizeName(text)));
    const previous = texts[index - 1] ?? '';
    return isOverTable || isNote || isCaption({ text, previous, isAlone, fields }) ? '' : text;
  });
  return { ...above, cells };
}

/** Where no merge says how far a group reaches, it ends at a caption, or at a required column that it would spoil. */
function spansOf(
  rows: SheetLine[],
  groups: SheetLine,
  above: SheetLine,
  read: ReadHeader,
): SheetLine['spans'] {
  const [before, after] = [fieldsOf(rows, read), fieldsOf([groups, ...rows], read)];
  const texts = textsOver([groups, ...rows], 0, before.length);
  const endsGroup = (index: number): boolean =>
    !texts[index] ||
    textAt(above, index) !== '' ||
    (isRequired(before[index]) && !after.includes(before[index]));
  return times(before.length)
    .filter((index) => textAt(groups, index))
    .map((first) => [first, (range(first + 1, before.length).find(endsGroup) ?? before.length) - 1]);
}

/** Returns the column groups in the row above, if it has any. */
function groupsIn(rows: SheetLine[], above: SheetLine, read: ReadHeader): SheetLine | undefined {
  if (above.cells.some((_, index) => textAt(above, index) && textAt(above, index) === textAt(rows[0], index)))
    return above;
  const groups = withoutCaptions(rows, above, read);
  if (!groups.cells.some(Boolean)) return undefined;
  return { ...groups, spans: above.spans ?? spansOf(rows, groups, above, read) };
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
