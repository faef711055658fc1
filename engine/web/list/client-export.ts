import { utils, writeXLSX } from 'xlsx';
import { exportedColumns, exportedRow, exportedTitles, sheetNameOf } from '../../schema/view/export-sheet.ts';
import type { PageView } from '../../schema/view/views.ts';
import type { Api } from '../api.ts';
import { fetchAllRows } from './fetch-all-rows.ts';

export async function buildWorkbook(api: Api, page: PageView, url: string): Promise<Blob> {
  const columns = exportedColumns(page);
  const rows = (await fetchAllRows(api, url)).map((row) => exportedRow(row, columns));
  const sheet = utils.aoa_to_sheet([exportedTitles(columns), ...rows]);
  sheet['!cols'] = columns.map(({ width }) => ({ wpx: width }));
  const book = utils.book_new();
  utils.book_append_sheet(book, sheet, sheetNameOf(page.title));
  return new Blob([writeXLSX(book, { type: 'array', compression: true, bookSST: true }) as ArrayBuffer]);
}
