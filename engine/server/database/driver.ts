/** The settings of the pg driver that both databases share. */
import { memoize, uniqueId } from 'lodash-es';
import pg from 'pg';
import { PREPARED } from './database.ts';

const { INT8, NUMERIC, DATE } = pg.types.builtins;

export const TYPES = new pg.TypeOverrides();
TYPES.setTypeParser(INT8, Number);
TYPES.setTypeParser(NUMERIC, Number);
// Keep a date as text. As a Date at local midnight it could print as the day before.
TYPES.setTypeParser(DATE, String);

const nameOf = memoize<(text: string) => string>(() => uniqueId('statement'));

/** Kysely has no prepared statements, so `queryPrepared` marks its text. pg prepares any statement that has a name. */
export function queryOf(text: string, values: unknown[]): pg.QueryConfig {
  return { text, values, name: text.startsWith(PREPARED) ? nameOf(text) : undefined };
}
