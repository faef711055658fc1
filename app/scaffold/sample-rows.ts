/** The cells of a new entity's sample rows. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { compact, map, range } from 'lodash-es';
import type { Module } from '../../engine/server/modules.ts';

export const SAMPLE_ROWS = range(1, 7);

export function cycleValues(values: string[]): string[] {
  return SAMPLE_ROWS.map((row) => values[(row - 1) % values.length] ?? '');
}

/** One column of another entity's sample rows, so that the new rows can refer to them. */
export function readSampleValues(modules: Module[], entity: string, field: string): string[] {
  const paths = modules.map(({ folder }) => join(folder, 'samples', `${entity}.csv`)).filter(existsSync);
  const rows = paths.flatMap((path) =>
    parse<Record<string, string>>(readFileSync(path), { columns: true, bom: true, relaxColumnCount: true }),
  );
  return compact(map(rows, field));
}
