import { chunk } from 'lodash-es';
import {
  applyUpdates,
  type Effect,
  type EntityHooks,
  type EntityRow,
  queryRows,
  sql,
  switchEntity,
} from 'qiping/plugin';

const BATCH_SIZE = 2000;

/** When a station moves to another division, its cylinders move with it. Past records stay where they were made. */
export const moveWithStation: Effect = async (rows, context) => {
  const { db } = context;
  for (const { id } of rows) {
    const cylinders = await queryRows<Pick<EntityRow<'cylinder'>, 'id'>>(
      db,
      sql`select id from cylinder where station_id = ${id} order by id`,
    );
    // Saving a cylinder makes the archive's rule derive its division again.
    for (const batch of chunk(cylinders, BATCH_SIZE))
      await applyUpdates(switchEntity(context, 'cylinder', '变更辖区'), batch);
  }
};

/** Builds hooks on `station` that keep these tables' rows for a station in the same division as the station. */
export function followStationDivision(...tables: string[]): EntityHooks<EntityRow<'station'>> {
  return {
    async afterSave({ row, before, changed }, { db }) {
      if (!before || !changed('divisionCode')) return;
      for (const table of tables)
        await sql`update ${sql.table(table)} set division_code = ${row.divisionCode} where station_id = ${row.id}`.execute(
          db,
        );
    },
  };
}
