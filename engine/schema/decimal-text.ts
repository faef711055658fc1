/** Exact decimals as text, for the numbers that have more digits than a double holds. */

/** A double holds every decimal of this many digits, and a spreadsheet keeps no more. */
export const EXACT_DIGITS = 15;
export const MAX_SCALE = 6;

const DECIMAL = /^([+-]?)(?=\.?\d)(\d{0,1000})(?:\.(\d{0,1000}))?(?:e([+-]?\d{1,3}))?$/i;

export const isDecimalText = (text: string): boolean => DECIMAL.test(text);

const powerOfTen = (exponent: number): bigint => BigInt(`1${'0'.repeat(exponent)}`);

/** The number in units of its last decimal at this scale, so 1.5 is 150 at scale 2. A half rounds away from zero. */
export function toUnits(value: string | number, scale: number): { units: bigint; isRounded: boolean } {
  const [, sign, whole = '', fraction = '', exponent = 0] = DECIMAL.exec(String(value)) ?? [];
  const shift = scale - fraction.length + Number(exponent);
  const digits = BigInt(whole + fraction) * powerOfTen(Math.max(shift, 0));
  const divisor = powerOfTen(Math.max(-shift, 0));
  const units = (digits + divisor / 2n) / divisor;
  return { units: sign === '-' ? -units : units, isRounded: digits % divisor !== 0n };
}

/** Writes the number with exactly `scale` decimals. */
export function toFixedText(value: string | number, scale: number): string {
  const { units } = toUnits(value, scale);
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, '0');
  const point = digits.length - scale;
  return `${units < 0n ? '-' : ''}${digits.slice(0, point)}${scale > 0 ? '.' : ''}${digits.slice(point)}`;
}

export function withoutTrailingZeros(text: string): string {
  return text.includes('.') ? text.replace(/\.?0*$/, '') : text;
}

/**
 * A number, unless that would change the digits of an amount. Only a quotient has more decimals than a field can, and
 * its last ones do not matter.
 */
export function numberOrText(text: string): number | string {
  const number = Number(text);
  if (text.length <= EXACT_DIGITS || !isDecimalText(text)) return number;
  const trimmed = withoutTrailingZeros(text);
  return String(number) === trimmed || (trimmed.split('.')[1]?.length ?? 0) > MAX_SCALE ? number : trimmed;
}
