/**
 * Grows a small city into a large one by copying its cylinders with their inspections. Their fillings and checks are
 * copied to other days of the year.
 */
import { sql } from 'kysely';
import { getOrThrow, storedFields } from '../../engine/schema/fields.ts';
import type { Entity } from '../../engine/schema/model.ts';
import { queryRows, type Sql } from '../../engine/server/database/database.ts';
import { createRollup } from '../../engine/server/database/rollup-tables.ts';
import { columnOf } from '../../engine/server/database/tables.ts';
import { catalogFor, type Runtime } from '../../engine/server/runtime.ts';

/** An SQL expression for each column that changes. In it, `copy` is the number of the copy. */
type Changes = Record<string, string>;

const changed = (columns: string[], change: (column: string) => string): Changes =>
  Object.fromEntries(columns.map((column) => [column, change(column)]));

const renamed = (...columns: string[]): Changes => changed(columns, (column) => `${column} || '-' || copy`);

/** Moves each copy further into the past. A time that would be over a year old wraps around by 365 days. */
function moved(times: number, anchor: string, ...others: string[]): Changes {
  const back = `(copy * 365 / ${times}) * interval '1 day'`;
  const round = `case when ${anchor} - ${back} < now() - interval '366 days' then interval '365 days' else interval '0' end`;
  return changed([anchor, ...others], (column) => `${column} - ${back} + ${round}`);
}

/** Rows are inserted in time order, as they would have arrived. Indexes and roll-ups are faster to build afterwards. */
async function copyRows(db: Sql, entity: Entity, times: number, changes: Changes): Promise<void> {
  const { table, partition } = entity;
  const columns = [...('id' in changes ? ['id'] : []), ...storedFields(entity).map(columnOf)];
  const indexes = await queryRows<{ name: string; definition: string }>(
    db,
    sql`select indexrelid::regclass::text as name, replace(pg_get_indexdef(indexrelid), ' ON ONLY ', ' ON ') as definition
      from pg_index where indrelid = ${table}::regclass and not indisprimary`,
  );
  for (const statement of [
    ...indexes.map(({ name }) => `drop index ${name}`),
    `insert into ${table} (${columns.map((column) => `"${column}"`).join(', ')})
      select ${columns.map((column) => changes[column] ?? `"${column}"`).join(', ')}
      from ${table}, generate_series(1, ${times - 1}) copy order by ${changes[columnOf(partition?.by ?? entity.id)] ?? 'copy, id'}`,
    ...indexes.map(({ definition }) => definition),
    ...entity.rollups.flatMap((rollup) => createRollup(entity, rollup)),
  ])
    await sql.raw(statement).execute(db);
}

export async function grow(runtime: Runtime, times: number): Promise<void> {
  await runtime.database.sql.transaction().execute(async (db) => {
    await sql`set local session_replication_role = replica; set local work_mem = '1GB'`.execute(db);
    const [{ last } = { last: 0 }] = await queryRows<{ last: number }>(
      db,
      sql`select max(id) as last from cylinder`,
    );
    const ofCopy = { cylinder_id: `cylinder_id + copy * ${last}` };
    const copies: Record<string, Changes> = {
      cylinder: { id: `id + copy * ${last}`, ...renamed('barcode', 'serial_number') },
      inspection: { ...ofCopy, ...renamed('cylinder_barcode') },
      filling: {
        ...ofCopy,
        ...renamed('cylinder_barcode', 'filling_guid'),
        ...moved(times, 'begin_time', 'end_time', 'previous_time', 'insert_time'),
      },
      fillingCheck: {
        ...ofCopy,
        ...renamed('cylinder_barcode', 'guid'),
        ...moved(times, 'time', 'insert_time'),
      },
    };
    for (const [name, changes] of Object.entries(copies))
      await copyRows(db, getOrThrow(catalogFor(runtime).entities, name), times, changes);
    await sql`select setval(pg_get_serial_sequence('cylinder', 'id'), ${times * last})`.execute(db);
    // Mark the past as scanned, as in a running installation. Otherwise the next scan would read the whole year
    // during a timed run.
    await sql`update warning_scan set last_filling_id = (select max(id) from filling),
      last_check_id = (select max(id) from filling_check)`.execute(db);
  });
  await sql`vacuum analyze`.execute(runtime.database.sql);
}
