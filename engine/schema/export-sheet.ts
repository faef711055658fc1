/** What an export holds, whether the server writes it or the browser. */
import { dayOf } from './calendar.ts';
import { showValue } from './field-types/index.ts';
import type { Values } from './json.ts';
import { type Phrase, phrase } from './phrase.ts';
import type { ColumnView, PageView } from './view/views.ts';

export function exportedColumns({ columns }: Pick<PageView, 'columns'>): ColumnView[] {
  return columns.filter(({ display }) => display);
}

export function exportedRow(row: Values, columns: ColumnView[]): (string | number)[] {
  return columns.map((column) => showValue(row[column.name], column));
}

/** The title without what spreadsheets forbid in a sheet's name, or file systems in a file's. */
function plain(title: string): string {
  return title.replace(/[\\/:*?"'<>|[\]\p{Cc}]/gu, '_');
}

export function sheetNameOf(title: string): string {
  return plain(title)
    .slice(0, 31)
    .replace(/\p{Surrogate}/u, '');
}

export function workbookNameOf(title: string, now: Date): string {
  return `${plain(title)}-${dayOf(now)}.xlsx`;
}

export function tooManyToExport(count: number, limit: number): Phrase {
  return phrase('共 {count} 条，超过单次导出上限 {limit} 条，请缩小查询范围', { count, limit });
}
