import { CITY_REGULATOR } from '../actions.ts';
import type { CylinderBatch } from '../archive/batches.ts';
import type { Units } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';

/** Some cylinders came to their station from another one. */
export async function addPastTransfers(
  { add, random }: DemoContext,
  { stations }: Units,
  { cylinders }: CylinderBatch,
): Promise<void> {
  const transfers = cylinders
    .filter(({ kind }, index) => kind.category < 3 && index % 37 === 2)
    .map(({ row, station: { id, stationType } }) => ({
      cylinderId: row.id,
      stationId: random.pick(stations.filter((other) => other.stationType === stationType && other.id !== id))
        .id,
      receiverId: id,
      cylinderBarcode: row.barcode,
      state: 'approved',
      applyTime: row.recordTime,
      auditUser: CITY_REGULATOR,
      auditTime: row.recordTime,
      time: row.recordTime,
    }));
  await add('transfer', transfers);
}
