import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createTranslator } from '../../../engine/schema/messages.ts';
import { creditCheckDigit, creditCode, partyCode, plate, vin } from '../../../plugins/china/identifiers.ts';

const seeded = { seed: 20_261_225, numRuns: 300 };
const ALPHABET = [...'0123456789ABCDEFGHJKLMNPQRTUWXY'];
const causeOf = ({ problem }) => problem && createTranslator()(problem);

describe('a credit code', () => {
  test.each([
    ['91350100M000100Y43', undefined],
    ['９1350100 m000100y43', undefined],
    ['91350100M000100Y44', '校验位不符，请核对是否抄错了某一位'],
    ['91350100M000100Y4', '应为 18 位，现在是 17 位'],
    ['91350100MOOO100Y43', '不能含有“O”'],
  ])('%s: %s', (code, cause) => expect(causeOf(creditCode(code))).toBe(cause));

  test('may end in 0', () => {
    const valid = ALPHABET.map((letter) => `91350100M000100Y${letter}0`).filter(
      (code) => !creditCode(code).problem,
    );
    expect(valid).toHaveLength(1);
  });

  test('with any one character changed is refused', () => {
    const letter = fc.constantFrom(...ALPHABET);
    fc.assert(
      fc.property(
        fc.array(letter, { minLength: 17, maxLength: 17 }),
        fc.nat(17),
        letter,
        (body, place, other) => {
          const code = [...body, creditCheckDigit(body.join(''))];
          expect(creditCode(code.with(place, other).join('')).problem === undefined).toBe(
            code[place] === other,
          );
        },
      ),
      seeded,
    );
  });

  test("gives way to a person's number where either is asked for", () => {
    expect([partyCode('11010519491231002x'), causeOf(partyCode('110105194912310021'))]).toEqual([
      { value: '11010519491231002X' },
      expect.stringContaining('校验位'),
    ]);
  });
});

test.each([
  ['京A12345', '京A12345', undefined],
  ['京a·1234b', '京A1234B', undefined],
  ['京A D12345', '京AD12345', undefined],
  ['粤B12345F', '粤B12345F', undefined],
  ['冀R1234挂', '冀R1234挂', undefined],
  ['京X·1234应急', '京X1234应急', undefined],
  ['鲁s5678应急', '鲁S5678应急', undefined],
  ['沪A0023领', '沪A0023领', undefined],
  ['沪224·578领', '沪224578领', undefined],
  ['224·578使', '224578使', undefined],
  ['使014578', '使014578', undefined],
  ['京A1234试', '京A1234试', undefined],
  ['京A1234超', '京A1234超', undefined],
  ['WJ京1234X', 'WJ京1234X', undefined],
  ['民航A1234', '民航A1234', undefined],
  ['京X12应急', '京X12应急', '应为 7 位'],
  ['A12345', 'A12345', '省份简称'],
  ['京A1234', '京A1234', '应为 7 位'],
  ['京A123456', '京A123456', '新能源'],
  ['京A1234O', '京A1234O', '字母 I 和 O'],
])('the plate %s', (typed, value, cause) => {
  expect([plate(typed).value, causeOf(plate(typed))]).toEqual([
    value,
    cause && expect.stringContaining(cause),
  ]);
});

test('a VIN with a wrong check digit only warns, and one with an I is refused', () => {
  expect(vin('1m8gdm9axkp042788')).toEqual({ value: '1M8GDM9AXKP042788' });
  expect(vin('1M8GDM9A1KP042788')).toMatchObject({ problem: undefined, warning: expect.anything() });
  expect(causeOf(vin('IM8GDM9AXKP042788'))).toBe('不能含有“I”');
});
