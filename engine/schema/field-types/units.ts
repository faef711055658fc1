import { normalizeName } from './field-type.ts';

const UNIT_ALIASES = [
  ['kg', '公斤', '千克'],
  ['t', '吨'],
  ['l', '升'],
  ['mpa', '兆帕'],
  ['mm', '毫米'],
  ['s', '秒'],
  ['m3', '立方米', '方'],
  ['°c', '摄氏度', '度'],
  ['min', '分钟'],
];

const OTHER_UNITS = [
  ['g', '克', '斤', 'lb', 'lbs'],
  ['ml', '毫升'],
  ['pa', '帕', 'kpa', '千帕', 'bar', '巴', 'psi', 'atm', 'kgf/cm2', 'kg/cm2'],
  ['cm', '厘米', 'm', '米', 'in'],
  ['h', '小时'],
  ['°f'],
];

const KNOWN_UNITS = new Set([...UNIT_ALIASES, ...OTHER_UNITS].flat());

/** Whether the text is any known unit of measure. This separates units from other words in a header. */
export function isKnownUnit(text: string): boolean {
  return KNOWN_UNITS.has(normalizeName(text));
}

/** Whether the text is this unit under any of its names. Other units are never converted. */
export function isUnit(text: string, unit: string): boolean {
  const names = UNIT_ALIASES.find((aliases) => aliases.includes(normalizeName(unit))) ?? [
    normalizeName(unit),
  ];
  return names.includes(normalizeName(text));
}
