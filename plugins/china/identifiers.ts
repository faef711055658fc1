/** Validators for identifiers, most of which have a check digit. Each returns the standard spelling and any problem. */
import { sum } from 'lodash-es';
import { isDay, type Message, msg } from 'qiping/plugin';

interface Checked {
  value: string;
  problem?: Message;
  warning?: Message;
}

/** People write these with separators, and in either letter case. */
const normalizeCode = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/[\s·•・.-]/g, '')
    .toUpperCase();

const weightedSum = (digits: number[], weightAt: (index: number) => number): number =>
  sum(digits.map((digit, index) => digit * weightAt(index)));

function validateFormat(value: string, length: number, alphabet: string): Message | undefined {
  const invalid = [...value].find((letter) => !alphabet.includes(letter));
  if (invalid) return msg('不能含有“{letter}”', { letter: invalid });
  return value.length === length
    ? undefined
    : msg('应为 {length} 位，现在是 {given} 位', { length, given: value.length });
}

const checkDigitMessage = (): Message => msg('校验位不符，请核对是否抄错了某一位');

const CREDIT_ALPHABET = '0123456789ABCDEFGHJKLMNPQRTUWXY';

/** The last character of a unified credit code, by GB 32100. */
export function creditCheckDigit(first17: string): string {
  const total = weightedSum(
    [...first17].map((letter) => CREDIT_ALPHABET.indexOf(letter)),
    (index) => 3 ** index % 31,
  );
  return CREDIT_ALPHABET.charAt((31 - (total % 31)) % 31);
}

export function creditCode(text: string): Checked {
  const value = normalizeCode(text);
  return {
    value,
    problem:
      validateFormat(value, 18, CREDIT_ALPHABET) ??
      (value.endsWith(creditCheckDigit(value.slice(0, 17))) ? undefined : checkDigitMessage()),
  };
}

/** A resident's number, by GB 11643. */
export function isIdentityCard(value: string): boolean {
  const [, year, month, day] = /^\d{6}(\d{4})(\d\d)(\d\d)\d{3}[\dX]$/.exec(value) ?? [];
  const total = weightedSum(
    [...value].map((letter) => (letter === 'X' ? 10 : Number(letter))),
    (index) => 2 ** (17 - index),
  );
  return isDay(`${year}-${month}-${day}`) && total % 11 === 1;
}

/** A company's credit code or a person's number. */
export function partyCode(text: string): Checked {
  return isIdentityCard(normalizeCode(text)) ? { value: normalizeCode(text) } : creditCode(text);
}

const VIN_ALPHABET = '0123456789ABCDEFGHJKLMNPRSTUVWXYZ';
const VIN_VALUES = '012345678912345678123457923456789';
const VIN_WEIGHTS = [8, 7, 6, 5, 4, 3, 2, 10, 0, 9, 8, 7, 6, 5, 4, 3, 2];

export function vinCheckDigit(value: string): string {
  const total = weightedSum(
    [...value].map((letter) => Number(VIN_VALUES[VIN_ALPHABET.indexOf(letter)])),
    (index) => VIN_WEIGHTS[index] ?? 0,
  );
  return '0123456789X'.charAt(total % 11);
}

/** Imported vehicles need not have a check digit, so a wrong one only warns. */
export function vin(text: string): Checked {
  const value = normalizeCode(text);
  const problem = validateFormat(value, 17, VIN_ALPHABET);
  return {
    value,
    problem,
    warning: problem || value[8] === vinCheckDigit(value) ? undefined : checkDigitMessage(),
  };
}

const PROVINCE = /[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼]/u;

/** Plates that do not follow the pattern of a province, a letter and a serial. `@` stands for the province. */
const SPECIAL_PLATES = [
  // Fire and rescue.
  /^@[A-Z\d]{5,6}应急$/u,
  // Consulates and embassies.
  /^@\d{5,6}领$|^使\d{6}$|^\d{6}使$/u,
  // Armed police, and airports.
  /^WJ@?\d{4}[A-Z\d]$/u,
  /^民航[A-Z][A-Z\d]{4}$/u,
];

function validatePlate(value: string): Message | undefined {
  const shape = value.includes('@') ? '' : value.replace(PROVINCE, '@');
  if (SPECIAL_PLATES.some((pattern) => pattern.test(shape))) return undefined;
  const [, serial] = /^@[A-Z](.*)$/u.exec(shape) ?? [];
  if (serial === undefined) return msg('“{value}”应以省份简称和一个字母开头，如 京A12345', { value });
  if (/[IO]/.test(serial))
    return msg('“{value}”的序号中不会有字母 I 和 O，请核对是否为数字 1 和 0', { value });
  if (/^[A-Z\d]{4}[A-Z\d挂学警港澳领试超]$|^[A-HJK][A-Z\d]\d{4}$|^\d{5}[A-HJK]$/u.test(serial))
    return undefined;
  return msg('“{value}”应为 7 位；新能源车牌为 8 位，序号以字母开头或结尾', { value });
}

export function plate(text: string): Checked {
  const value = normalizeCode(text);
  return { value, problem: validatePlate(value) };
}

export function zipCode(text: string): Checked {
  return { value: normalizeCode(text), problem: validateFormat(normalizeCode(text), 6, '0123456789') };
}

export function phone(text: string): Checked {
  const value = text.normalize('NFKC').replace(/\s/g, '');
  return {
    value,
    problem: /^\+?(\d[()-]*){7,17}$/.test(value.replace(/^\(/, ''))
      ? undefined
      : msg('“{value}”不是电话号码', { value }),
  };
}
