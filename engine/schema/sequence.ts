/** The format of a field's `sequence`, such as PO{yyyy}-{0000}. */

/** The numbers that share a counter. A new period has another prefix or suffix, and so starts again at 1. */
export interface Series {
  prefix: string;
  digits: number;
  suffix: string;
}

export const COUNTER = /\{(0+)\}/;

/** A longer run of digits is not counted from, since a JavaScript number could not hold it. */
export const MAX_SERIAL_DIGITS = 15;

/** Where each placeholder is in a day that is written as 2024-03-15. */
export const DATE_PLACEHOLDERS: Record<string, [start: number, end: number]> = {
  '{yyyy}': [0, 4],
  '{yy}': [2, 4],
  '{mm}': [5, 7],
  '{dd}': [8, 10],
};

export function seriesOn(day: string, format: string): Series {
  const dated = Object.entries(DATE_PLACEHOLDERS).reduce(
    (text, [placeholder, span]) => text.replaceAll(placeholder, day.slice(...span)),
    format,
  );
  const [prefix = '', zeros = '', suffix = ''] = dated.split(COUNTER);
  return { prefix, digits: zeros.length, suffix };
}

/** A serial that outgrows its digits gets more of them. */
export function formatNumber({ prefix, digits, suffix }: Series, serial: number): string {
  return prefix + String(serial).padStart(digits, '0') + suffix;
}
