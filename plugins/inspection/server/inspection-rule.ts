/** The values that are derived, and the checks that are made, when an inspection is recorded, signed or corrected. */
import { compact, filter, map, pick, some, sortBy } from 'lodash-es';
import {
  changesAny,
  checkNotInFuture,
  displayValue,
  type Draft,
  entersState,
  type EntityRow,
  type FieldProblem,
  formatInstant,
  isValidDraft,
  msg,
  type SaveRule,
  storedFields,
  type Values,
  type WriteContext,
} from 'qiping/plugin';
import { CONDEMNED, type CylinderDates, STATUS, VEHICLE } from '../../archive/index.ts';
import {
  cylinderConflict,
  type CylinderKind,
  findCylinderKind,
  findCylindersInScope,
  loadRuleBook,
  resolveDraftCylinders,
  validateCylinderStatus,
} from '../../archive/server/index.ts';
import { applyPass, validatePass, type InspectionPass } from '../outcome.ts';
import { loadApprovalValidator } from './approval.ts';
import { addSignatures } from './signatures-and-reports.ts';
import { snapshotSignedValues } from './signed-values.ts';

export type Inspection = EntityRow<'inspection'>;
type Cylinder = EntityRow<'cylinder'>;

export const INSPECTABLE_STATUSES = [STATUS.normal, STATUS.stopped, STATUS.returned, STATUS.lost];
export const VEHICLE_INSPECTION_ITEMS = [
  'windingLayer',
  'metal',
  'thread',
  'nondestructive',
  'hydrostatic',
  'bottleValve',
  'airTightness',
] as const;
const FAILED = /不合格|不通过/;

export function toInspectionPass({
  lastInspectionDate,
  givenNextDate,
  inspectionType,
}: Inspection): InspectionPass {
  return {
    month: lastInspectionDate,
    next: givenNextDate ?? null,
    isAssessment: inspectionType === 'assessment',
  };
}

export function pickCylinderDates(cylinder: CylinderDates): CylinderDates {
  return pick(cylinder, 'makeDate', 'lastInspectionDate', 'nextInspectionDate', 'isAssessed', 'endOfUse');
}

/** A pass with an item that failed contradicts itself, and nobody can know which was meant. */
function validateItems({ entity }: WriteContext, values: Values): FieldProblem | undefined {
  if (values.result === CONDEMNED)
    return values.scrapSentencedReason
      ? undefined
      : { field: 'scrapSentencedReason', message: msg('判废时必须填写') };
  const failed = storedFields(entity).find(
    (field) => field.suggests && FAILED.test(String(displayValue(values[field.name], field))),
  );
  return failed && { field: failed.name, message: msg('有不合格的项目，检验结论不能是合格') };
}

function validateInspection(
  context: WriteContext,
  { values, before }: Draft<Inspection>,
  cylinder: Cylinder,
  kind: CylinderKind | undefined,
): FieldProblem | undefined {
  const isCondemned = values.result === CONDEMNED;
  // A correction is about an earlier day, so the cylinder's current status does not matter.
  const statusProblem =
    before?.state === 'effective'
      ? undefined
      : validateCylinderStatus(
          context,
          cylinder,
          isCondemned ? [...INSPECTABLE_STATUSES, STATUS.scrapped] : INSPECTABLE_STATUSES,
        );
  if (statusProblem) return statusProblem;
  if (values.state === 'submitted' && !VEHICLE_INSPECTION_ITEMS.every((item) => values[item]))
    return { message: msg('七项检验都填写后才能提交，请先编辑') };
  if (Number(values.delayDays) < 0 && before?.state === 'effective')
    return { field: 'inspectionDay', message: msg('不能晚于这条记录录入的那一天') };
  if (!kind)
    return {
      field: 'cylinderBarcode',
      message: msg('这个品种没有该介质的检验周期，请先在气瓶品种中添加'),
    };
  const problem = checkNotInFuture(context, values, 'inspectionDay') ?? validateItems(context, values);
  const stated = {
    ...toInspectionPass(values),
    next: values.givenNextDate ? String(values.nextInspectionDate) : null,
  };
  if (problem || !isCondemned) return problem ?? validatePass(pickCylinderDates(cylinder), stated, kind);
  const [date, made] = [values.lastInspectionDate, cylinder.makeDate];
  return date < made
    ? { field: 'inspectionDay', message: msg('{date} 早于制造年月 {made}', { date, made }) }
    : undefined;
}

function deriveDates(
  draft: Draft<Inspection>,
  context: WriteContext,
  cylinder: Cylinder,
  kind: CylinderKind | undefined,
): void {
  const { values, before } = draft;
  const day = values.inspectionDay;
  values.lastInspectionDate = day.slice(0, 7);
  if (!before || (before.state !== 'effective' && changesAny(draft, 'inspectionDay')))
    values.operationTime = formatInstant(context.now);
  values.delayDays = (Date.parse(values.operationTime.slice(0, 10)) - Date.parse(day)) / 86_400_000;
  if (values.result === CONDEMNED) {
    Object.assign(values, { nextInspectionDate: null, givenNextDate: null });
    return;
  }
  if (changesAny(draft, 'nextInspectionDate')) values.givenNextDate = values.nextInspectionDate ?? null;
  // A derived month is recalculated from the day. A month that the inspector entered can only move earlier.
  else if (changesAny(draft, 'lastInspectionDate', 'inspectionType')) values.nextInspectionDate = null;
  if (kind)
    values.nextInspectionDate ??= applyPass(
      { ...pickCylinderDates(cylinder), lastInspectionDate: null },
      toInspectionPass(values),
      kind,
    ).nextInspectionDate;
}

function initializeInspection(
  { values, warnings }: Draft<Inspection>,
  cylinder: Cylinder,
  { caller, now, action }: WriteContext,
): void {
  // The division and category are copied, so that a later transfer does not change past statistics.
  Object.assign(values, { divisionCode: cylinder.divisionCode, inspectedCategory: cylinder.category });
  // Only a vehicle's inspection needs an auditor and an approver. Any other takes effect at once.
  if (cylinder.category !== VEHICLE)
    Object.assign(values, {
      state: 'effective',
      inspectorName: caller.name,
      inspectorTime: formatInstant(now),
    });
  else if (!some(action?.inputs, { field: { name: 'windingLayer' } }))
    warnings.push({
      field: 'cylinderBarcode',
      message: msg('车用气瓶的检验存为草稿，请到“车用气瓶检验录入”填好七项检验并提交'),
      isOutcome: true,
    });
}

export const inspectionRule: SaveRule<Inspection> = async (drafts, context) => {
  await addSignatures(drafts, context);
  await snapshotSignedValues(drafts, context);
  const active = drafts.filter((draft) => !entersState(draft, 'voided', 'returned'));
  const cylinders = await resolveDraftCylinders(active, context);
  // Since the inspection was recorded, the station's binding to the institution may have ended, or the cylinder changed
  // owner.
  const own = new Set(
    map(
      await findCylindersInScope(
        context,
        'id',
        filter(active, 'before').map(({ values }) => Number(values.cylinderId)),
      ),
      'id',
    ),
  );
  const ruleBook = await loadRuleBook(context.db);
  const validateApproval = await loadApprovalValidator(context, map(active, 'values.institutionId'));
  // Rows are processed by day, because a file may hold an assessment and a later inspection that depends on it.
  for (const [draft, cylinder] of sortBy([...cylinders], '0.values.inspectionDay')) {
    const { values, before, problems } = draft;
    const kind = findCylinderKind(cylinder, ruleBook);
    deriveDates(draft, context, cylinder, kind);
    const isOutOfScope = before && !own.has(cylinder.id);
    problems.push(
      ...compact([
        isOutOfScope
          ? cylinderConflict(cylinder, '{barcode} 没有档案，或不在您的权限范围内')
          : validateInspection(context, draft, cylinder, kind),
        // An institution whose approval has lapsed can still correct what it recorded earlier.
        before?.state !== 'effective' && validateApproval(values.institutionId, cylinder.category),
      ]),
    );
    if (!kind || !isValidDraft(draft)) continue;
    if (!before) initializeInspection(draft, cylinder, context);
    const pass = values.result === CONDEMNED ? undefined : toInspectionPass(values);
    if (!entersState(draft, 'effective')) continue;
    Object.assign(values, {
      priorInspectionDate: cylinder.lastInspectionDate,
      priorNextDate: cylinder.nextInspectionDate,
      priorStatus: cylinder.cylinderStatus,
    });
    if (pass) Object.assign(cylinder, applyPass(pickCylinderDates(cylinder), pass, kind));
  }
};
