import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { UPLOAD_LIMITS } from '../../../../engine/schema/protocol.ts';
import { writeWorkbook } from '../../../../engine/server/export/workbook.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { LIST, useCity } from '../../../support/city.ts';
import { grid, lines } from '../../../support/ledger.ts';

const city = useCity();

test('a workbook of as many rows as are allowed is imported, is unchanged the second time, and exports whole', async () => {
  const { rows } = UPLOAD_LIMITS;
  // SheetJS compresses too little to fit this many rows into an upload.
  const [header, ...body] = grid(lines('BIG', rows));
  const columns = header.map((title) => ({ title, width: 100 }));
  const workbook = await buffer(writeWorkbook([{ name: 'Ledger', columns, batches: [body] }]));
  expect((await city.upload('station', workbook)).body).toEqual({
    accepted: rows,
    unchanged: 0,
    rejected: [],
  });
  expect((await city.upload('station', workbook)).body).toEqual({
    accepted: 0,
    unchanged: rows,
    rejected: [],
  });
  const cells = cellsOf(await city.get('district', LIST, { Barcode: 'BIG', isExport: true }));
  expect([cells.length, new Set(cells.map((row) => row[1])).size]).toEqual([rows + 1, rows + 1]);
});
