/** Reads cells that were copied from a spreadsheet as the lines of a form's table, just as an import reads a file's. */
import { dropWhile, map, max } from 'lodash-es';
import { canSee } from '../../schema/access.ts';
import { type Cell, cellText, InvalidValueError } from '../../schema/field-types/field-type.ts';
import { isTypeable } from '../../schema/field-types/index.ts';
import { targetOf } from '../../schema/fields.ts';
import { MAX_LINES } from '../../schema/lines.ts';
import type { Field, LineTable } from '../../schema/model.ts';
import { inEveryLanguage } from '../../schema/translations.ts';
import type { PastedLine, PasteReply } from '../../schema/view/views.ts';
import { RequestError } from '../errors.ts';
import { columnName } from '../export/workbook.ts';
import type { Context } from '../runtime.ts';
import { tooManyLines } from '../write/line-drafts.ts';
import { identifyColumns, isOrdinal, type TableColumn } from './columns.ts';
import { createHeaderReader } from './headers.ts';
import { parseText } from './parse-text.ts';
import { createColumnReader } from './read-cell.ts';
import type { SheetLine } from './sheet.ts';

const isPastable = (field: Field): boolean => field.origin.kind === 'column' && isTypeable(field);

/** Returns the columns that this row names, or undefined if it holds values. */
function readHeader(
  { catalog }: Context,
  table: LineTable,
  fields: Field[],
  cells: Cell[],
): TableColumn[] | undefined {
  const ownTitles = table.layout
    .filter(({ field }) => fields.includes(field))
    .flatMap(({ field, title }) =>
      inEveryLanguage(catalog, title).map((text): [string, Field] => [text, field]),
    );
  const read = createHeaderReader(catalog, targetOf(table.field), fields, ownTitles);
  const titles = cells.map(cellText);
  const matches = titles.map(read).filter(({ field }) => field);
  // One value may happen to resemble a title, so a single match must be exact, in a row without numbers.
  const isHeader =
    matches.length > 1 ||
    (matches.some(({ isInexact }) => !isInexact) && !titles.some((title) => /^[-\d]/.test(title)));
  return isHeader
    ? identifyColumns(titles, titles.length, { fields, read, pages: [] }, new Map())
    : undefined;
}

/** Without a header the cells follow the table's columns. Formulas count among those only if there are cells for them. */
function columnsByPosition(fields: Field[], first: string | undefined, width: number): TableColumn[] {
  const following = first ? dropWhile(fields, ({ name }) => name !== first) : fields;
  const pastable = following.filter(isPastable);
  const targets = width > pastable.length ? following : pastable;
  return Array.from({ length: width }, (_, index) => ({ index, header: '', field: targets[index] }));
}

function createLineReader({ catalog, t }: Context, columns: TableColumn[]): (line: SheetLine) => PastedLine {
  const readers = columns.flatMap((column) =>
    column.field
      ? { column, name: column.field.name, read: createColumnReader(column, column.field, catalog) }
      : [],
  );
  return ({ number, cells }) => {
    const line: PastedLine = { number, values: {}, problems: {} };
    for (const { column, name, read } of readers) {
      try {
        line.values[name] = read(cells) ?? null;
      } catch (error) {
        if (!(error instanceof InvalidValueError)) throw error;
        line.values[name] = cellText(cells[column.index] ?? '');
        line.problems[name] = t(error.phrase);
      }
    }
    return line;
  };
}

/** `first` is the column that gets the first cell, if the text has no header. */
export function readPastedText(context: Context, table: LineTable, text: string, first?: string): PasteReply {
  const fields = map(table.layout, 'field').filter((field) => canSee(field, context.caller));
  const { lines } = parseText(text, '\t');
  const header = lines[0] && readHeader(context, table, fields, lines[0].cells);
  const data = header ? lines.slice(1) : lines;
  if (data.length > MAX_LINES) throw new RequestError('tooManyRows', tooManyLines());
  const width = max(lines.map(({ cells }) => cells.length)) ?? 0;
  const columns = columnsByPosition(header ? [] : fields, first, width).map(
    (column) => header?.[column.index] ?? column,
  );
  const isRepeated = (column: TableColumn): boolean =>
    columns.find(({ field }) => field === column.field) !== column;
  const used = columns.filter((column) => column.field && isPastable(column.field) && !isRepeated(column));
  const ignored = columns
    .filter((column) => !used.includes(column) && !column.partOf && !isOrdinal(column))
    .filter(({ field, index }) => field?.origin.kind !== 'formula' && data.some(({ cells }) => cells[index]));
  return {
    hasHeader: header !== undefined,
    lines: data.map(createLineReader(context, used)),
    ignored: ignored.map(({ header: title, index }) => title || columnName(index)),
  };
}
