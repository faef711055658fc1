import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mask } from '../../../engine/schema/access.ts';
import { dayOf, shiftDay, shiftMonth, timeRangeOf } from '../../../engine/schema/calendar.ts';
import { InvalidValueError } from '../../../engine/schema/field-types/field-type.ts';
import { typeOf } from '../../../engine/schema/field-types/index.ts';
import { createTranslator } from '../../../engine/schema/messages.ts';

const MONTH = { type: 'month' };
const CODE = { type: 'code' };
const LITRES = { type: 'decimal', unit: 'L', scale: 2 };
const read = (kind, cell) => typeOf(kind).fromCell(cell, kind);

function causeOf(kind, cell) {
  try {
    return `read as ${read(kind, cell)}`;
  } catch (error) {
    if (!(error instanceof InvalidValueError)) throw error;
    return createTranslator()(error.phrase);
  }
}

describe('a month cell', () => {
  test.each([
    '2023-10',
    '2023/10',
    '2023.10',
    '2023年10月',
    '２０２３年１０月',
    '2023 年 10 月份',
    '202310',
    202310,
    20231015,
    '2023-10-15',
    '2023/10/1 0:00',
    '2023年10月5日',
    '10/2023',
    '31/10/2023',
    '10/31/2023',
    '10.10.2023',
    'Oct 2023',
    '5 October 2023',
    'Oct 5, 2023',
    { date: '2023-10-01' },
    '2023-10-01 00:00:00.0000000',
    '2023-10-01 00:00:00+08',
    '2023-10-01 00:00:00.000 +0800',
    '2023-09-30T16:00:00Z',
    '2023-09-30 16:00:00 UTC',
    '2023/10/2 周一 8:30',
    '2023年10月1日（星期日）',
    'Sunday, October 1, 2023',
    'Sun Oct 01 00:00:00 CST 2023',
    'Sun Oct 01 2023 00:00:00 GMT+0800 (中国标准时间)',
    'Oct  1 2023 12:00AM',
    '20231001000000',
    '二〇二三年十月二十一日',
    '\u202a2023\u200e-10\u202c',
  ])('reads %j', (cell) => {
    expect(read(MONTH, cell)).toBe('2023-10');
  });

  test.each([
    [2021.1, '可能是 1 月，也可能是 10 月'],
    ['2021.1', '可能是 1 月，也可能是 10 月'],
    ['01/02/2024', '分不清'],
    ['2023-13', '不是有效的日期'],
    ['2023-02-30', '不是有效的日期'],
    ['Mar-24', '不是有效的日期'],
    ['2023一1', '不是有效的日期'],
    ['2023-10-01 08:00-08:05', '不是有效的日期'],
    [2023, '不是有效的日期'],
    [45352, '日期序号'],
    [{ date: '1905-07-13' }, '不是有效的日期'],
  ])('does not guess at %j', (cell, cause) => {
    expect(causeOf(MONTH, cell)).toContain(cause);
  });

  test('reads any month in any of the usual spellings', () => {
    const spellings = [
      (y, m) => `${y}-${m}`,
      (y, m) => `${y}/${m}/9`,
      (y, m) => `${y}年${m}月`,
      (y, m) => `${y}.${String(m).padStart(2, '0')}`,
    ];
    fc.assert(
      fc.property(
        fc.integer({ min: 1960, max: 2099 }),
        fc.integer({ min: 1, max: 12 }),
        fc.constantFrom(...spellings),
        (year, month, spell) => {
          expect(read(MONTH, spell(year, month))).toBe(`${year}-${String(month).padStart(2, '0')}`);
        },
      ),
      { seed: 1 },
    );
  });
});

describe('a number cell', () => {
  test.each([35.5, 35.5 - 1e-14, '35.50', '３５．５', '35.5L', '35.5 l', '35.5升', '35,5', '3.55E+01'])(
    'reads %j',
    (cell) => {
      expect(read(LITRES, cell)).toBe(35.5);
    },
  );

  test.each([
    ['三十五', '不是数字'],
    ['35.5 mL', '不是数字'],
    ['约35', '不是数字'],
    ['Infinity', '不是数字'],
    ['0x20', '不是数字'],
    ['1,234', '可能是小数点'],
    ['1,23,456', '不是数字'],
    ['$35', '不是数字'],
    ['25,000kg', '可能是小数点'],
    [35.555, '最多只能有 2 位小数'],
  ])('does not guess at %j', (cell, cause) => {
    expect(causeOf(LITRES, cell)).toContain(cause);
  });

  test.each([
    ['1,234.50', 1234.5],
    ['1.234,50', 1234.5],
    ['1 234,5', 1234.5],
    ['1,234,567', 1234567],
    ['-€1,234.50', -1234.5],
  ])('reads the amount %j as a spreadsheet shows it', (cell, amount) => {
    expect(read({ type: 'decimal', scale: 2, figure: 'fixed' }, cell)).toBe(amount);
  });

  test('keeps every value that fits its scale exactly', () => {
    fc.assert(
      fc.property(fc.integer({ min: 0, max: 99_999_999_999 }), (hundredths) => {
        expect([read(LITRES, hundredths / 100), read(LITRES, (hundredths / 100).toFixed(2))]).toEqual([
          hundredths / 100,
          hundredths / 100,
        ]);
      }),
      { seed: 1 },
    );
  });
});

describe('a code cell', () => {
  test.each([
    ['0004071', '0004071'],
    [4071, '4071'],
    ['ＡＢ－１２', 'AB-12'],
    ['12E45', '12E45'],
    [999_999_999_999_999, '999999999999999'],
  ])('reads %j', (cell, code) => {
    expect(read(CODE, cell)).toBe(code);
  });

  test.each([
    ['1.20105E+17', '丢失'],
    [120_105_000_000_000_000, '丢失'],
    ['990,105,000,001', '数字格式'],
    ['990105000001.0', '数字格式'],
    [{ date: '2024-03-01' }, '改成了日期'],
  ])('refuses %j', (cell, cause) => {
    expect(causeOf(CODE, cell)).toContain(cause);
  });
});

test('a very long cell is refused at once', () => {
  const start = performance.now();
  for (const filler of [' ', '1', '(', 'T'])
    for (const kind of [MONTH, LITRES, { type: 'instant' }])
      expect(causeOf(kind, `1${filler.repeat(200_000)}x`)).toMatch(/不是(数字|有效的日期)$|应写作/);
  expect(performance.now() - start).toBeLessThan(2000);
});

test('no cell makes a reader fail with anything but a cause', () => {
  const cells = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.double({ noNaN: true }),
    fc.stringMatching(/^[\d\-/.:, T年月e+]{0,20}$/),
  );
  const kinds = fc.constantFrom(
    MONTH,
    CODE,
    LITRES,
    { type: 'day' },
    { type: 'instant' },
    { type: 'integer' },
    { type: 'text' },
  );
  fc.assert(
    fc.property(kinds, cells, (kind, cell) => causeOf(kind, cell).length > 0),
    { seed: 1, numRuns: 2000 },
  );
});

describe('the calendar', () => {
  test('is in China, whatever the zone of the machine', () => {
    expect([dayOf(new Date('2026-05-31T15:59:59Z')), dayOf(new Date('2026-05-31T16:00:00Z'))]).toEqual([
      '2026-05-31',
      '2026-06-01',
    ]);
    expect(typeOf({ type: 'instant' }).parse('2026-06-01 07:00')).toBe('2026-06-01T07:00:00+08:00');
    expect(typeOf({ type: 'instant' }).parse('2026-05-31T23:00:00Z')).toBe('2026-06-01T07:00:00+08:00');
  });

  test('spans a month and a day up to the start of the next', () => {
    expect(timeRangeOf('2026-12')).toEqual({
      from: '2026-12-01T00:00:00+08:00',
      until: '2027-01-01T00:00:00+08:00',
    });
    expect(timeRangeOf('2024-02-28').until).toBe('2024-02-29T00:00:00+08:00');
  });

  test('shifts by months without spilling into the next', () => {
    expect([
      shiftDay('2026-01-31', { months: 1 }),
      shiftMonth('2026-01', -1),
      shiftMonth('2018-05', 96),
    ]).toEqual(['2026-02-28', '2025-12', '2026-05']);
  });
});

test('a mask never shows the whole of a detail, however short', () => {
  expect([
    mask('13812345678', 'phone'),
    mask('王示民', 'name'),
    mask('王', 'name'),
    mask('1号楼', 'address'),
  ]).toEqual(['138****5678', '王****', '****', '1号****']);
});
