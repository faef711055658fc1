import { expect, test } from 'vitest';
import { UPLOAD_LIMITS } from '../../engine/schema/protocol.ts';
import { cellsOf } from '../../engine/testing/export-checks.ts';
import { LIST, useCity } from '../support/city.ts';
import { grid, lines, xlsx } from '../support/ledger.ts';

const city = useCity();

test('a workbook of as many rows as are allowed is imported, is unchanged the second time, and exports whole', async () => {
  const { rows } = UPLOAD_LIMITS;
  const workbook = xlsx({ Ledger: grid(lines('BIG', rows)) });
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
