/** The SQL statements that write rows. The caller must have validated the rows. */
import { sql } from 'kysely';
import { chunk, map, sortBy } from 'lodash-es';
import { formatInstant } from '../../schema/calendar.ts';
import { storedFields } from '../../schema/fields.ts';
import { isEmpty, type Json, type Row, type Values } from '../../schema/json.ts';
import type { Entity, Field } from '../../schema/model.ts';
import { queryRows, type Sql, materialized } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../runtime.ts';
import { decode } from '../query/read.ts';
import { rowSet } from '../database/row-set.ts';

const ROWS_PER_STATEMENT = 5000;

/** Inserts the rows in order and gives their ids. */
export async function insertRows(
  db: Sql,
  entity: Entity,
  rows: Values[],
  onProgress?: (done: number) => void,
): Promise<number[]> {
  const fields = storedFields(entity).filter((field) => rows.some((row) => !isEmpty(row[field.name])));
  const columns = sql.join([sql`version`, ...fields.map((field) => sql.id(columnOf(field)))]);
  const ids: number[] = [];
  for (const batch of chunk(rows, ROWS_PER_STATEMENT)) {
    const inserted = await queryRows<Row>(
      db,
      sql`
      insert into ${sql.table(entity.table)} (${columns})
      select ${columns} from (select 1 as version, * from ${rowSet(fields, batch)} batch) batch returning id`,
    );
    // Ids are assigned in order, but a cluster returns them shard by shard.
    ids.push(...sortBy(map(inserted, 'id')));
    onProgress?.(ids.length);
  }
  return ids;
}

export async function updateRows(
  db: Sql,
  entity: Entity,
  fields: Field[],
  rows: Row[],
  { keepsVersion = false } = {},
): Promise<void> {
  const changes = fields.map(
    (field) => sql`${sql.id(columnOf(field))} = ${sql.id('changed', columnOf(field))}`,
  );
  for (const batch of chunk(rows, ROWS_PER_STATEMENT)) {
    await sql`
      update ${sql.table(entity.table)} stored set ${sql.join([sql`version = stored.version + ${sql.lit(keepsVersion ? 0 : 1)}`, ...changes])}
      from ${materialized(rowSet([entity.id, ...fields], batch))} changed where stored.id = changed.id`.execute(
      db,
    );
  }
}

/** Converts a row of `select *` to unmasked values by field name. */
export function decodeStoredRow(entity: Entity, raw: Record<string, unknown>): Row {
  const values = storedFields(entity).map((field): [string, Json] => [
    field.name,
    decode(raw[columnOf(field)], field),
  ]);
  return { ...Object.fromEntries(values), id: raw.id as number, version: raw.version as number };
}

/** The values that a stamp field can record. */
export function stampValuesOf({ caller, catalog, now }: Context): Record<string, string | undefined> {
  return {
    time: formatInstant(now),
    user: caller.name,
    login: caller.login,
    unit: caller.unit?.name ?? caller.name,
    division: caller.region ?? catalog.region.code,
  };
}

/** Who writes and when, for the fields that record it. */
export function stampsOf(entity: Entity, context: Context, moment: 'create' | 'write'): Values {
  const stampValues = stampValuesOf(context);
  const stamped = storedFields(entity).filter(
    ({ stamp }) => stamp && (moment === 'create' || stamp.startsWith('write')),
  );
  return Object.fromEntries(
    stamped.map(({ name, stamp = '' }) => [name, stampValues[stamp.replace(/^[a-z]+/, '').toLowerCase()]]),
  );
}
