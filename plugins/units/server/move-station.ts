import { sql } from 'kysely';
import { chunk } from 'lodash-es';
import { rowsOf } from '../../../engine/server/database/database.ts';
import type { Effect } from '../../../engine/server/plugin.ts';
import { revise, turnTo } from '../../../engine/server/write/revise.ts';

const CYLINDERS_AT_A_TIME = 2000;

/**
 * When a station moves to another division, its cylinders and its own rules move with it. Past records stay where they
 * were made.
 */
export const moveWithStation: Effect = async (rows, writing) => {
  const { db } = writing;
  for (const { id, divisionCode } of rows) {
    for (const table of ['lock_rule', 'filling_limit', 'vehicle_pass'])
      await sql`update ${sql.id(table)} set division_code = ${divisionCode} where station_id = ${id}`.execute(
        db,
      );
    const cylinders = await rowsOf<{ id: number }>(
      db,
      sql`select id from cylinder where station_id = ${id} order by id`,
    );
    // Saving a cylinder makes the archive's rule derive its division again.
    for (const batch of chunk(cylinders, CYLINDERS_AT_A_TIME))
      await revise(turnTo(writing, 'cylinder', '变更辖区'), batch);
  }
};
