import { filter, times, zipObject } from 'lodash-es';
import { dayOf } from '../../../engine/schema/calendar.ts';
import { VEHICLE } from '../../../plugins/archive/codes.ts';
import { VEHICLE_INSPECTION_ITEMS } from '../../../plugins/inspection/server/inspection-rule.ts';
import { actAs } from '../actions.ts';
import type { Unit, Units } from '../archive/units.ts';
import type { DemoContext } from '../context.ts';
import { GOOD } from '../inspection/inspections.ts';
import { findAvailableCylinders } from '../registration/available-cylinders.ts';

/** Two inspections that wait at each step of a vehicle's report, one that has been returned, and one signed today. */
export async function addVehicleReports(demo: DemoContext, { institutions, stations }: Units): Promise<void> {
  const institution = institutions[0] as Unit;
  const [inspector, auditor, approver] = [
    actAs(demo, institution, 'inspector'),
    actAs(demo, institution, 'auditor'),
    actAs(demo, institution, 'approver'),
  ];
  const seven = zipObject(
    VEHICLE_INSPECTION_ITEMS,
    times(VEHICLE_INSPECTION_ITEMS.length, () => GOOD),
  );
  for (const [index, { barcode }] of (
    await findAvailableCylinders(demo, filter(stations, { institution, stationType: VEHICLE }), 8)
  ).entries()) {
    const { id } = await inspector('VehicleCylinder/VcInspectionList', 'add', {
      ...seven,
      cylinderBarcode: barcode,
      reportCode: `CY${barcode.slice(-7)}`,
      inspectionDay: dayOf(demo.now),
      result: 1,
      waterTestPressure: 30,
    });
    const isSigned = index === 7;
    if (index < 5 || isSigned) await inspector('VehicleCylinder/VcInspectionList', 'submit', { id });
    if (index === 4)
      await auditor('VehicleCylinder/VcInspectionAudit', 'return', { id, opinion: '请补上水压试验的照片' });
    else if (index === 0 || index === 2 || isSigned)
      await auditor('VehicleCylinder/VcInspectionAudit', 'examine', { id });
    if (isSigned) await approver('VehicleCylinder/VcInspectionApproval', 'sign', { id });
  }
}
