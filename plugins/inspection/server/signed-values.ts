/**
 * A vehicle's report keeps a copy of the cylinder's details from when the inspector signed, so later changes do not
 * alter it.
 */
import { keyBy, map, mapValues } from 'lodash-es';
import {
  type Context,
  type Draft,
  entersState,
  type EntityRow,
  findRows,
  type WriteContext,
} from 'qiping/plugin';

/** Maps each stored copy to its source field. The source returns the current value until a copy is stored. */
const SOURCES = {
  signedDepartmentName: 'departmentName',
  signedPlateNum: 'plateNum',
  signedTypeName: 'typeName',
  signedMediumName: 'mediumName',
  signedVendorName: 'vendorName',
  signedSerialNumber: 'serialNumber',
  signedMakeDate: 'makeDate',
  signedInstitutionName: 'stationName',
  signedSendUnit: 'inspectionSendUnit',
  signedValveTypeName: 'valveTypeName',
} as const;

/** Stored in place of an empty value, so that a value filled in later does not appear on the report. */
const LEFT_EMPTY = '-';

/** What these stored reports would state if they were signed at this moment. */
export async function readValuesToSign(context: Context, ids: number[]): Promise<EntityRow[]> {
  if (ids.length === 0) return [];
  const fields = Object.values(SOURCES);
  const current = await findRows(context, 'inspection', { where: { id: ids }, retired: 'too', fields });
  const rows = current.map((row) => ({ id: row.id, ...mapValues(SOURCES, (source) => row[source]) }));
  return rows.map((row) => ({
    ...row,
    signedDepartmentName: row.signedDepartmentName ?? LEFT_EMPTY,
    signedPlateNum: row.signedPlateNum ?? LEFT_EMPTY,
  }));
}

export async function snapshotSignedValues(drafts: Draft[], context: WriteContext): Promise<void> {
  for (const { values } of drafts.filter((draft) => entersState(draft, 'returned')))
    Object.assign(
      values,
      mapValues(SOURCES, () => null),
    );
  const submitted = drafts.filter((draft) => draft.before && entersState(draft, 'submitted'));
  const current = keyBy(await readValuesToSign(context, map(submitted, 'values.id') as number[]), 'id');
  for (const { values } of submitted) Object.assign(values, current[Number(values.id)]);
}
