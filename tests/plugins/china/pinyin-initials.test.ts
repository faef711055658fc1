import { expect, test } from 'vitest';
import { initialsPattern } from '../../../plugins/china/server/pinyin-initials.ts';

const finds = async (typed, text) => new RegExp(await initialsPattern(typed)).test(text);

test.each([
  ['cq', '重庆'],
  ['zy', '重要'],
  ['ca', '长安'],
  ['cz', '厂长'],
  ['yh', '银行'],
  ['zxc', '自行车'],
  ['xm', '厦门'],
  ['sxy', '单雄宇'],
  ["x'a", '西安'],
  ['wk', '王堃'],
  ['ＣＮＧjq2z', '朝阳CNG加气2站'],
])('%s finds %s', async (typed, text) => {
  expect(await finds(typed, text)).toBe(true);
});

test('initials must be those of neighbouring characters, in order', async () => {
  for (const typed of ['qc', 'cy', 'cqyhh']) expect(await finds(typed, '重庆银行'), typed).toBe(false);
});

test.each(['', '重庆', '138', 'a.*', '(a+)+', 'a\\', 'a'.repeat(21)])(
  '%j makes no pattern',
  async (typed) => {
    expect(await initialsPattern(typed)).toBeUndefined();
  },
);
