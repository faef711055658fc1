/**
 * Decides which field each column holds: by the user's mapping, by the page that exported the file, or by its header.
 */
import { groupBy, times, uniqBy } from 'lodash-es';
import { normalizeName } from '../../schema/field-types/field-type.ts';
import type { Entity, Field } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import type { Context } from '../runtime.ts';
import { RequestError } from '../errors.ts';
import { type ExportTitles, exportTitles, findSourcePage } from './export-titles.ts';
import { createHeaderReader, MAX_HEADER_LENGTH, type HeaderMatch, type ReadHeader } from './headers.ts';

export interface TableColumn extends Omit<HeaderMatch, 'otherUnit'> {
  index: number;
  /** A column that has data and no header is named by its letter. */
  header: string;
  /** Set if this column holds a year: the indexes of the columns that hold the month and perhaps the day. */
  restOfDate?: number[];
  /** The column that supplies the date for cells of this column that hold only a time. */
  day?: TableColumn;
  /** Set if this column is read together with another column, which holds this field. */
  partOf?: Field;
  /** In a page's export: the field that it shows, which is not imported. */
  exported?: Field;
  /** It stands under a group that is not understood, and would be this field without it. */
  ungrouped?: { group: string; field: Field };
}

/** The user's choice for each column, by its index from 0: a field, or undefined to skip the column. */
export type Mapping = Map<number, Field | undefined>;

export interface HeaderNames {
  fields: Field[];
  read: ReadHeader;
  pages: ExportTitles[];
}

export function headerNames(context: Context, entity: Entity, fields: Field[]): HeaderNames {
  const pages = exportTitles(context, entity, fields);
  const byTitle = groupBy(
    pages.flatMap((page) => [...page]),
    ([title]) => title,
  );
  // A title that means different fields on different pages is used only once the file's source page is known.
  const titles = Object.values(byTitle)
    .map((uses) => uniqBy(uses, ([, field]) => field.name))
    .flatMap((uses) => (uses.length === 1 ? uses : []))
    .filter(([, field]) => fields.includes(field));
  return { fields, pages, read: createHeaderReader(context.catalog, entity, fields, titles) };
}

/** Whether the column only numbers the rows. Templates often have it filled in beyond their last entry. */
export function isOrdinal({ field, header }: TableColumn): boolean {
  return !field && /^(序\s*号|no\.?|#)$/i.test(header);
}

function toTableColumn(
  header: string,
  index: number,
  headerMatch: HeaderMatch,
  mapping: Mapping,
): TableColumn {
  const { otherUnit: unit, ...match } = headerMatch;
  if (mapping.has(index) && mapping.get(index) !== match.field)
    return { index, header, field: mapping.get(index) };
  // A number in another unit would be read as a wrong number.
  if (unit && match.field?.unit) {
    const values = { header, unit, wanted: match.field.unit };
    throw new RequestError(
      'badRequest',
      msg('“{header}”列的单位是 {unit}，请换算成 {wanted} 后再导入', values),
    );
  }
  return { index, header, ...match, isInexact: match.isInexact && !mapping.has(index) };
}

function ungrouped(header: string, read: ReadHeader): TableColumn['ungrouped'] {
  const cuts = [...header.slice(0, MAX_HEADER_LENGTH).matchAll(/[(（]/g)].map(({ index }) => index);
  return cuts.flatMap((cut) => {
    const { field } = read(header.slice(cut));
    return field ? { group: header.slice(0, cut), field } : [];
  })[0];
}

function makePart(column: TableColumn, whole: TableColumn): number {
  Object.assign(column, { partOf: whole.field, field: undefined });
  return column.index;
}

/** Forms often have a date's year, month and day in columns of their own. */
function joinDateParts(columns: TableColumn[]): void {
  for (const year of columns.filter(({ datePart }) => datePart === 'year')) {
    const [month, day] = ['month', 'day'].map((part) =>
      columns.find(({ field, datePart }) => field === year.field && datePart === part),
    );
    if (month) year.restOfDate = (day ? [month, day] : [month]).map((column) => makePart(column, year));
  }
}

/** A date column with one of these words is not the day on which the row's event took place. */
const OTHER_DATE = /上次|下次|制造|生产|出厂|检验|到期|有效|报废/;

/** Ledgers often have the date in one column and the times in others. */
function joinDaysAndTimes(columns: TableColumn[], mapping: Mapping): void {
  const instants = columns.filter(({ field }) => field?.type === 'instant');
  const sharesField = (column: TableColumn): boolean =>
    instants.some((other) => other !== column && other.field === column.field);
  const days = columns.filter(
    (column) =>
      (column.restOfDate || /(日期|date)\)?$/.test(normalizeName(column.header))) &&
      (column.field
        ? sharesField(column)
        : !mapping.has(column.index) && !column.exported && !OTHER_DATE.test(column.header)),
  );
  const timeColumns = instants.filter((column) => !days.includes(column));
  const pairs = timeColumns.map((time) => ({
    time,
    day: days.find(({ field }) => field === time.field) ?? (days.length === 1 ? days[0] : undefined),
  }));
  for (const { time, day } of pairs) {
    time.day = day;
    if (day) makePart(day, time);
  }
}

function preferOwnNames(columns: TableColumn[]): void {
  for (const column of columns) {
    if (column.isInexact && columns.some(({ field, isInexact }) => field === column.field && !isInexact))
      column.field = undefined;
  }
}

/**
 * A hand-made file may use a page's titles too. With this many titles of columns that cannot be entered, it is taken
 * for an export.
 */
const MIN_EXPORT_ONLY_HEADERS = 3;

export function identifyColumns(
  titles: string[],
  width: number,
  { fields, read, pages }: HeaderNames,
  mapping: Mapping,
): TableColumn[] {
  const page = findSourcePage(pages, titles, titles.filter((title) => read(title).field).length);
  const isExport =
    titles.filter((title) => page?.has(normalizeName(title)) && !read(title).field).length >=
    MIN_EXPORT_ONLY_HEADERS;
  const columns = times(width, (index): TableColumn => {
    const header = titles[index] ?? '';
    const [shown, headerMatch] = [page?.get(normalizeName(header)), read(header)];
    if (shown && fields.includes(shown)) return toTableColumn(header, index, { field: shown }, mapping);
    if (shown && (isExport || !headerMatch.field) && !mapping.has(index))
      return { index, header, exported: shown };
    if (!headerMatch.field && !mapping.has(index))
      return { index, header, ungrouped: ungrouped(header, read) };
    return toTableColumn(header, index, headerMatch, mapping);
  });
  joinDateParts(columns);
  joinDaysAndTimes(columns, mapping);
  preferOwnNames(columns);
  return columns;
}
