/** Lists and reports as workbooks. */
import { createReadStream, createWriteStream, type ReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { map, pick } from 'lodash-es';
import {
  captionColumnOf,
  exportedColumns,
  exportedRow,
  exportedTitles,
  sheetNameOf,
  tooManyToExport,
} from '../../schema/view/export-sheet.ts';
import { isSmallEnough } from '../../schema/field-types/number.ts';
import { spreadCells, spreadColumns } from '../../schema/view/pivot-table.ts';
import type { Values } from '../../schema/json.ts';
import type { Entity, Page } from '../../schema/model.ts';
import type { ColumnView, Progress } from '../../schema/view/views.ts';
import { type Change, writeAuditLog } from '../audit-log.ts';
import type { Fragment } from '../database/database.ts';
import { personalPageView } from '../write/personal-views.ts';
import type { Context } from '../runtime.ts';
import { type Query, selectSql } from '../query/query.ts';
import { type Batches, peekFirstRow, readInBatches } from '../query/batches.ts';
import { countRows, formatRows } from '../query/read.ts';
import { RequestError } from '../errors.ts';
import { reportResult } from '../report/read-report.ts';
import type { ReportQuery } from '../report/report-query.ts';
import { reportSql } from '../report/report-sql.ts';
import { type SheetRow, writeWorkbook } from './workbook.ts';

export interface ExportOptions {
  /** The name of the caller's saved view whose columns are exported. */
  view?: string;
  /** For the audit log. */
  filters: Change[];
  /** Called before the first row and after each batch. Throwing stops the export. */
  onProgress?: (progress: Progress) => void;
}

interface ExportSheet {
  columns: ColumnView[];
  total: number;
  /** Formats a batch of the statement's rows. */
  rowsIn(raw: Values[], offset: number): Values[];
  footer?: SheetRow;
}

interface ExportContent {
  entity: Entity;
  statement: Fragment;
  /** It gets the statement's first row, since only that tells a report's size and a pivot's columns. */
  describeSheet(first: Values): ExportSheet;
}

function checkCount(count: number, limit: number): void {
  if (count > limit) throw new RequestError('tooManyRows', tooManyToExport(count, limit));
}

/** A report's figure is written unrounded, with a number format that shows it as the screen does. */
function sheetRow(row: Values, columns: ColumnView[]): SheetRow {
  return exportedRow(row, columns).map((shown, index) => {
    const { name, figure, scale } = columns[index] as ColumnView;
    // A spreadsheet would drop the last digits of a longer number, so that stays text.
    if (!figure || shown === '' || !isSmallEnough(Number(row[name]), { scale })) return shown;
    const decimals = /\.(\d+)/.exec(String(shown))?.[1]?.length ?? 0;
    return { number: Number(row[name]), decimals, isPercent: figure === 'percent' };
  });
}

export async function logExport(
  context: Context,
  page: Page,
  entity: Entity,
  count: number,
  { filters }: ExportOptions,
): Promise<void> {
  const changes = [{ name: '条数', value: String(count) }, ...filters];
  await writeAuditLog(context, [
    {
      action: `${page.id}/export`,
      category: 'export',
      pageTitle: page.title,
      auditAction: '导出',
      changes,
      entity: entity.name,
      after: { rows: count },
    },
  ]);
}

/**
 * The workbook is written to disk before its first byte is sent. A failure is then an error rather than a truncated
 * file, and a slow download holds no database connection.
 */
async function exportContent(
  context: Context,
  page: Page,
  content: ExportContent,
  limit: number,
  options: ExportOptions,
): Promise<ReadStream> {
  let count = 0;
  async function* cells(sheet: ExportSheet, batches: Batches): AsyncIterable<SheetRow[]> {
    const { columns, total, footer } = sheet;
    for await (const { rows: raw, offset } of batches) {
      if (!raw[0]) continue;
      const rows = sheet.rowsIn(raw, offset);
      checkCount(Math.max((count += rows.length), total), limit);
      options.onProgress?.({ done: count, total: Math.max(count, total) });
      yield rows.map((row) => sheetRow(row, columns));
    }
    if (footer) yield [footer];
  }
  const file = join(tmpdir(), `qiping-${randomUUID()}.xlsx`);
  const remove = (): Promise<void> => rm(file, { force: true });
  try {
    await readInBatches(context, content.statement, async (unread) => {
      const [first = {}, batches] = await peekFirstRow(unread);
      const sheet = content.describeSheet(first);
      const headers = exportedTitles(sheet.columns).map((title, index) => ({
        title,
        width: sheet.columns[index]?.width ?? 0,
      }));
      const workbook = writeWorkbook([
        { name: sheetNameOf(context.t(page.title)), columns: headers, batches: cells(sheet, batches) },
      ]);
      return pipeline(workbook, createWriteStream(file, { flags: 'wx', mode: 0o600 }));
    });
    await logExport(context, page, content.entity, count, options);
  } catch (error) {
    await remove();
    throw error;
  }
  return createReadStream(file).on('close', () => void remove());
}

/** Exports every row of the query, with the page's columns unless `drillColumns` is given. */
export async function exportList(
  context: Context,
  page: Page,
  query: Query,
  limit: number,
  options: ExportOptions = { filters: [] },
  drillColumns?: ColumnView[],
): Promise<ReadStream> {
  const total = await countRows(context, query);
  checkCount(total, limit);
  options.onProgress?.({ done: 0, total });
  const sheet: ExportSheet = {
    columns: exportedColumns(
      drillColumns ? { columns: drillColumns } : await personalPageView(context, page, options.view),
    ),
    total,
    rowsIn: (raw, offset) => formatRows(raw, query, offset, context),
  };
  const content = { entity: query.entity, statement: selectSql(query, context), describeSheet: () => sheet };
  return exportContent(context, page, content, limit, options);
}

/** Every row of the report, and its summary below them. */
export async function exportReport(
  context: Context,
  page: Page,
  fullQuery: ReportQuery,
  limit: number,
  options: ExportOptions,
): Promise<ReadStream> {
  const shown = await personalPageView(context, page, options.view);
  const view = { ...shown, columns: exportedColumns(shown).filter(({ name }) => name in fullQuery.select) };
  const query = { ...fullQuery, select: pick(fullQuery.select, map(view.columns, 'name')) };
  const caption = captionColumnOf(view);
  const content: ExportContent = {
    entity: page.list.entity,
    statement: reportSql(query, context),
    describeSheet(first) {
      const result = reportResult(first, query, context);
      const { columns } = spreadColumns(view, result.pivot);
      return {
        columns,
        total: result.totalCount,
        rowsIn: (raw, offset) => result.rowsIn(raw, offset).map(spreadCells),
        footer: sheetRow(spreadCells(result.summary), columns).map((cell, index) =>
          columns[index] === caption ? context.t('合计') : cell,
        ),
      };
    },
  };
  return exportContent(context, page, content, limit, options);
}
