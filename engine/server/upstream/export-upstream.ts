/** The back end's own export, cut down to the page's columns and masked, since its workbook may hold anything. */
import type { Readable } from 'node:stream';
import { find, map, maxBy, sumBy } from 'lodash-es';
import { mask } from '../../schema/access.ts';
import {
  exportedColumns,
  exportedTitles,
  sheetNameOf,
  tooManyToExport,
} from '../../schema/view/export-sheet.ts';
import { type Cell, cellText } from '../../schema/field-types/field-type.ts';
import { chooseLanguage } from '../../schema/languages.ts';
import type { Column, Field, List, Page } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { UPLOAD_LIMITS } from '../../schema/protocol.ts';
import { type ExportOptions, logExport } from '../export/export-list.ts';
import { writeWorkbook } from '../export/workbook.ts';
import type { RequestContext } from '../request-context.ts';
import { createHeaderReader } from '../import/headers.ts';
import { readSheets } from '../import/read-sheets.ts';
import { type Sheet, TITLE_ROWS } from '../import/sheet.ts';
import { personalPageView } from '../write/personal-views.ts';
import { RequestError } from '../errors.ts';
import { buildUpstreamQuery } from './upstream-query.ts';
import { upstreamError } from './reply.ts';
import { fetchUpstream } from './upstream.ts';

async function parseSheets({ catalog }: RequestContext, body: Buffer): Promise<Sheet[]> {
  const sheets = await readSheets(body, chooseLanguage(catalog.languages)).catch((error: unknown) => {
    if (error instanceof RequestError && error.code === 'unreadableFile') return [];
    throw error instanceof RequestError && error.code === 'tooLarge'
      ? upstreamError(msg('导出的表格太大'))
      : error;
  });
  const filled = sheets.filter(({ lines, isText }) => lines.length > 0 && !isText);
  if (filled.length === 0) throw upstreamError(msg('导出的不是可以读取的表格'));
  return filled;
}

/** The cells under the sheet's header, in the order of the fields. */
function cellsIn({ lines }: Sheet, fields: Field[], fieldAt: (header: Cell) => Field | undefined): Cell[][] {
  const candidates = lines
    .slice(0, TITLE_ROWS)
    .map(({ cells }, position) => ({ position, found: cells.map(fieldAt) }));
  const { position = 0, found = [] } =
    maxBy(candidates, (each) => sumBy(each.found, (field) => (field ? 1 : 0))) ?? {};
  const missing = fields.find((field) => field.origin.kind !== 'ordinal' && !found.includes(field));
  if (missing) throw upstreamError(msg('导出的表格中没有“{title}”一列', { title: missing.title }));
  return lines
    .slice(position + 1)
    .map(({ cells }) => fields.map((field) => cells[found.indexOf(field)] ?? ''));
}

function formatCell(cell: Cell, { origin, personal }: Field, position: number): Cell {
  if (origin.kind === 'ordinal') return position + 1;
  return personal && cell !== '' ? mask(cellText(cell), personal) : cell;
}

/** `list` has been narrowed to what the caller may see. */
export async function exportUpstream(
  context: RequestContext,
  page: Page,
  list: List,
  limit: number,
  options: ExportOptions,
): Promise<Readable> {
  const columns = exportedColumns(await personalPageView(context, page, options.view));
  const fields = columns.map(({ name }) => (find(list.columns, { name }) as Column).field);
  const query = { ...buildUpstreamQuery(context, list), isExport: true };
  const sheets = await parseSheets(
    context,
    await fetchUpstream(context, page, query, UPLOAD_LIMITS.megabytes),
  );
  // It knows the columns that are left out too, so that none of them is taken for one that is wanted.
  const read = createHeaderReader(context.catalog, list.entity, map(page.list.columns, 'field'));
  const fieldAt = (header: Cell): Field | undefined => {
    const { field, otherUnit } = read(cellText(header));
    return otherUnit ? undefined : field;
  };
  const rows = sheets
    .flatMap((sheet) => cellsIn(sheet, fields, fieldAt))
    .map((cells, position) => cells.map((cell, index) => formatCell(cell, fields[index] as Field, position)));
  if (rows.length > limit) throw new RequestError('tooManyRows', tooManyToExport(rows.length, limit));
  await logExport(context, page, list.entity, rows.length, options);
  const headers = exportedTitles(columns).map((title, index) => ({
    title,
    width: columns[index]?.width ?? 0,
  }));
  return writeWorkbook([{ name: sheetNameOf(context.t(page.title)), columns: headers, batches: [rows] }]);
}
