/** How pg is used, on either database. */
import { memoize, uniqueId } from 'lodash-es';
import pg from 'pg';
import { PREPARED } from './database.ts';

const { INT8, NUMERIC, DATE } = pg.types.builtins;

export const TYPES = new pg.TypeOverrides();
TYPES.setTypeParser(INT8, Number);
TYPES.setTypeParser(NUMERIC, Number);
// As a Date it would print as the day before.
TYPES.setTypeParser(DATE, String);

const nameOf = memoize<(text: string) => string>(() => uniqueId('statement'));

/** Kysely has no prepared statements. Those that ask for one get a name, which is how pg makes them. */
export function queryOf(text: string, values: unknown[]): pg.QueryConfig {
  return { text, values, name: text.startsWith(PREPARED) ? nameOf(text) : undefined };
}
