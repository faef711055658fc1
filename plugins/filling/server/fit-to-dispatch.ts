/** A save rule for rows that send a full cylinder out of its station, such as the lines of a delivery order. */
import { difference, intersection, keyBy, map, reject } from 'lodash-es';
import {
  type Context,
  type EntityRow,
  findStoredRows,
  msg,
  queryRows,
  type SaveRule,
  sql,
  withoutScope,
} from 'qiping/plugin';
import type { Reason } from '../protocol.ts';
import { judgePermit, type PermitRequest, readPermitFacts, reasonTitle } from './permit.ts';

interface UnfitCylinder {
  id: number;
  barcode: string;
  reasons: Reason[];
}

/** These would refuse the next filling, but say nothing against a cylinder that is full already. */
const ABOUT_THE_NEXT_FILLING: Reason[] = ['noBeforeCheck', 'tooFrequent', 'locked'];

/** These stay with the gas in the cylinder until it is filled again. */
const OVERFILLED: Reason[] = ['overWeight', 'overPressure'];

async function readLastVerdicts({ db }: Context, cylinderIds: number[]): Promise<Map<number, Reason[]>> {
  const fillings = await queryRows<{ id: number; verdicts: Reason[] }>(
    db,
    sql`
    select distinct on (cylinder_id) cylinder_id as id, verdicts from filling
    where cylinder_id = any (${cylinderIds}::bigint[]) and state <> 'voided' order by cylinder_id, begin_time desc`,
  );
  return new Map(fillings.map(({ id, verdicts }) => [id, verdicts]));
}

const requestFor = ({ barcode, stationId }: EntityRow<'cylinder'>): PermitRequest => ({ barcode, stationId });

/** Finds those of the cylinders that would be refused a permit at their owner's station, or were overfilled. */
export async function findUnfitCylinders(context: Context, ids: unknown[]): Promise<UnfitCylinder[]> {
  const cylinders = await findStoredRows(
    withoutScope(context, 'a permit reads the whole archive'),
    'cylinder',
    'id',
    ids,
  );
  if (cylinders.length === 0) return [];
  const facts = await readPermitFacts(context, cylinders.map(requestFor));
  const lastVerdicts = await readLastVerdicts(context, map(cylinders, 'id'));
  return cylinders.flatMap((cylinder) => {
    const { findings } = judgePermit(context, requestFor(cylinder), facts);
    const reasons = [
      ...difference(map(reject(findings, { response: 'warn' }), 'reason'), ABOUT_THE_NEXT_FILLING),
      ...intersection(lastVerdicts.get(cylinder.id), OVERFILLED),
    ];
    return reasons.length > 0 ? { id: cylinder.id, barcode: cylinder.barcode, reasons } : [];
  });
}

/** A row whose `direction` is not `out` passes, because an unfit cylinder must be able to come back. */
export const fitToDispatch: SaveRule = async (drafts, context) => {
  const outgoing = drafts.filter(({ values }) => (values.direction ?? 'out') === 'out');
  const unfit = keyBy(await findUnfitCylinders(context, map(outgoing, 'values.cylinderId')), 'id');
  for (const { values, problems } of outgoing) {
    const cylinder = unfit[Number(values.cylinderId)];
    if (!cylinder) continue;
    const reasons = cylinder.reasons.map((reason) => reasonTitle(context, reason)).join(', ');
    problems.push({
      field: 'cylinderId',
      message: msg('{barcode} 不能发出：{reasons}', { barcode: cylinder.barcode, reasons }),
    });
  }
};
