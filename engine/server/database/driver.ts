/** The settings of the pg driver that both databases share. */
import { memoize, uniqueId } from 'lodash-es';
import pg from 'pg';
import { numberOrText } from '../../schema/decimal-text.ts';
import { PREPARED } from './database.ts';

const { INT8, NUMERIC, DATE } = pg.types.builtins;

export const TYPE_PARSERS = new pg.TypeOverrides();
TYPE_PARSERS.setTypeParser(INT8, Number);
TYPE_PARSERS.setTypeParser(NUMERIC, numberOrText);
// Keep a date as text. As a Date at local midnight it could print as the day before.
TYPE_PARSERS.setTypeParser(DATE, String);

const statementNameOf = memoize<(text: string) => string>(() => uniqueId('statement'));

/** Kysely has no prepared statements, so `queryPrepared` marks its text. pg prepares any statement that has a name. */
export function toQueryConfig(text: string, values: unknown[]): pg.QueryConfig {
  return { text, values, name: text.startsWith(PREPARED) ? statementNameOf(text) : undefined };
}
