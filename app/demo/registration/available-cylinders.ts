import { sql } from 'kysely';
import { map } from 'lodash-es';
import { queryRows } from '../../../engine/server/database/database.ts';
import type { Station } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';

export interface AvailableCylinder {
  id: number;
  barcode: string;
  stationId: number;
}

/**
 * Finds usable cylinders of these stations that no amendment or transfer involves. A tiny demo may have fewer than
 * `count`.
 */
export function findAvailableCylinders(
  { context }: DemoContext,
  stations: Station[],
  count: number,
): Promise<AvailableCylinder[]> {
  return queryRows(
    context.db,
    sql`
    select id, barcode, station_id as "stationId" from cylinder
    where station_id = any (${map(stations, 'id')}::bigint[]) and approval_status = 3 and cylinder_status = 0
      and not black_list and next_inspection_date > now() and id not in (select cylinder_id from amendment)
      and id not in (select cylinder_id from transfer)
    order by id desc limit ${count}`,
  );
}
