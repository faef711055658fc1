import iconv from 'iconv-lite';
import { map } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { LIST, PUBLIC_LIST, sample, useCity } from '../../../support/city.ts';
import { csv, grid, line, lines, xlsx } from '../../../support/ledger.ts';

const city = useCity({
  schemas: {
    'roles/station.json': {
      pages: { '*/CylinderList': null, 'Register/CylinderApply': null, 'GasCylinder/CylinderList': true },
    },
  },
});
const expected = JSON.parse(sample('ledger.expected.json'));
const dryRun = async (content, params) =>
  (await city.upload('station', content, { dryRun: true, ...params })).body;
const count = async (table) => (await city.sql(`select count(*) from ${table}`))[0].count;

describe('the sample ledger', () => {
  test.each(['ledger.csv', 'ledger-gbk.csv', 'ledger.xlsx', 'ledger.xls'])(
    'reads the same from %s, and a dry run stores nothing',
    async (name) => {
      const before = [await count('cylinder'), await count('vendor')];
      const { accepted, unchanged, rejected, rows, ignored } = await dryRun(sample(name));
      expect({ accepted, unchanged, rejected, rows, ignored }).toEqual({
        accepted: 12,
        unchanged: 0,
        rejected: [],
        rows: expected,
      });
      expect([await count('cylinder'), await count('vendor')]).toEqual(before);
    },
  );

  test('is stored once, and is unchanged from then on in any of its forms', async () => {
    expect((await city.upload('station', sample('ledger.xlsx'))).body).toEqual({
      accepted: 12,
      unchanged: 0,
      rejected: [],
    });
    expect((await city.upload('station', sample('ledger-gbk.csv'))).body).toEqual({
      accepted: 0,
      unchanged: 12,
      rejected: [],
    });
    expect((await dryRun(sample('ledger.xls'))).rows).toEqual(expected);
    expect(
      (await city.get('district', LIST, { Barcode: '9901050000', SortField: 'barcode' })).list,
    ).toMatchObject(expected);
    expect((await city.get('station2', LIST, { Barcode: '9901050000' })).totalCount).toBe(0);
    expect((await city.get(null, PUBLIC_LIST, { Barcode: expected[4].barcode })).list).toMatchObject([
      { serialNumber: '0004123', condition: 'overdueUnscrapped' },
    ]);
  });

  test('has added its manufacturers for review, set the fill limits, and been logged', async () => {
    expect(await count('vendor where needs_review')).toBe(3);
    expect(
      await city.sql(
        `select distinct spec, fill_limit from cylinder where barcode like '990105%' order by 2`,
      ),
    ).toEqual([
      { spec: 'YSP12', fill_limit: 5 },
      { spec: 'YSP35.5', fill_limit: 14.9 },
      { spec: 'YSP118', fill_limit: 49.5 },
    ]);
    expect(await city.sql(`select login, after from qiping.audit_log where action = 'import'`)).toMatchObject(
      [{ login: 'station', after: { rows: 12 } }],
    );
  });

  test('cannot be claimed by another station, which learns nothing of it', async () => {
    const { accepted, unchanged, rejected } = (await city.upload('station2', sample('ledger.csv'))).body;
    expect([accepted, unchanged, new Set(map(rejected, 'Message'))]).toEqual([
      0,
      0,
      new Set(['气瓶条码：其他单位已登记气瓶条码相同的记录']),
    ]);
  });

  test('refuses a row that differs from the stored one, naming the field', async () => {
    const { unchanged, rejected } = await dryRun(
      sample('ledger.csv').toString().replace('118,47,,2029-01', '118,46,,2029-01'),
    );
    expect(unchanged).toBe(11);
    expect(rejected).toEqual([
      {
        row: 8,
        column: '空瓶重量(kg)',
        field: 'selfWeight',
        Message: '空瓶重量：已有气瓶条码相同的记录，但它的这一项是“47”',
      },
    ]);
  });
});

describe('the faulty sample', () => {
  test('has two rows taken and six named with row, column and cause', async () => {
    const { accepted, rejected } = (await city.upload('station', sample('ledger-faults.csv'))).body;
    expect(accepted).toBe(2);
    expect(rejected).toMatchObject([
      { row: 3, column: '气瓶条码', Message: expect.stringContaining('丢失') },
      { row: 4, column: '制造年月', Message: expect.stringContaining('2023-13') },
      { row: 5, column: '容积(L)', Message: expect.stringContaining('三十五') },
      { row: 6, column: '气瓶条码', Message: expect.stringContaining('第 2 行') },
      { row: 7, column: '充装介质', Message: expect.stringContaining('未知气体') },
      { row: 8, column: '下次检验日期', Message: expect.stringContaining('早于制造年月') },
    ]);
    expect(
      map((await city.get('station', LIST, { SelfCode: 'CY-01', SortField: 'barcode' })).list, 'selfCode'),
    ).toEqual(['CY-0101', 'CY-0108']);
  });

  test('gives its refused rows back as a workbook that can be corrected and imported', async () => {
    const cells = cellsOf(
      (await city.upload('station', sample('ledger-faults.csv'), { refusedRows: true })).body,
    );
    expect(cells.map((row) => row.at(-2))).toEqual(['原行号', 3, 4, 5, 6, 7, 8]);
    expect(cells[2].at(-1)).toContain('2023-13');
    cells[2][5] = '2024-03';
    expect(await dryRun(xlsx({ Fixed: cells }))).toMatchObject({ accepted: 1, rejected: { length: 5 } });
  });
});

describe('a file as people save it', () => {
  const clean = [line('A1', { 备注: 'a, b; "c"' }), line('A2')];
  const [header, ...body] = grid(clean);
  const units = header.map((title) => /\((.*)\)/.exec(title)?.[1] ?? '');

  test.each([
    ['semicolons and decimal commas', csv(clean, ';').replace(/;(\d+)\.5/g, ';$1,5')],
    ['tabs in UTF-16, as Excel saves Unicode text', Buffer.from(`\ufeff${csv(clean, '\t')}`, 'utf16le')],
    ['a byte-order mark, CR line ends and blank rows', `\ufeff${csv(clean).replaceAll('\n', '\r,,,\r \r')}`],
    ['a title and a signature', `台账\n\n${csv(clean)}\n合计,2只\n填表人：张三`],
    [
      'columns in another order, spelled loosely',
      xlsx({
        A: [
          header.map((title) => ` *${title.replace('(', '（').replace(')', '）').toUpperCase()}\n`),
          ...body,
        ].map((row) => row.toReversed()),
      }),
    ],
    ['a row of units', xlsx({ A: [header.map((title) => title.replace(/\(.*/, '')), units, ...body] })],
    [
      'totals under the last columns',
      xlsx({ A: [...grid(clean), ['', '', '', '', '', '', '合计', 71, 33]] }),
    ],
    [
      'an HTML table under the name .xls',
      `<html><body><table>${grid(clean)
        .map((row) => `<tr>${row.map((cell) => `<td>${cell}</td>`).join('')}</tr>`)
        .join('')}</table></body></html>`,
    ],
    [
      'codes protected from the spreadsheet',
      csv(clean).replace('A1', "'A1").replace('A2', '="A2"').replace(',A2', ',A2\u200b'),
    ],
    ['a sheet of notes first', xlsx({ Notes: [['请如实填写']], Data: grid(clean) })],
    [
      'numbered rows left empty, and a repeated header',
      xlsx({ A: [['序号', ...header], [1, ...body[0]], ['序号', ...header], [2, ...body[1]], [3]] }),
    ],
    [
      'other names for type, medium and spec',
      csv(clean)
        .replaceAll('液化石油气钢瓶', 'lpg钢瓶')
        .replaceAll(',液化石油气,', ',LPG,')
        .replaceAll('YSP', 'ysp-'),
    ],
    [
      'the 1904 date system',
      xlsx(
        { A: grid(clean.map((row) => ({ ...row, 制造年月: { t: 'n', v: 43_890, z: 'yyyy-mm' } }))) },
        { date1904: true },
      ),
    ],
  ])('reads the same with %s', async (_, content) => {
    const { rows, rejected } = await dryRun(content);
    expect({ rows, rejected }).toEqual({ rows: (await dryRun(csv(clean))).rows, rejected: [] });
    expect(rows).toHaveLength(2);
  });

  test('takes a row whose first cell only looks like a footer', async () => {
    expect((await dryRun(csv([{ 备注: '', ...line('SUM1', { 备注: '注：换过阀' }) }]))).accepted).toBe(1);
  });

  test.each([
    ['00000', '00071'],
    ['"BJ"000000', 'BJ000071'],
    ['00000_ ', '00071'],
    ['00000;@', '00071'],
    ['0.00', '71'],
  ])('reads a code in the number format %s as %s', async (z, serialNumber) => {
    expect(
      (await dryRun(xlsx({ A: grid([line('Z1', { 产品编号: { t: 'n', v: 71, z } })]) }))).rows,
    ).toMatchObject([{ serialNumber }]);
  });

  test('reads GBK that looks like another encoding', async () => {
    const rows = Array.from(
      { length: 50 },
      (_, index) => `9901${index},液化石油气钢瓶,00${index},液化石油气,佛山良琦燃气具有限公司,2021-03`,
    );
    const content = iconv.encode(
      ['气瓶条码,设备品种,产品编号,充装介质,制造单位,制造年月', ...rows].join('\n'),
      'gbk',
    );
    expect((await dryRun(content)).accepted).toBe(50);
  });

  test('gives a merged cell to every row that it covers', async () => {
    const sheet = Object.assign(grid([line('M1', { 状态: '报废' }), line('M2'), line('M3')]), {
      merges: ['K2:K3'],
    });
    expect(map((await dryRun(xlsx({ A: sheet }))).rows, 'cylinderStatus')).toEqual([2, 2, 0]);
  });

  test.each([
    [
      ['定期检验', ''],
      ['上次检验日期', '下次检验日期'],
    ],
    [
      ['检验日期', ''],
      ['上次', '下次'],
    ],
    [['检验日期(上次)', '检验日期（下次）'], []],
  ])('tells the two inspections apart under %j over %j', async (upper, lower) => {
    const cells = [
      [...header, ...upper],
      [...header.map(() => ''), ...lower],
      [...body[0], '2025-02', '2028-01'],
    ];
    expect((await dryRun(xlsx({ A: cells }))).rows).toMatchObject([
      { lastInspectionDate: '2025-02', nextInspectionDate: '2028-01' },
    ]);
  });

  test('lists a column whose qualifier it does not know, and one with data and no header', async () => {
    const cells = [
      [...header, '检验日期(计划)'],
      [...body[0], '2025-02', 'stray'],
    ];
    expect((await dryRun(xlsx({ A: cells }))).ignored).toEqual(['检验日期(计划)', '[L]']);
  });

  test('keeps a refused row refused when its workbook comes back uncorrected', async () => {
    const files = [
      xlsx({
        A: grid([
          line('K1', { 气瓶条码: { t: 'n', v: 44_256, z: 'yyyy-mm-dd' } }),
          line('K2', { 产品编号: { t: 'e', v: 0x2a } }),
        ]),
      }),
      `${csv([line('K3')])}one, two`,
    ];
    for (const file of files) {
      const { body: returned } = await city.upload('station', file, { refusedRows: true });
      expect(await dryRun(returned)).toMatchObject({
        accepted: 0,
        rejected: { length: (await dryRun(file)).rejected.length },
      });
    }
  });

  test('refuses the barcode of a deleted cylinder', async () => {
    await city.upload('station', csv([line('GONE')]));
    await city.sql(`update cylinder set cylinder_status = 8 where barcode = 'GONE'`);
    expect(await dryRun(csv([line('GONE')]))).toMatchObject({
      unchanged: 0,
      rejected: [{ Message: expect.stringContaining('已删除') }],
    });
  });

  test.each([
    ['a number that may be January or October', { 制造年月: 2021.1 }, '制造年月', '可能是 1 月'],
    ['a barcode stored as a number', { 气瓶条码: 120_105_000_000_000_000 }, '气瓶条码', '丢失'],
    ['a formula error', { '容积(L)': { t: 'e', v: 0x2a } }, '容积(L)', '#N/A'],
    ['a formula error saved as text', { 制造单位: '#N/A' }, '制造单位', '公式错误'],
    ['a ditto', { 制造单位: '同上' }, '制造单位', '不要写'],
    ['the status deleted', { 状态: '已删除' }, '状态', '不能登记'],
    ['an empty required cell', { 产品编号: '' }, '产品编号', '不能为空'],
    ['a negative tare', { '空瓶重量(kg)': -1 }, '空瓶重量(kg)', '不能小于'],
    ['an unknown type', { 设备品种: '水桶' }, '设备品种', '水桶'],
    ['a medium that its type cannot hold', { 充装介质: '氧气' }, '充装介质', '只能充装：液化石油气'],
    ['a next inspection past the interval', { 下次检验日期: '2028-04' }, '下次检验日期', '2028-03'],
    ['the identity of a stored cylinder', { 产品编号: '0004071' }, '气瓶条码', '990105000000000001'],
    [
      "a kind that none of the caller's pages holds",
      { 设备品种: '钢质无缝气瓶', 充装介质: '氧气', 气瓶型号: '' },
      '',
      '不属于您可以导入的范围',
    ],
  ])('refuses the row with %s', async (_, cells, column, cause) => {
    const { rejected } = await dryRun(xlsx({ A: grid([line('B1', cells)]) }));
    expect(rejected).toMatchObject([{ row: 2, column, Message: expect.stringContaining(cause) }]);
  });

  test('refuses a row that an unquoted separator has shifted', async () => {
    expect((await dryRun(`${csv([line('C1')])}one, two`)).rejected).toMatchObject([
      { row: 2, Message: expect.stringContaining('多出几列') },
    ]);
  });

  test('keeps a scrapped cylinder scrapped, and warns of a spec that its volume contradicts', async () => {
    const reply = await dryRun(csv([line('D1', { 使用状态: '已报废', 气瓶型号: 'YSP118' })]));
    expect(reply).toMatchObject({
      rows: [{ cylinderStatus: 2 }],
      warnings: [{ row: 2, column: '气瓶型号' }],
    });
  });

  test('adds no manufacturer for a row that is refused', async () => {
    await city.upload(
      'station',
      csv([line('E1'), line('E2', { 制造单位: '不应出现', 制造年月: '2999-01' })]),
    );
    expect(await count(`vendor where vendor_name = '不应出现'`)).toBe(0);
  });
});

describe('the preview', () => {
  test('names a column that it does not know, and reads it once it is mapped', async () => {
    const content = csv([line('F1', { 站内号: 'N-7' })]);
    expect((await dryRun(content)).ignored).toEqual(['站内号']);
    expect((await dryRun(content, { map: '10:selfCode,9:' })).rows[0]).toEqual(
      expect.objectContaining({ selfCode: 'N-7' }),
    );
  });

  test('asks which sheet to take when several hold a ledger', async () => {
    const content = xlsx({
      一月: grid([line('G1', { 自编号: 1, 壁厚: 2, 厂家条码: 3, 状态: '在用' })]),
      二月: grid([line('G2')]).map((row) => row.slice(0, 6)),
    });
    expect((await dryRun(content)).sheets).toEqual(['一月', '二月']);
    expect((await dryRun(content, { sheet: '二月' })).rows).toMatchObject([{ barcode: 'G2' }]);
  });

  test('issues unused barcodes for a ledger that has none, and only once', async () => {
    await city.upload('station', csv([line('110105800000000001')]));
    const content = csv(lines('H', 3, { 气瓶条码: null }));
    expect(await dryRun(content)).toMatchObject({
      code: 'missingColumn',
      Message: '表格中缺少必需的列：气瓶条码',
    });
    expect((await city.upload('station', content, { issue: true })).body).toMatchObject({ accepted: 3 });
    expect((await city.upload('station', content, { issue: true })).body).toMatchObject({
      accepted: 0,
      unchanged: 3,
    });
    const { list } = await city.get('station', LIST, { SerialNumber: 'H0', SortField: 'serialNumber' });
    expect(map(list, 'barcode')).toEqual(['110105800000000002', '110105800000000003', '110105800000000004']);
  });
});

test.each(['zh', 'en'])('the template in %s can be filled in and imported', async (language) => {
  const { body } = await city.call('station', '/api/import/cylinder/template?Page=GasCylinder/CylinderList', {
    headers: { 'accept-language': language },
  });
  const [header, ...rest] = cellsOf(body);
  expect(rest).toEqual([]);
  expect(header.filter((title) => title.endsWith('*'))).toHaveLength(6);
  const reply = await dryRun(
    xlsx({ A: [header, ['T1', '液化石油气钢瓶', '液化石油气', '某厂', 'T1', '2025-01']] }),
  );
  expect(reply).toMatchObject({ accepted: 1, rejected: [] });
  expect(reply.ignored).toBeUndefined();
});

describe('whose rows they are', () => {
  const content = csv([line('S1')]);
  const stationId = (code) => city.idOf('station', 'station_code', code);

  test('a regulator names a station of its own', async () => {
    expect((await city.upload('district', content)).body.Message).toContain('stationId');
    expect((await city.upload('district', content, { stationId: await stationId('S0002') })).status).toBe(
      404,
    );
    expect(
      (await city.upload('district', content, { stationId: await stationId('S0001') })).body.accepted,
    ).toBe(1);
  });

  test('a station cannot name another', async () => {
    expect(
      (await city.upload('station2', csv([line('S2')]), { stationId: await stationId('S0001') })).status,
    ).toBe(404);
  });

  test('a caller without the action is refused', async () => {
    expect([
      (await city.upload('inspector', content)).status,
      (await city.upload(null, content)).status,
    ]).toEqual([403, 401]);
  });

  test('the same file sent twice at once is stored once', async () => {
    const replies = await Promise.all(
      [1, 2].map(() => city.upload('station', csv(lines('W', 300, { 制造单位: '同时出现的厂' })))),
    );
    expect(replies.map(({ body }) => [body.accepted, body.unchanged]).sort()).toEqual([
      [0, 300],
      [300, 0],
    ]);
  });
});
