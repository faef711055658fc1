/** A rejection is remembered for the physical cylinder, even if the application's row is later changed or cancelled. */
import {
  caseKey,
  type EntityRow,
  groupIgnoringCase,
  queryRows,
  type Sql,
  sql,
  type Values,
} from 'qiping/plugin';

type Rejection = Pick<EntityRow<'cylinder'>, 'barcode' | 'serialNumber' | 'vendorId' | 'stationId'>;

/**
 * Returns a function that tells whether a person has rejected or rolled back one of these cylinders before. It matches
 * by barcode, or by serial number with the same manufacturer or station. A database trigger records each such decision.
 */
export async function loadPastRejections(
  db: Sql,
  applications: Values[],
): Promise<(values: Values) => boolean> {
  const keys = (name: string): string[] => applications.map((values) => caseKey(String(values[name] ?? '')));
  const rejections = await queryRows<Rejection>(
    db,
    sql`
    select barcode, serial_number as "serialNumber", vendor_id as "vendorId", station_id as "stationId"
    from cylinder_rejection
    where upper(barcode) = any (${keys('barcode')}::text[]) or upper(serial_number) = any (${keys('serialNumber')}::text[])`,
  );
  const byBarcode = groupIgnoringCase(rejections, ({ barcode }) => barcode);
  const bySerial = groupIgnoringCase(rejections, ({ serialNumber }) => serialNumber);
  return ({ barcode, serialNumber, vendorId, stationId }) =>
    byBarcode.has(String(barcode ?? '')) ||
    (bySerial.get(String(serialNumber)) ?? []).some(
      (rejection) => rejection.vendorId === vendorId || rejection.stationId === stationId,
    );
}
