import { buffer } from 'node:stream/consumers';
import { chunk, map, times } from 'lodash-es';
import { expect, test } from 'vitest';
import XLSX from 'xlsx';
import { writeWorkbook } from '../../../../engine/server/export/workbook.ts';

const columns = map(['序号', '名称'], (title) => ({ title, width: 100 }));
const HEADER = map(columns, 'title');
const rowsOf = (count) => times(count, (index) => [index + 1, `第${index + 1}行`]);

async function written(sheets, sheetRows = undefined) {
  const { Sheets, SheetNames } = XLSX.read(await buffer(writeWorkbook(sheets, sheetRows)));
  return SheetNames.map((name) => [name, XLSX.utils.sheet_to_json(Sheets[name], { header: 1 })]);
}

test.each([
  [0, 1],
  [3, 2],
  [4, 3],
  [6, 6],
  [7, 2],
  [10, 10],
])('%i rows in batches of %i fill sheets of four rows, each under its header', async (count, size) => {
  const rows = rowsOf(count);
  const parts = count ? chunk(rows, 3) : [[]];
  expect(await written([{ name: '档案', columns, batches: [...chunk(rows, size), []] }], 4)).toEqual(
    parts.map((part, index) => [index ? `档案 (${index + 1})` : '档案', [HEADER, ...part]]),
  );
});

test('a further sheet’s name stays within 31 characters, and the next sheet comes after it', async () => {
  const sheets = [
    { name: 'x'.repeat(31), columns, batches: [rowsOf(2)] },
    { name: '说明', columns, batches: [] },
  ];
  expect(map(await written(sheets, 2), 0)).toEqual(['x'.repeat(31), `${'x'.repeat(27)} (2)`, '说明']);
});

test('any text comes back as it was', async () => {
  const rows = chunk([' a ', '<&>"', '_x0041_', 'a\nb', '\u001b', '=1+1', '😀', '京A·1'], 2);
  expect(await written([{ name: 'a', columns, batches: [rows] }])).toEqual([['a', [HEADER, ...rows]]]);
});

test('a failure among the rows fails the workbook, and a reader that leaves stops the rows', async () => {
  let isClosed = false;
  async function* batches(count) {
    try {
      for (let index = 0; index < count; index++) yield await Promise.resolve(rowsOf(1000));
      throw new Error('broken');
    } finally {
      isClosed = true;
    }
  }
  await expect(buffer(writeWorkbook([{ name: 'a', columns, batches: batches(3) }], 1500))).rejects.toThrow(
    'broken',
  );
  isClosed = false;
  const workbook = writeWorkbook([{ name: 'a', columns, batches: batches(Infinity) }]);
  workbook.once('data', () => workbook.destroy());
  await expect.poll(() => isClosed).toBe(true);
});
