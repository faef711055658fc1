import { fillPlaceholders } from 'qiping/plugin';
import { getProvinceAbbreviation } from '../china/index.ts';

export const SERIAL_PLACEHOLDER = '{serial}';

/** Fills in every placeholder of the template except the serial. Each resulting series is numbered from 1. */
export function buildCertificateSeries(template: string, division: string, day: string): string {
  const values: Record<string, string> = {
    province: getProvinceAbbreviation(division),
    division,
    year: day.slice(2, 4),
  };
  return fillPlaceholders(template, (name) => (Object.hasOwn(values, name) ? values[name] : undefined));
}

export const formatCertificateNumber = (series: string, serial: number): string =>
  series.replace(SERIAL_PLACEHOLDER, String(serial).padStart(5, '0'));
