/** A station's applications to change an approved cylinder: its data, its tag or its status. */
import { compact, groupBy, isEqual, isNil, map, omitBy, pick } from 'lodash-es';
import {
  applyUpdates,
  changesAny,
  checkNotInFuture,
  displayValue,
  type Draft,
  type Effect,
  entersState,
  type EntityRow,
  type FieldProblem,
  findStoredRows,
  formatInstant,
  getOrThrow,
  isValidDraft,
  lockRows,
  msg,
  type SaveRule,
  switchEntity,
  validateUpdates,
  validationMessage,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL, STATUS } from '../../archive/index.ts';
import {
  AUTOMATIC_AUDITOR,
  createChangeDescriber,
  cylinderConflict,
  getDivisionParameter,
  resolveDraftCylinders,
  resolveUserUnit,
  validateCylinderStatus,
} from '../../archive/server/index.ts';

const { normal, stopped, returned, lost, scrapped } = STATUS;
const IN_ARCHIVE = [normal, stopped, returned, lost];
const UPDATABLE = [
  'typeId',
  'mediumId',
  'vendorId',
  'serialNumber',
  'spec',
  'nominalWorkingPressure',
  'volume',
  'selfWeight',
  'makeDate',
  'lastInspectionDate',
  'nextInspectionDate',
  'endOfUse',
  'plateNum',
  'departmentId',
  'partyCode',
];

const CORRECTABLE = [...UPDATABLE, 'newBarcode', 'destroyMethod', 'destroyDate'];

interface AmendmentKind {
  /** The statuses that the cylinder may have. */
  from: number[];
  change(application: Values): Values;
  /** The parameter that says whether this kind needs an audit. Without one, it always does. */
  audit?: string;
}

const changeStatusTo =
  (cylinderStatus: number, more: Values = {}): AmendmentKind['change'] =>
  ({ reason }) => ({ ...more, cylinderStatus, statusReason: reason });

const KINDS: Record<string, AmendmentKind> = {
  update: { from: IN_ARCHIVE, change: (application) => omitBy(pick(application, UPDATABLE), isNil) },
  retag: { from: IN_ARCHIVE, change: ({ newBarcode }) => ({ barcode: newBarcode }) },
  stop: { from: [normal], change: changeStatusTo(stopped, { isSelfStopped: true }), audit: 'auditStop' },
  resume: { from: [stopped, returned, lost], change: changeStatusTo(normal), audit: 'auditStop' },
  cancel: { from: [...IN_ARCHIVE, scrapped], change: changeStatusTo(STATUS.cancelled), audit: 'auditCancel' },
  leave: { from: [normal, stopped], change: changeStatusTo(STATUS.transferredOut), audit: 'auditCancel' },
  scrap: {
    from: [...IN_ARCHIVE, scrapped],
    change: changeStatusTo(scrapped, { isDestroyed: true }),
    audit: 'auditScrap',
  },
};

const getAmendmentKind = ({ kind }: Values): AmendmentKind => KINDS[String(kind)] as AmendmentKind;

/** A next inspection in the application counts as explicitly given, even if the archive already has that month. */
function buildCylinderChange(application: Values, cylinder: EntityRow): EntityRow {
  const change = getAmendmentKind(application).change(application);
  return { ...change, givenNextDate: change.nextInspectionDate ?? cylinder.givenNextDate, id: cylinder.id };
}

function validateAmendment(
  context: WriteContext,
  values: Values,
  cylinder: EntityRow,
  transfers: EntityRow[],
): FieldProblem | undefined {
  const statusProblem = validateCylinderStatus(
    context,
    cylinder,
    getAmendmentKind(values).from,
    values.stationId,
  );
  if (statusProblem) return statusProblem;
  if (transfers.some(({ state }) => state === 'offered' || state === 'received'))
    return cylinderConflict(cylinder, '{barcode} 正在过户，请先办完或撤回');
  if (values.kind === 'retag' && !values.newBarcode)
    return { field: 'newBarcode', message: validationMessage('required') };
  if (values.kind === 'scrap' && !values.documents)
    return { field: 'documents', message: validationMessage('required') };
  return checkNotInFuture(context, values, 'destroyDate');
}

/** A station cannot resume a cylinder without an audit if somebody else stopped it. */
function needsAudit(context: WriteContext, application: Values, cylinder: EntityRow): boolean {
  const { audit } = getAmendmentKind(application);
  return (
    !audit ||
    getDivisionParameter(context, cylinder.divisionCode, audit) === true ||
    (application.kind === 'resume' && !cylinder.isSelfStopped)
  );
}

/** The user unit is resolved when the application is made, so that the regulator knows which one is being approved. */
async function resolveAmendmentUserUnit(
  draft: Draft,
  cylinder: EntityRow,
  context: WriteContext,
): Promise<void> {
  const { state, departmentId, partyCode } = draft.values;
  if (state === APPROVAL.approved || !(departmentId ?? partyCode)) return;
  const userIdentity = {
    stationId: cylinder.stationId,
    departmentId: departmentId ?? cylinder.departmentId,
    partyCode,
  };
  draft.values.departmentId =
    (await resolveUserUnit(draft, userIdentity, context, { isAdding: true })) || null;
}

/**
 * Validates each application against its cylinder when it is made, corrected and approved, and records what would
 * change.
 */
export const amendmentRule: SaveRule = async (drafts, context) => {
  const active = drafts.filter(
    (draft) => entersState(draft, APPROVAL.pending, APPROVAL.approved) || changesAny(draft, ...CORRECTABLE),
  );
  const cylinders = await resolveDraftCylinders(active, context);
  const transfers = groupBy(
    await findStoredRows(
      withoutScope(context, "another party's transfer blocks an amendment"),
      'transfer',
      'cylinderId',
      map(active, 'values.cylinderId'),
    ),
    'cylinderId',
  );
  for (const [{ values, problems }, cylinder] of cylinders)
    problems.push(...compact([validateAmendment(context, values, cylinder, transfers[cylinder.id] ?? [])]));
  for (const [draft, cylinder] of cylinders)
    if (isValidDraft(draft)) await resolveAmendmentUserUnit(draft, cylinder, context);
  const valid = [...cylinders].filter(([draft]) => isValidDraft(draft));
  const cylinderContext = switchEntity(context, 'cylinder', undefined);
  const previews = await validateUpdates(
    cylinderContext,
    valid.map(([{ values }, cylinder]) => buildCylinderChange(values, cylinder)),
  );
  const describeChanges = await createChangeDescriber(cylinderContext, previews);

  valid.forEach(([{ values, before, problems, warnings }, cylinder], index) => {
    const preview = previews[index] as Draft;
    const toAmendmentField = ({ field, message, isOutcome }: FieldProblem): FieldProblem => ({
      field: field === 'barcode' ? 'newBarcode' : field,
      message,
      isOutcome,
    });
    const changes = describeChanges(preview).map(({ field, was, is }) => ({
      name: field.title,
      value: `${was || '-'} → ${is || '-'} ${field.unit ?? ''}`.trim(),
    }));
    const barcode = String(cylinder.barcode);
    problems.push(...preview.problems.map(toAmendmentField));
    warnings.push(...preview.warnings.map(toAmendmentField));
    if (problems.length > 0) return;
    if (changes.length === 0)
      problems.push({ message: msg('{barcode} 的档案已经是这样，没有要改的', { barcode }) });
    else if (values.state === APPROVAL.approved && !isEqual(changes, values.changes))
      problems.push({
        message: msg('{barcode} 的档案在申请之后又有变化，请驳回，由申请单位重新提交', { barcode }),
      });
    Object.assign(values, { changes, stationId: cylinder.stationId });
    if (!before && !needsAudit(context, values, cylinder))
      Object.assign(values, {
        state: APPROVAL.approved,
        auditUser: AUTOMATIC_AUDITOR,
        auditTime: formatInstant(context.now),
      });
  });
};

export const applyAmendments: Effect = async (rows, context) => {
  const cylinders = await lockRows(
    withoutScope(context, 'an approved amendment changes its cylinder'),
    'cylinder',
    map(rows, 'cylinderId'),
  );
  for (const [kind, ofKind] of Object.entries(groupBy(rows, 'kind'))) {
    const auditAction = String(displayValue(kind, getOrThrow(context.entity.fields, 'kind')));
    await applyUpdates(
      switchEntity(context, 'cylinder', auditAction),
      ofKind.map((row) => buildCylinderChange(row, cylinders.get(row.cylinderId) as EntityRow)),
    );
  }
};

/** Applies the applications that were approved automatically when they were made. */
export const applyUnaudited: Effect = async (_, context, drafts) => {
  const approved = drafts.filter(({ before, values }) => !before && values.state === APPROVAL.approved);
  if (approved.length > 0) await applyAmendments(map(approved, 'values') as EntityRow[], context, approved);
};
