/** A cylinder changes its owner: one station offers it, the other receives it, and a regulator approves. */
import { compact, filter, find, map } from 'lodash-es';
import {
  applyUpdates,
  type Effect,
  entersState,
  type EntityRow,
  type FieldProblem,
  findStoredRows,
  formatInstant,
  msg,
  type SaveRule,
  switchEntity,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL, STATUS } from '../../archive/index.ts';
import {
  AUTOMATIC_AUDITOR,
  cylinderConflict,
  getDivisionParameter,
  resolveDraftCylinders,
  validateCylinderStatus,
} from '../../archive/server/index.ts';

function validateTransfer(
  context: WriteContext,
  values: Values,
  cylinder: EntityRow,
  receiver: EntityRow | undefined,
): FieldProblem | undefined {
  const barcode = String(cylinder.barcode);
  const statusProblem = validateCylinderStatus(
    context,
    cylinder,
    [STATUS.normal, STATUS.stopped],
    values.stationId,
  );
  if (statusProblem) return statusProblem;
  if (receiver?.id === cylinder.stationId)
    return { field: 'receiverId', message: msg('{barcode} 本来就属于这个单位', { barcode }) };
  if (!receiver?.isValid) return { field: 'receiverId', message: msg('该单位已停用') };
  if (receiver.stationType !== cylinder.category)
    return { field: 'receiverId', message: msg('该单位不充装 {barcode} 这一类气瓶', { barcode }) };
  return undefined;
}

export const transferRule: SaveRule = async (drafts, context) => {
  const active = drafts.filter((draft) => entersState(draft, 'offered', 'received', 'approved'));
  const receivers = await findStoredRows(
    withoutScope(context, 'the receiver is another station'),
    'station',
    'id',
    map(active, 'values.receiverId'),
  );
  const time = formatInstant(context.now);
  const cylinders = await resolveDraftCylinders(active, context);
  const amendments = await findStoredRows(
    withoutScope(context, 'any open amendment blocks a transfer'),
    'amendment',
    'cylinderId',
    map(active, 'values.cylinderId'),
  );
  const amended = new Set(map(filter(amendments, { state: APPROVAL.pending }), 'cylinderId'));
  for (const [{ values, problems }, cylinder] of cylinders) {
    values.stationId ??= cylinder.stationId;
    if (amended.has(cylinder.id))
      problems.push(cylinderConflict(cylinder, '{barcode} 还有待审批的申请，请先办完或撤回'));
    problems.push(
      ...compact([
        validateTransfer(context, values, cylinder, find(receivers, { id: Number(values.receiverId) })),
      ]),
    );
    if (values.state === 'received' && !getDivisionParameter(context, cylinder.divisionCode, 'auditTransfer'))
      Object.assign(values, { state: 'approved', auditUser: AUTOMATIC_AUDITOR, auditTime: time });
    if (values.state === 'approved') values.time = time;
  }
};

/** The fillings are not touched: each stays with the station that made it. */
export const handOver: Effect = async (rows, context) => {
  const changes = filter(rows, { state: 'approved' }).map(({ cylinderId, receiverId }) => ({
    id: Number(cylinderId),
    stationId: receiverId,
  }));
  await applyUpdates(switchEntity(context, 'cylinder', '过户'), changes);
};
