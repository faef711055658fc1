import { fold } from './field-type.ts';

const SPELLINGS = [
  ['kg', '公斤', '千克'],
  ['t', '吨'],
  ['l', '升'],
  ['mpa', '兆帕'],
  ['mm', '毫米'],
  ['s', '秒'],
];

/** Whether the text is this unit under any of its names. Other units are never converted. */
export function isUnit(text: string, unit: string): boolean {
  const names = SPELLINGS.find((spellings) => spellings.includes(fold(unit))) ?? [fold(unit)];
  return names.includes(fold(text));
}
