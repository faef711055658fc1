import { readdirSync } from 'node:fs';
import { map } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import XLSX from 'xlsx';
import { dayOf, monthOf, shiftMonth } from '../../../../engine/schema/calendar.ts';
import { getOrThrow } from '../../../../engine/schema/fields.ts';
import { identifyColumns, headerNames } from '../../../../engine/server/import/columns.ts';
import { importedFields } from '../../../../engine/server/import/layout.ts';
import { createContext } from '../../../../engine/server/runtime.ts';
import { cellsOf } from '../../../../engine/testing/export-checks.ts';
import { findAccountByLogin } from '../../../../plugins/login/server/accounts.ts';
import { LIST, sample, useCity } from '../../../support/city.ts';
import { csv, editedXlsx, grid, line, lines, xlsx } from '../../../support/ledger.ts';

const city = useCity();
const contextOf = async (login) =>
  createContext(city.runtime, (await findAccountByLogin(city.runtime, login)).caller);
const ledger = (name) => sample(`ledgers/${name}`);
const dryRun = async (content, params) =>
  (await city.upload('station', content, { dryRun: true, ...params })).body;
const each = (count, values = {}) => Array(count).fill({ makeDate: '2021-03', ...values });
const refusal = (row, cause) => ({ row, Message: expect.stringContaining(cause) });
const valuesOf = (field, values) => values.map((value) => ({ [field]: value }));

const SAMPLES = {
  'iso-date-cells.xlsx': { rows: each(3) },
  'built-in-date-format.xlsx': { rows: each(3, { lastInspectionDate: '2025-03' }) },
  'database-timestamps.csv': { rows: each(6) },
  'month-shown-with-decimals.xlsx': { rows: valuesOf('makeDate', ['2021-03', '2021-10', '2021-01']) },
  'year-and-month-columns.xlsx': { rows: each(3) },
  'grouped-header.xlsx': {
    rows: each(3, { nextInspectionDate: '2025-03' }),
    ignored: ['下次检验(检验单位)'],
  },
  'grouped-header-units.csv': {
    rows: each(3, { nominalWorkingPressure: 2.1, volume: 35.5, selfWeight: 16.5 }),
  },
  'other-serial-header.csv': { rows: valuesOf('serialNumber', ['0077101', '0077102', '0077103']) },
  'other-inspection-header.csv': { rows: each(3, { lastInspectionDate: '2025-03' }) },
  'end-of-use.csv': { rows: each(3, { endOfUse: '2026-03' }) },
  'summary-form.xlsx': { rows: valuesOf('cylinderStatus', [0, 7, 0]), ignored: ['信息化管理情况'] },
  'summary-form-catalogue-names.xlsx': {
    rows: valuesOf('typeName', [
      '液化石油气钢瓶',
      '钢质无缝气瓶',
      '液化石油气钢瓶',
      '钢质无缝气瓶',
      '溶解乙炔气瓶',
    ]),
    rejected: [refusal(9, '“丙烷”不在已知的名称中'), refusal(10, '“混合气”不在已知的名称中')],
    ignored: ['信息化管理情况'],
  },
  'letter-case.csv': { rows: each(1), rejected: [refusal(3, '与第 2 行的气瓶条码重复')] },
  'null-word.csv': { rows: each(1, { vendorName: '不详' }), rejected: [refusal(2, '制造单位：不能为空')] },
  'invisible-marks.xlsx': {
    rows: [1, 2, 3].map((n) => ({ barcode: `99020500000000010${n}`, makeDate: '2021-03', volume: 35.5 })),
  },
  'tab-guards.csv': { rows: each(20, { selfWeight: 16.5, selfCode: 'ZB-01' }) },
  'html-entities.xls': { rows: valuesOf('vendorName', ['示例·样本容器厂', '示例容器厂', 'A&B容器厂']) },
  'html-empty-cell.xls': {
    rows: [null, 'ZB-02', null].map((selfCode) => ({ selfCode, cylinderRemark: '换阀' })),
  },
  'html-two-tables.xls': { rows: each(3) },
  'web-archive.xls': { code: 'unreadableFile', Message: expect.stringContaining('另存为 .xlsx') },
  'chart-sheet.xlsx': { rows: each(3) },
  'hidden-row.xlsx': { rows: each(3), hiddenRows: [3], notices: [expect.stringContaining('有 1 行被隐藏')] },
  'continuation-sheet.xlsx': {
    rows: each(3),
    otherSheets: [{ name: '续表', rows: 2, hidden: false }],
    notices: [expect.stringContaining('“续表”上还有 2 行')],
  },
  'formula-without-value.xlsx': {
    rows: [],
    rejected: [2, 3, 4].map((row) => refusal(row, '没有计算过的公式')),
  },
  'formula-filled-down.xlsx': { rows: each(3, { nextInspectionDate: '2029-03' }) },
};

test.each(readdirSync('tests/samples/ledgers'))('the sample %s', { tags: ['sweep'] }, async (name) => {
  const expected = SAMPLES[name];
  const reply = await dryRun(ledger(name), { issue: name.startsWith('summary') });
  expect(reply).toMatchObject(expected.code ? expected : { rejected: [], ...expected });
  expect([reply.ignored, reply.notices]).toEqual([expected.ignored, expected.notices]);
});

describe('workbooks', () => {
  const months = (reply) => [map(reply.rows, 'makeDate'), reply.rejected];
  const withDates = (cells) => ({ A: grid(cells.map((制造年月, index) => line(`D${index}`, { 制造年月 }))) });

  test('an ISO date cell is in China time unless it gives an offset', async () => {
    const dates = [
      '2021-03-01',
      '2021-03-31T23:30:00',
      '2021-03-01T00:00:00+08:00',
      '2021-02-28T16:00:00.000Z',
    ];
    const content = editedXlsx(xlsx(withDates(dates.map(() => 1))), (xml) =>
      xml.replace(/<c r="F(\d)"><v>1</g, (_, row) => `<c r="F${row}" t="d"><v>${dates[row - 2]}<`),
    );
    expect(months(await dryRun(content))).toEqual([dates.map(() => '2021-03'), []]);
  });

  test('every East Asian date format is a date, in its first cell too, and an accounting format is not', async () => {
    const ids = [27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58, 43];
    const cells = ids.map((id) => ({ t: 'n', v: 44_256, z: `"${id}"0` }));
    const content = editedXlsx(
      xlsx(withDates(cells)),
      (xml) => {
        const own = [...xml.matchAll(/numFmtId="(\d+)" formatCode="&quot;(\d+)/g)];
        const builtIn = Object.fromEntries(own.map(([, from, to]) => [from, to]));
        return xml
          .replace(/<numFmts.*<\/numFmts>/, '')
          .replace(/numFmtId="(\d+)"/g, (_, id) => `numFmtId="${builtIn[id] ?? id}"`);
      },
      'styles.xml',
    );
    expect(months(await dryRun(content))).toMatchObject([
      Array(19).fill('2021-03'),
      [refusal(21, '日期序号')],
    ]);
  });

  test.each(['biff8', 'xlml'])(
    'hidden rows and shown months are read from the format %s',
    async (bookType) => {
      const book = XLSX.read(xlsx(withDates([{ t: 'n', v: 2021.1, z: '0.00' }, '2021-03'])), {
        cellNF: true,
      });
      book.Sheets.A['!rows'] = [{}, {}, { hidden: true }];
      const reply = await dryRun(XLSX.write(book, { type: 'buffer', bookType, bookSST: true }));
      expect(months(reply)).toEqual([['2021-10', '2021-03'], []]);
      if (bookType === 'xlml') expect(reply.hiddenRows).toEqual([3]);
    },
  );

  test('hidden rows can be skipped, as LibreOffice marks them too', async () => {
    const content = editedXlsx(xlsx({ A: grid(lines('H', 3)) }), (xml) =>
      xml.replace('<row r="3"', '<row r="3" hidden="true"'),
    );
    expect(await dryRun(content, { skipHidden: true })).toMatchObject({
      rows: valuesOf('barcode', ['H000001', 'H000003']),
      notices: [expect.stringContaining('已略过')],
    });
  });

  test('a hidden sheet is read only when it is asked for', async () => {
    const hideFirst = (sheets) =>
      editedXlsx(xlsx(sheets), (xml) => xml.replace('<sheet ', '<sheet state="hidden" '), 'workbook.xml');
    expect(await dryRun(hideFirst({ 旧: grid(lines('O', 2)), 新: grid([line('N')]) }))).toMatchObject({
      rows: [{ barcode: 'N' }],
      otherSheets: [{ name: '旧', rows: 2, hidden: true }],
    });
    const onlyHidden = hideFirst({ 旧: grid(lines('O', 2)), 封面: [['台账']] });
    expect(await dryRun(onlyHidden)).toMatchObject({ code: 'badRequest', sheets: ['旧'] });
    expect(await dryRun(onlyHidden, { sheet: '封面' })).toMatchObject({
      code: 'missingColumn',
      sheets: ['封面', '旧'],
    });
    expect((await dryRun(onlyHidden, { sheet: '旧' })).accepted).toBe(2);
  });

  test('a continuation sheet is read by the header before it', async () => {
    expect(await dryRun(ledger('continuation-sheet.xlsx'), { sheet: '续表' })).toMatchObject({
      rows: valuesOf('selfCode', ['ZB-04', 'ZB-05']),
      rejected: [],
    });
  });

  test('a shared formula, and a row of nothing but formulas, are refused without their values', async () => {
    const cells = grid(lines('F', 3));
    const uncalculated = (place) => `<c r="${place}" t="str"><f t="shared" si="0"/></c>`;
    const content = editedXlsx(xlsx({ A: cells }), (xml) =>
      xml.replace(/<c r="(I2|[A-J]3)".*?<\/c>/g, (_, place) => uncalculated(place)),
    );
    expect(await dryRun(content)).toMatchObject({
      accepted: 1,
      rejected: [refusal(2, '没有计算过的公式'), refusal(3, '没有计算过的公式')],
    });
  });
});

describe('text files', () => {
  const rows = [line('T1'), line('T2')];
  const guarded = (guard) =>
    grid(rows)
      .map((cells) => cells.map(guard).join(','))
      .join('\r\n');
  const [header, ...body] = grid(rows);
  const htmlRow = (cells) => `<tr>${cells.map((cell) => `<td>${cell}`).join('')}`;

  test.each([
    ['a tab after every cell, headers too', guarded((cell) => `${cell}\t`)],
    ['a tab after every closing quote', guarded((cell) => `"${cell}"\t`)],
    ['a tab on both sides of every cell', guarded((cell) => `\t${cell}\t`)],
    ['a row of column numbers', [header, header.map((_, index) => index + 1), ...body].join('\n')],
    ['every cell as a formula', guarded((cell) => `="${cell}"`)],
    [
      'a title over semicolons and decimal commas',
      `台账\n\n${csv(rows, ';').replace(/;(\d+)\.5/g, ';$1,5')}`,
    ],
    ['the results of formulas in spare rows', `${csv(rows)}\n,#N/A,,#N/A,,1903/12/31,,0,,`],
    ['its title and header again on every page', `台账\n${csv([rows[0]])}\n第 1 页\n台账\n${csv([rows[1]])}`],
    [
      'HTML with spans, styles and no end tags',
      `<!DOCTYPE html><style>td{}</style><table><tr><th colspan=10>台账${htmlRow(header)}` +
        htmlRow(body[0]).replace('<td>液化石油气钢瓶', '<td rowspan=2>\n<b>液化石油气</b>钢瓶&nbsp;') +
        htmlRow(body[1].toSpliced(1, 1)),
    ],
  ])('reads the same with %s', async (_, content) => {
    expect(await dryRun(content)).toMatchObject({
      rows: ['T1', 'T2'].map((barcode) => ({
        barcode,
        typeName: '液化石油气钢瓶',
        spec: 'YSP35.5',
        selfWeight: 16.5,
      })),
      rejected: [],
    });
  });

  test.each([
    ['a second table with other columns', `${csv(rows)}\n${header.toReversed()}`, '第 4 行是另一个表头'],
    [
      'a web page whose sheets are in other files',
      '<html><frameset><frame src="a.htm"></frameset>',
      '另存为 .xlsx',
    ],
    ['markup nested without end', '<div>'.repeat(500_000), '不是可以读取的表格'],
  ])('refuses %s', async (_, content, cause) => {
    expect((await dryRun(content)).Message).toContain(cause);
  });

  test('a missing value is empty in every spelling, and a class of types that the medium leaves open is refused', async () => {
    const empties = ['NULL', '\\N', 'NaN', 'None'].map((word, index) =>
      line(`N${index}`, { 上次检验日期: word, 备注: word }),
    );
    expect(
      await dryRun(csv([...empties, line('N', { 设备品种: '特种气瓶', 充装介质: 'LNG' })])),
    ).toMatchObject({
      rows: Array(4).fill({ lastInspectionDate: null, cylinderRemark: null }),
      rejected: [refusal(6, '请写明：焊接绝热气瓶、车用液化天然气气瓶')],
    });
  });
});

describe('headers', () => {
  async function namesOf(name) {
    const context = await contextOf('admin');
    const entity = getOrThrow(context.catalog.entities, name);
    return headerNames(context, entity, importedFields(entity, context));
  }

  async function fieldOf(header, name = 'cylinder') {
    const names = await namesOf(name);
    return names.read(header).field?.name;
  }

  test.each([
    [
      'lastInspectionDate',
      '上次检测年月 最后检验时间 最近一次检测日期 上次检验(检验日期) 定期检验(检验日期) 检验信息(检测时间)',
    ],
    [
      'nextInspectionDate',
      '下次定检时间 下一次检验年月 下次检验(检测时间) 下次(检验日期) 下次检验信息(检验日期) 下次检验-检验日期 检验日期(下次检验)',
    ],
    ['serialNumber', '钢瓶钢码 出厂号 生产编号 出厂编码 serial_number 气瓶钢印编号 制造信息(产品编号)'],
    ['vendorId', '生产厂商 制造商 制造企业名称 钢瓶生产厂家 制造单位(名称)'],
    ['makeDate', '生产年月 制造时间 出厂时间 制造(日期) 制造日期(yyyy-mm)'],
    ['barcode', '气瓶二维码 电子标签 钢瓶条形码 基本信息(气瓶条码*)'],
    ['selfWeight', '空瓶质量(kg) 钢瓶自重/kg 重量(kg)(皮重) 主要技术参数(空瓶重量)(公斤)'],
    ['volume', '公称容量(升) 规格(容积(L)) 钢瓶参数(容积) Values(容积(L))'],
    [
      undefined,
      '瓶阀(制造单位) 瓶阀(制造日期) 瓶阀信息(型号) 计划(检验日期) 下次检验(检验单位) 制造单位(代码) 容积(实测) 检测单位 复检日期',
    ],
  ])('%s is read from %s', async (field, headers) => {
    for (const header of headers.split(' ')) expect([header, await fieldOf(header)]).toEqual([header, field]);
  });

  test('other entities know synonyms and groups too', async () => {
    expect([
      await fieldOf('灌装后(重量)', 'filling'),
      await fieldOf('充装前(压力)', 'filling'),
      await fieldOf('下次检验(检验日期)', 'inspection'),
      await fieldOf('检测结果', 'inspection'),
      await fieldOf('检查项目(瓶阀完好)', 'fillingCheck'),
    ]).toEqual(['endWeight', undefined, 'nextInspectionDate', 'result', 'valve']);
  });

  test('a synonym gives way to a column that has the name itself', async () => {
    const names = await namesOf('cylinder');
    const columns = identifyColumns(['钢瓶编号', '气瓶条码'], 2, names, new Map());
    expect(map(columns, 'field.name')).toEqual([undefined, 'barcode']);
  });

  test("a typed file keeps a column that a page's export would leave out", async () => {
    const names = await namesOf('inspection');
    const columns = identifyColumns(['序号', '气瓶条码', '报告编号', '送检单位'], 4, names, new Map());
    expect(columns[3].field.name).toBe('sendUnitId');
  });

  const [header, row] = grid([line('G1', { 制造年月: null, 备注: null })]);
  const blanks = header.map(() => '');

  test('a column under a group that is not understood is listed, and not read', async () => {
    const cells = [
      ['瓶阀'],
      ['检验日期', '产地', ...header, '制造年月'],
      ['2025-01', 'x', ...row, '2024-03'],
    ];
    expect(await dryRun(xlsx({ A: Object.assign(cells, { merges: ['A1:B1'] }) }))).toMatchObject({
      accepted: 1,
      ignored: ['瓶阀(检验日期)', '瓶阀(产地)'],
    });
  });

  const titles = ['序号', ...header, '检验日期', '制造年月', '单位内编号'];
  /** A file with these texts above the columns of these titles. With merges it is a workbook. */
  const fileUnder = (texts, merges) => {
    const cells = [
      titles.map((title) => texts[title] ?? ''),
      titles,
      [1, ...row, '2025-03', '2021-03', 'Z1'],
    ];
    return merges ? xlsx({ A: Object.assign(cells, { merges }) }) : cells.join('\n');
  };

  test.each([
    ['检验日期', '2025年应检'],
    ['检验日期', '下次检验计划'],
    ['检验日期', '2025年'],
    ['检验日期', '应检：2025年'],
    ['检验日期', '计划：'],
    ['检验日期', '2025年应检气瓶清单'],
    ['制造单位', '瓶阀'],
    ['制造年月', '2024年换阀'],
  ])('refuses to guess what %s is under %s, whatever else is in that row', async (title, group) => {
    for (const others of [{}, { 序号: '填报单位：示例燃气公司' }, { 气瓶条码: '身份' }])
      expect((await dryRun(fileUnder({ ...others, [title]: group }))).Message).toContain(
        `“${group}(${title})”列的表头带有“${group}”`,
      );
  });

  test('the user says what a column under such a group is, or leaves it out', async () => {
    const file = fileUnder({ 序号: '填报单位：', 检验日期: '2025年应检' }, ['A1:C1']);
    const index = titles.indexOf('检验日期');
    expect((await dryRun(file)).layout.columns).toContainEqual({ index, header: '2025年应检(检验日期)' });
    expect((await dryRun(file, { map: `${index}:nextInspectionDate` })).rows).toMatchObject([
      { makeDate: '2021-03', nextInspectionDate: '2025-03', selfCode: 'Z1' },
    ]);
    expect(await dryRun(file, { map: `${index}:` })).toMatchObject({ accepted: 1 });
  });

  test('a group counts beside a caption, and so does a unit', async () => {
    expect(
      (await dryRun(fileUnder({ 序号: '填报单位：示例燃气公司', 检验日期: '下次检验：' }))).rows,
    ).toMatchObject([{ nextInspectionDate: '2025-03' }]);
    expect(await dryRun(fileUnder({ 序号: '2025年台账', 检验日期: '瓶阀' }))).toMatchObject({
      accepted: 1,
      ignored: ['瓶阀(检验日期)'],
    });
    const cells = [[...blanks.slice(1), '单位：斤'], [...header.slice(0, -1), '空瓶重量'], [...row]];
    cells.forEach((each, index) => each.push(['', '制造年月', '2021-03'][index]));
    expect((await dryRun(cells.join('\n'))).Message).toContain('单位是 斤');
  });

  test.each([
    [{ 序号: '2025年应检气瓶' }],
    [{ 序号: '2025年应检气瓶' }, ['A1:L1']],
    [{ 气瓶条码: '2025年应检气瓶' }],
    [{ 制造单位: '示例燃气2025年在用液化气钢瓶' }],
    [{ 检验日期: '2025年气瓶台账（第一批）' }],
    [{ 序号: '填报单位：示例燃气公司', 制造单位: '联系人：张三', 检验日期: '填报日期：2025年3月' }],
    [{ 序号: '使用单位（盖章）：', 气瓶条码: '示例燃气', '空瓶重量(kg)': '日期：', 检验日期: '2025年3月' }],
    [{ 序号: '附件1', 检验日期: '2025年3月1日', 单位内编号: '共1页' }],
    [Object.fromEntries(titles.map((title, index) => [title, index + 1]))],
    [Object.fromEntries(titles.map((title, index) => [title, `field_${index}`]))],
  ])('captions such as %j change no column', async (texts, merges = undefined) => {
    const { rows, ignored } = await dryRun(fileUnder(texts, merges));
    expect({ rows, ignored }).toMatchObject({
      rows: [{ lastInspectionDate: '2025-03', selfWeight: 16.5, selfCode: 'Z1' }],
      ignored: undefined,
    });
  });

  test.each([
    [
      'groups above the row of titles',
      [
        ['台账'],
        [...blanks, '', '下次检验', ''],
        [...header, '制造年月', '检验日期', '检验单位'],
        [...row, '2024-03', '2027-05', 'x'],
      ],
    ],
    [
      'three rows, with years and months',
      [
        [...header, '制造日期', '', '', '检验信息', ''],
        [...blanks, '年', '月', '日', '下次检验', ''],
        [...blanks, '', '', '', '年', '月'],
        [...row, '2024年', '3月', '', 2027, '05'],
      ],
    ],
    [
      'a year and a month in one row, under a centred title',
      [
        ['', '', '示例燃气公司台账'],
        [...header, '制造年份', '制造月份', '下次检验日期'],
        [...row, 2024, 3, '2027-05'],
      ],
    ],
  ])('reads %s', async (_, cells) => {
    const { rows, rejected } = await dryRun(cells.map((cells) => cells.join(',')).join('\n'));
    expect({ rows, rejected }).toMatchObject({
      rows: [{ makeDate: '2024-03', nextInspectionDate: '2027-05', selfWeight: 16.5 }],
      rejected: [],
    });
    expect(rows[0]).not.toHaveProperty('lastInspectionDate');
  });
});

test('a given end of use holds through edits, inspections and a longer service life', async () => {
  const month = (months) => shiftMonth(monthOf(new Date()), months);
  const file = csv([
    line('END1', { 制造年月: month(-24), 终止使用时间: month(12) }),
    line('END2', { 制造年月: month(-24), 终止使用时间: month(72) }),
    line('END3', { 制造年月: month(-24), 终止使用时间: month(-25) }),
  ]);
  const stored = async () => (await city.get('station', LIST, { Barcode: 'END', SortField: 'barcode' })).list;
  const ends = async () =>
    (await stored()).map(({ scrapDate, nextInspectionDate }) => [scrapDate, nextInspectionDate]);
  const act = async (...call) => expect(await city.act(...call)).toMatchObject({ status: 200 });
  expect((await city.upload('station', file)).body).toMatchObject({
    accepted: 2,
    rejected: [refusal(4, '早于制造年月')],
  });
  expect((await dryRun(file)).unchanged).toBe(2);
  expect(await ends()).toEqual([
    [month(12), month(12)],
    [month(72), month(24)],
  ]);

  const [{ id }] = await stored();
  const cleared = await city.act('station', 'GasCylinder/CylinderList', 'edit', { id, endOfUse: null });
  expect(cleared.body.Message).toContain('申请变更');
  await act('district', 'GasCylinder/CylinderList', 'edit', { id, makeDate: month(-23) });
  for (const cylinderBarcode of ['END1', 'END2'])
    await act('inspector', 'Register/InspectionManage', 'add', {
      cylinderBarcode,
      reportCode: cylinderBarcode,
      inspectionDay: dayOf(new Date()),
      inspectionType: 'assessment',
      result: 1,
    });
  expect(await ends()).toEqual([
    [month(12), month(12)],
    [month(120), month(48)],
  ]);

  const rule = await city.row('admin', 'Setting/CylinderTypes', { typeName: '液化石油气钢瓶' });
  await act('admin', 'Setting/CylinderTypes', 'edit', { id: rule.id, assessedYears: 14 });
  expect(await ends()).toEqual([
    [month(12), month(12)],
    [month(144), month(48)],
  ]);
});

describe("a page's export", () => {
  const send = async (login, entity, content) => {
    const body = new FormData();
    body.set('file', new Blob([content]), 'export.xlsx');
    return (await city.call(login, `/api/import/${entity}?dryRun=true`, { method: 'POST', body })).body;
  };
  const exported = async (login, page, language = 'zh') => {
    const headers = { 'accept-language': language };
    const { url } = await city.get(login, `/api/pages/${page}`);
    return (await city.call(login, `${url}${url.includes('?') ? '&' : '?'}isExport=true`, { headers })).body;
  };

  test.each([
    ['station', 'GasCylinder/CylinderList', 'cylinder', 'en'],
    ['station', 'Register/CylinderApply', 'cylinder', 'zh'],
    ['station', 'GasCylinder/FillingList', 'filling', 'zh'],
    ['station', 'GasCylinder/BeforeAfterList', 'fillingCheck', 'en'],
    ['station', 'PressureVessel/VesselFillingList', 'vesselFilling', 'en'],
    ['inspector', 'Register/InspectionManage', 'inspection', 'zh'],
    ['district', 'PressureVessel/VesselList', 'vessel', 'en'],
  ])('by %s of %s imports again, and adds nothing', async (login, page, entity, language) => {
    const file = await exported(login, page, language);
    const rows = cellsOf(file).slice(1);
    const voided = rows.filter((cells) => cells.includes('已作废'));
    expect(rows).not.toEqual([]);
    expect(await send(login, entity, file)).toMatchObject({
      accepted: 0,
      unchanged: rows.length - voided.length,
      rejected: voided.map(() => ({ Message: expect.stringContaining('已作废') })),
    });
  });

  test("imports again under an administrator's names, even one that is another field's", async () => {
    const page = 'GasCylinder/CylinderList';
    await city.upload('station', csv([line('X1', { 自编号: 'OWN-1', 状态: '停用' })]));
    await city.post('admin', '/javaApi/newSamr/AddDisplayConfig', {
      divisionCode: '110100',
      pageName: page,
      columns: [
        { columnCode: 'barcode', columnName: '身份码' },
        { columnCode: 'selfCode', columnName: '气瓶编号' },
        { columnCode: 'vendorName', columnName: '来源' },
        { columnCode: 'volume', columnName: '大小' },
        { columnCode: 'stationName', columnName: '使用单位' },
      ],
    });
    const { body } = await city.call('station', `${LIST}?CylinderCategory=1&Barcode=X1&isExport=true`);
    const [titles, cells] = cellsOf(body);
    expect(titles).toContain('身份码');
    const copy = cells.map((cell) => (cell === 'X1' ? 'X2' : cell));
    const reply = await dryRun(xlsx({ A: [titles, cells, copy] }));
    expect(reply).toMatchObject({
      accepted: 1,
      unchanged: 1,
      rows: ['X1', 'X2'].map((barcode) => ({ barcode, selfCode: 'OWN-1', volume: 35.5, cylinderStatus: 7 })),
    });
    expect(reply.ignored).toContain('使用单位');
  });
});
