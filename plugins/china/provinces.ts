import provinces from './provinces.json' with { type: 'json' };

/** The one character that stands for a division's province on plates and certificates. */
export const getProvinceAbbreviation = (division: string): string =>
  (provinces as Record<string, string>)[division.slice(0, 2)] ?? '';
