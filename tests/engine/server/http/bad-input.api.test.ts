import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { map } from 'lodash-es';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import XLSX from 'xlsx';
import { ZipFile } from 'yazl';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { LIST, PUBLIC_LIST, sample, useCity } from '../../../support/city.ts';
import { csv, grid, line, xlsx } from '../../../support/ledger.ts';
import { listPage } from '../../../support/schemas.ts';

const city = useCity({
  schemas: { 'pages/Test/Odd.json': listPage({ title: '../a"b\r\n=1:(气)', export: {} }) },
});

function zip(name, content) {
  const archive = new ZipFile();
  archive.addBuffer(content, name, { compressionLevel: 1 });
  archive.end();
  return buffer(archive.outputStream);
}

test.each([
  ['SortField=password', 'password'],
  ['SortField=selfCode', 'selfCode'],
  ['SortField=barcode&SortOrder=up', 'up'],
  ['Barcod=1', '是否应为 Barcode'],
  ['MakeDateStart=2024-13', '2024-13'],
  ['From=2024-02-30', '2024-02-30'],
  ['VolumeTop=big', 'VolumeTop'],
  ['Status=3', 'Status'],
  ['StationId=1 or 1=1', 'StationId'],
  ['Barcode=a%00b', '控制字符'],
  ['Barcode=a&Barcode=b', 'Barcode'],
  ['PageIndex=0', 'PageIndex'],
  ['CountPerPage=501', '500'],
  ['ExtraFields=statusReason', 'statusReason'],
  ['CylinderCategory=9', 'CylinderCategory=2'],
  [`StationIds=${'1,'.repeat(501)}`, '500'],
])('a list call with %s gets a 400 that names the cause', async (query, cause) => {
  expect(await city.call('city', `${LIST}?${query}`)).toMatchObject({
    status: 400,
    body: { code: 'badRequest', Message: expect.stringContaining(cause) },
  });
});

test.each([
  ['an unknown address', '/api/samr/Nothing', {}, 404],
  ['a malformed address', '/api/%E0%A4%A', {}, 400],
  ['a body that is not JSON', '/api/samr/Cylinder/CylinderAdd', { json: {}, body: '{' }, 400],
  ['a body that is a list', '/api/samr/Cylinder/CylinderAdd', { json: [] }, 400],
  [
    'a body past a megabyte',
    '/api/samr/Cylinder/CylinderAdd',
    { json: { barcode: 'x'.repeat(2 ** 20) } },
    413,
  ],
  ['an import with no file', '/api/import/cylinder', { json: {} }, 400],
  ['an import of an entity that has none', '/api/import/account', { json: {} }, 403],
])('%s gets a message', async (_, url, init, status) => {
  expect(await city.call('city', url, init)).toMatchObject({
    status,
    body: { code: expect.any(String), Message: expect.any(String) },
  });
});

test('errors come in English when asked', async () => {
  const { body } = await city.call('city', `${LIST}?VolumeTop=big`, { headers: { 'accept-language': 'en' } });
  expect(body.Message).toBe('Filter Volume (VolumeTop): "big" is not a number');
});

describe('a file that cannot be imported', () => {
  const snapshot = () =>
    city.sql('select (select count(*) from cylinder) as a, (select count(*) from vendor) as b');
  let before;
  beforeAll(async () => void (before = await snapshot()));
  afterAll(async () => expect(await snapshot()).toEqual(before));

  test.each([
    ['is empty', () => '', 400, '文件是空的'],
    ['is noise', () => randomBytes(5000), 400, '不是可以读取的表格'],
    ['is a picture', () => Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'), 400, '不是可以读取的表格'],
    ['is prose', () => 'Dear colleague\nPlease find the ledger attached', 400, '不是可以读取的表格'],
    ['is some other archive', () => zip('a.txt', Buffer.from('a')), 400, '不是可以读取的表格'],
    ['is cut short', () => sample('ledger.xlsx').subarray(0, 6000), 400, '不是可以读取的表格'],
    ['has an unclosed quote', () => `${csv([line('Q1')])}"oops`, 400, '第 2 行的引号'],
    [
      'has rows between two stray quotes',
      () => csv([line('Q1', { 备注: '@' }), line('Q2'), line('Q3', { 备注: '3/4@' })]).replaceAll('@', '"'),
      400,
      '第 2 行的引号',
    ],
    [
      'lacks columns',
      () => csv([line('Q1', { 制造年月: null, 制造单位: null })]),
      400,
      '缺少必需的列：制造单位、制造年月',
    ],
    ['has a column twice', () => csv([line('Q1', { 气瓶编号: 'Q2' })]), 400, '“气瓶条码”和“气瓶编号”'],
    ['is in another unit', () => csv([line('Q1', { '公称工作压力(bar)': 21 })]), 400, '单位是 bar'],
    ['is past 20 MB', () => Buffer.alloc(20 * 2 ** 20 + 1, 'a'), 413, '20 MB'],
    ['has 200,001 rows', () => csv([line('Q1')]) + '\nQ2,x'.repeat(200_000), 413, '200000 行'],
    [
      'is a workbook of too many rows',
      () => zip('xl/worksheets/sheet1.xml', Buffer.from('<row><c><v>1</v></c></row>'.repeat(210_000))),
      413,
      '200000 行',
    ],
    [
      'unpacks to far more',
      () => zip('xl/worksheets/sheet1.xml', Buffer.alloc(300 * 2 ** 20, ' ')),
      413,
      '解压后超过',
    ],
  ])('is refused when it %s', async (_, content, status, cause) => {
    expect(await city.upload('station', await content())).toMatchObject({
      status,
      body: { Message: expect.stringContaining(cause) },
    });
  });
});

describe('text stays text', () => {
  const remarks = [
    '=1+1',
    '100%',
    'a_b',
    'axb',
    "'; drop table cylinder; --",
    '\\',
    '<b>&amp;</b>',
    '_x0041_',
    '\u001b[0m',
    'two\nlines 🙂',
  ];
  beforeAll(async () => {
    const rows = remarks.map((remark, index) => line(`TEXT${index}`, { 备注: remark }));
    expect((await city.upload('station', csv(rows), {}, '../../a\'".csv')).body.accepted).toBe(
      remarks.length,
    );
  });

  test.each([
    ['%', ['100%']],
    ['a_b', ['a_b']],
    ["';", [remarks[4]]],
    ['\\', ['\\']],
  ])('in a search for %s', async (text, found) => {
    expect(map((await city.get('station', LIST, { CylinderRemark: text })).list, 'cylinderRemark')).toEqual(
      found,
    );
  });

  test('in an export, which holds no formula', async () => {
    const workbook = await city.get('station', LIST, {
      Barcode: 'TEXT',
      SortField: 'barcode',
      isExport: true,
    });
    expect(
      cellsOf(workbook)
        .slice(1)
        .map((row) => row.at(-1)),
    ).toEqual(remarks);
    expect(Object.values(Object.values(XLSX.read(workbook).Sheets)[0]).filter((cell) => cell.f)).toEqual([]);
  });

  test('in the workbook of refused rows', async () => {
    const { body } = await city.upload('station', xlsx({ A: grid([line('R1', { 制造年月: '=1+1' })]) }), {
      refusedRows: true,
    });
    expect(XLSX.read(body).Sheets['未导入的行'].F2).toMatchObject({ t: 's', v: '=1+1' });
  });

  test("in a file's name", async () => {
    const { headers, body } = await city.call('admin', '/api/data/Test/Odd?isExport=true');
    expect(decodeURIComponent(headers.get('content-disposition').split("UTF-8''")[1])).toMatch(
      /^\.\._a_b__=1_\(气\)-\d{4}-\d\d-\d\d\.xlsx$/,
    );
    expect(XLSX.read(body).SheetNames).toEqual(['.._a_b__=1_(气)']);
  });
});

test("the app is served under script-src 'self', and asks nothing of HTTPS", async () => {
  const { headers } = await city.call(null, '/Login');
  expect(headers.get('content-security-policy').split(';')).toContain("script-src 'self'");
  expect(headers.get('content-security-policy')).not.toContain('upgrade-insecure-requests');
  expect(headers.get('strict-transport-security')).toBeNull();
});

test('the public cannot filter by a field that it may not see', async () => {
  expect((await city.call(null, `${PUBLIC_LIST}?RecordMan=a`)).status).toBe(400);
});
