import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { exportedColumns, exportedRow, sheetNameOf, tooManyToExport } from '../../schema/export-sheet.ts';
import type { Row } from '../../schema/json.ts';
import type { Page } from '../../schema/model.ts';
import { type Change, log } from '../audit-log.ts';
import { personalPageView } from '../personal-views.ts';
import type { Context } from '../platform.ts';
import type { Query } from '../query/query.ts';
import { countRows, readInBatches } from '../query/read.ts';
import { Refusal } from '../refusal.ts';
import { type SheetRow, writeWorkbook } from './workbook.ts';

/**
 * Every row of the query as a workbook. It is finished on disk before its first byte is sent:
 * a failure is then an error and never a short file, and a slow download holds no connection to the database.
 */
export async function exportList(
  context: Context,
  page: Page,
  query: Query,
  limit: number,
  asked: { view?: string; filters: Change[] } = { filters: [] },
): Promise<Readable> {
  const view = await personalPageView(context, page, asked.view);
  const columns = exportedColumns(view);
  const checkCount = (count: number): void => {
    if (count > limit) throw new Refusal('tooManyRows', tooManyToExport(count, limit));
  };
  let count = 0;
  async function* cells(batches: AsyncIterable<Row[]>): AsyncIterable<SheetRow[]> {
    for await (const rows of batches) {
      checkCount((count += rows.length));
      yield rows.map((row) => exportedRow(row, columns));
    }
  }

  checkCount(await countRows(context, query));
  const file = join(tmpdir(), `qiping-${randomUUID()}.xlsx`);
  const remove = (): Promise<void> => rm(file, { force: true });
  try {
    await readInBatches(context, query, (batches) => {
      const workbook = writeWorkbook([{ name: sheetNameOf(view.title), columns, batches: cells(batches) }]);
      return pipeline(workbook, createWriteStream(file, { flags: 'wx', mode: 0o600 }));
    });
    const changes = [{ name: '条数', value: String(count) }, ...asked.filters];
    await log(context, [
      {
        action: `${page.id}/export`,
        category: 'export',
        place: page.title,
        deed: '导出',
        changes,
        entity: query.entity.name,
        after: { rows: count },
      },
    ]);
  } catch (error) {
    await remove();
    throw error;
  }
  return createReadStream(file).on('close', () => void remove());
}
