import { map, range } from 'lodash-es';
import type { CityContext } from '../context.ts';
import { type DemoCylinder, generateCylinder } from './cylinders.ts';
import { buildStatusStamps } from './history.ts';
import type { Units } from './units.ts';

/** A city of any size is generated this many cylinders at a time. */
const BATCH_SIZE = 5000;
/** Only the newest cylinders have pictures, because those are the ones that a visitor opens. */
const PHOTOGRAPHED = 1000;

export interface CylinderBatch {
  cylinders: DemoCylinder[];
  photographed: Set<DemoCylinder>;
  /** The number of cylinders in the earlier batches. */
  offset: number;
}

/** Stores the city's cylinders, and yields each batch so that other steps can add its records. */
export async function* addCylinderBatches(demo: CityContext, units: Units): AsyncGenerator<CylinderBatch> {
  const total = demo.size.cylinders;
  for (const offset of range(0, total, BATCH_SIZE)) {
    const end = Math.min(offset + BATCH_SIZE, total);
    const cylinders = range(offset, end).map((index) => generateCylinder(demo, units, index + 1));
    for (const cylinder of cylinders) Object.assign(cylinder.row, buildStatusStamps(demo, cylinder));
    const stored = await demo.add('cylinder', map(cylinders, 'row'));
    cylinders.forEach(({ row }, index) => (row.id = stored[index]?.id));
    const photographed = new Set(cylinders.filter((_, index) => offset + index >= total - PHOTOGRAPHED));
    yield { cylinders, photographed, offset };
  }
}
