import { expect, onTestFinished, test } from 'vitest';
import {
  button,
  choose,
  column,
  dialog,
  downloaded,
  exported,
  GAS,
  input,
  rows,
  sees,
  useBrowser,
} from '../../support/browser.ts';
import { sample, useCity } from '../../support/city.ts';
import { startShift } from '../../support/jobs.ts';
import { csv, lines } from '../../support/ledger.ts';

const city = useCity();
const { open, signIn } = useBrowser(city);
const barcodes = JSON.parse(sample('ledger.expected.json')).map(({ barcode }) => barcode);

async function startImport(page, buffer, name = 'ledger.csv') {
  await button(page, '导入').click();
  await page
    .locator('input[type=file]')
    .setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(buffer) });
}

async function searchArchive(login) {
  const page = await open(null, GAS);
  await signIn(page, login);
  await input(page, '气瓶条码').fill('9901050000');
  await page.keyboard.press('Enter');
  return page;
}

test('a station imports its ledger, its regulator finds and exports it, another station cannot, and the public looks one up', async () => {
  const station = await searchArchive('station');
  await startImport(station, sample('ledger.xlsx'), 'ledger.xlsx');
  await sees(station, '可导入 12 行，0 行已存在，0 行有问题');
  await sees(dialog(station), '2024-03');
  await button(station, '确认导入').click();
  await sees(station, '已导入 12 行');
  await button(station, '完成').click();
  await expect.poll(() => rows(station).count()).toBe(12);

  const district = await searchArchive('district');
  await expect.poll(() => column(district, '气瓶条码')).toEqual(barcodes.toReversed());
  const { name, cells } = await exported(district);
  expect(name).toMatch(/^气瓶档案-.*\.xlsx$/);
  expect(cells.map((row) => row[1])).toEqual(['气瓶条码', ...barcodes.toReversed()]);

  await sees(await searchArchive('station2'), '没有符合条件的记录');

  const visitor = await open(null, '/');
  await visitor.getByRole('link', { name: '气瓶档案公众查询' }).click();
  await input(visitor, '气瓶条码').fill(barcodes[4]);
  await button(visitor, '查询').click();
  await expect.poll(() => column(visitor, '出厂编号')).toEqual(['0004123']);
  expect(await rows(visitor).getAttribute('class')).toContain('tint-red');
});

test('the preview names the refused rows, which come back as a workbook; the template can be downloaded', async () => {
  const page = await open('station', GAS);
  await startImport(page, sample('ledger-faults.csv'));
  await sees(page, '可导入 2 行，0 行已存在，6 行有问题');
  await sees(page, '“三十五”不是数字');
  await button(page, '确认导入').click();
  await sees(page, '已导入 2 行');
  expect((await downloaded(page, () => button(page, '下载有问题的行').click())).cells).toHaveLength(7);
  expect((await downloaded(page, () => button(page, '下载模板').click())).cells[0]).toContain('气瓶条码*');
});

test('a regulator names the station, maps a column that was not recognised, and has barcodes issued', async () => {
  const page = await open('district', `${GAS}?SerialNumber=MAP`);
  await startImport(page, csv(lines('MAP', 2, { 气瓶条码: null })).replace('制造年月', '哪年造的'));
  await choose(page, dialog(page), '产权单位', '液化气');
  await sees(page, '表格中缺少必需的列：气瓶条码、制造年月');
  await input(dialog(page), '哪年造的').fill('制造年');
  await page.keyboard.press('Enter');
  await page.getByLabel('为没有气瓶条码的行自动生成').check();
  await sees(page, '可导入 2 行');
  await button(page, '确认导入').click();
  await button(page, '完成').click();
  await expect.poll(() => column(page, '气瓶条码')).toEqual(['110105800000000002', '110105800000000001']);
  expect(await column(page, '制造年月')).toEqual(['2024-03', '2024-03']);
});

test('the preview tells of hidden rows and of a continuation sheet, and lets the user choose', async () => {
  const page = await open('station', GAS);
  await startImport(page, sample('ledgers/hidden-row.xlsx'), 'ledger.xlsx');
  await sees(page, '有 1 行被隐藏或筛选掉了（第 3 行），也算在内');
  await sees(page, '可导入 3 行');
  await page.getByLabel('略过被隐藏或筛选掉的行').click();
  await sees(page, '可导入 2 行');
  await button(page, '取消').click();
  await button(page, '放弃').click();

  await startImport(page, sample('ledgers/continuation-sheet.xlsx'), 'ledger.xlsx');
  await sees(page, '工作表“续表”上还有 2 行');
  await button(page, '确认导入').click();
  await sees(page, '已导入 3 行');
  await page.getByLabel('续表').click();
  await sees(page, '可导入 2 行');
  await button(page, '确认导入').click();
  await sees(page, '已导入 2 行');
});

test('a long import shows how far it has come', async () => {
  onTestFinished(startShift(city));
  const page = await open('station', GAS);
  await startImport(page, csv(lines('LONG', 30_000)));
  await sees(page, '正在读取文件');
  await sees(page, '可导入 30000 行');
  await button(page, '确认导入').click();
  await sees(page, /正在(检查|保存) \d+ \/ 30000 行/);
  await sees(page, '已导入 30000 行');
});
