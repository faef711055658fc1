/** Plain reads and writes of the server's own tables, with keys as TypeScript spells them. */
import { camelCase, isPlainObject, mapKeys, mapValues, snakeCase } from 'lodash-es';
import type { Sql } from './database-types.ts';

const asColumns = (record: object): Record<string, unknown> =>
  mapValues(
    mapKeys(record, (_, key) => snakeCase(key)),
    (value: unknown) => (isPlainObject(value) || Array.isArray(value) ? JSON.stringify(value) : value),
  );

/** The rows of a table whose columns equal `key`, with names in camel case. */
export async function selectRecords<T>(db: Sql, table: string, key: object = {}): Promise<T[]> {
  const rows = await db
    .selectFrom(table)
    .selectAll()
    .where((where) => where.and(asColumns(key)))
    .execute();
  return rows.map((row) => mapKeys(row, (_, column) => camelCase(column)) as T);
}

/** Puts `records`, which may be none, in place of all that have the key. */
export async function replaceRecords(db: Sql, table: string, key: object, records: object[]): Promise<void> {
  await db
    .deleteFrom(table)
    .where((where) => where.and(asColumns(key)))
    .execute();
  if (records.length > 0)
    await db
      .insertInto(table)
      .values(records.map((record) => asColumns({ ...record, ...key })))
      .execute();
}
