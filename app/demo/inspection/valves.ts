import { map } from 'lodash-es';
import type { Values } from '../../../engine/schema/json.ts';
import type { CylinderBatch } from '../archive/batches.ts';
import type { DemoCylinder } from '../archive/cylinders.ts';
import type { Units } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';

function generateValves({ random }: DemoContext, { row, station, inspections }: DemoCylinder): Values[] {
  const retaining = row.isInstalledPressureRetainingValue;
  const dates = [row.makeDate, ...map(inspections, 'month').slice(-1)].map((month) => `${month}-01`);
  return (row.category === 2 && retaining !== 2 ? dates : []).map((fitDate, index) => ({
    cylinderId: row.id,
    cylinderBarcode: row.barcode,
    valveNo: `F${random.digits(9)}`,
    model: 'QF-2',
    makerName: '浙江示范阀门有限公司',
    isRetaining: retaining === 1,
    fitDate,
    replaceDate: dates[index + 1],
    recordMan: station.operators[0],
  }));
}

export async function addValves(demo: DemoContext, _: Units, { cylinders }: CylinderBatch): Promise<void> {
  await demo.add(
    'valve',
    cylinders.flatMap((cylinder) => generateValves(demo, cylinder)),
  );
}
