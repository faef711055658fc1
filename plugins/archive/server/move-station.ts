import { sql } from 'kysely';
import { chunk } from 'lodash-es';
import { applyUpdates, type Effect, queryRows, switchEntity } from 'qiping/plugin';

const BATCH_SIZE = 2000;

/**
 * When a station moves to another division, its cylinders and its own rules move with it. Past records stay where they
 * were made.
 */
export const moveWithStation: Effect = async (rows, context) => {
  const { db } = context;
  for (const { id, divisionCode } of rows) {
    for (const table of ['lock_rule', 'filling_limit', 'vehicle_pass'])
      await sql`update ${sql.id(table)} set division_code = ${divisionCode} where station_id = ${id}`.execute(
        db,
      );
    const cylinders = await queryRows<{ id: number }>(
      db,
      sql`select id from cylinder where station_id = ${id} order by id`,
    );
    // Saving a cylinder makes the archive's rule derive its division again.
    for (const batch of chunk(cylinders, BATCH_SIZE))
      await applyUpdates(switchEntity(context, 'cylinder', '变更辖区'), batch);
  }
};
