/** The content of an export. The server and the browser share this code, so that their files agree. */
import { countBy } from 'lodash-es';
import { dayOf } from '../calendar.ts';
import { displayValue } from '../field-types/index.ts';
import type { Values } from '../json.ts';
import { type Message, msg } from '../messages.ts';
import type { ColumnView, PageView } from './views.ts';

export function exportedColumns({ columns }: Pick<PageView, 'columns'>): ColumnView[] {
  return columns.filter(({ display }) => display);
}

/** A sheet has a single header row, so a title that appears in several column groups is prefixed with its group. */
export function exportedTitles(columns: ColumnView[]): string[] {
  const counts = countBy(columns, 'title');
  return columns.map(({ title, group }) => (group && counts[title] !== 1 ? `${group} ${title}` : title));
}

/** The column that holds the summary row's caption. */
export function captionColumnOf({
  columns,
  report,
}: Pick<PageView, 'columns' | 'report'>): ColumnView | undefined {
  return columns.find(({ name, display }) => display && !report?.measures[name]);
}

export function exportedRow(row: Values, columns: ColumnView[]): (string | number)[] {
  return columns.map((column) => displayValue(row[column.name], column));
}

/** Replaces the characters that are not allowed in sheet names or file names. */
function sanitizeName(title: string): string {
  return title.replace(/[\\/:*?"'<>|[\]\p{Cc}]/gu, '_');
}

export function sheetNameOf(title: string, suffix = ''): string {
  const start = sanitizeName(title).slice(0, 31 - suffix.length);
  return start.replace(/\p{Surrogate}/u, '') + suffix;
}

export function workbookNameOf(title: string, now: Date): string {
  return `${sanitizeName(title)}-${dayOf(now)}.xlsx`;
}

/** A file system takes 255 bytes, and a character may need four. */
const MAX_NAME_CHARACTERS = 60;

/** A file name from a title that has users' text in it. Invisible characters could disguise its extension. */
export function fileNameOf(title: string, extension: string): string {
  const name = [...sanitizeName(title).replace(/^\.+|\p{Cf}/gu, '')].slice(0, MAX_NAME_CHARACTERS).join('');
  return `${name || '_'}.${extension}`;
}

export function tooManyToExport(count: number, limit: number): Message {
  return msg('共 {count} 条，超过单次导出上限 {limit} 条，请缩小查询范围', { count, limit });
}
