/** The values that are derived, and the checks that are made, whenever a cylinder is added, changed or imported. */
import { compact, map, omit, reject } from 'lodash-es';
import {
  caseKey,
  changesAny,
  type Draft,
  type EntityRow,
  equalsIgnoringCase,
  findStoredRows,
  formatInstant,
  monthOf,
  msg,
  queryRows,
  type SaveRule,
  type Sql,
  sql,
  type Values,
  withoutScope,
  type WriteContext,
} from 'qiping/plugin';
import { APPROVAL, STATUS, VEHICLE } from '../codes.ts';
import { endOfLife, nextInspection, validateCylinderDates } from '../service-life.ts';
import { findMissingLimit, rateBySpec, validateTare } from '../specs.ts';
import { createAutomaticAudit } from './automatic-audit.ts';
import { type CylinderKind, findCylinderKind, loadRuleBook, type RuleBook } from './rule-book.ts';
import { identifyUserUnits } from './user-units.ts';

/** The next inspection is required, but a draft has none until this rule derives it. */
type Cylinder = Omit<EntityRow<'cylinder'>, 'nextInspectionDate'> & { nextInspectionDate: string | null };

const DATE_INPUTS = ['typeId', 'mediumId', 'makeDate', 'lastInspectionDate', 'isAssessed', 'endOfUse'];
const SPEC_INPUTS = ['typeId', 'mediumId', 'spec', 'volume'];

async function readDivisionCodes(
  context: WriteContext,
  name: 'station' | 'department',
  drafts: Draft<Cylinder>[],
): Promise<Map<unknown, string>> {
  const units = await findStoredRows(
    withoutScope(context, "the cylinder takes its units' own settings"),
    name,
    'id',
    drafts.map(({ values }) => values[`${name}Id`]),
  );
  return new Map(units.map(({ id, divisionCode }) => [id, divisionCode]));
}

function deriveAndValidateDates(draft: Draft<Cylinder>, kind: CylinderKind, thisMonth: string): void {
  const { values, problems } = draft;
  if (changesAny(draft, 'nextInspectionDate')) values.givenNextDate = values.nextInspectionDate ?? null;
  else if (changesAny(draft, 'givenNextDate')) values.nextInspectionDate = values.givenNextDate;
  // When only the other dates change, a derived month is recalculated. A month that a user entered can only move
  // earlier.
  else values.nextInspectionDate = nextInspection(values, values.givenNextDate, kind);
  const problem = validateCylinderDates(values, kind, thisMonth);
  if (problem) problems.push(problem);
  values.scrapDate = endOfLife(values, kind);
  values.nextInspectionDate ??= nextInspection(values, null, kind);
}

function applySpecRating(
  { values, warnings }: Draft<Cylinder>,
  { byPressure }: CylinderKind,
  { specs }: RuleBook,
): void {
  const rating = rateBySpec(values, specs);
  Object.assign(values, omit(rating, 'warning'));
  if (rating.warning) warnings.push({ field: 'spec', message: rating.warning });
  warnings.push(...compact([findMissingLimit(rating, byPressure)]));
}

/**
 * The tare is checked again on approval, because the spec may have been given its range after the application was made.
 */
function checkTare(draft: Draft<Cylinder>, { specs }: RuleBook): void {
  const { values, problems } = draft;
  const isBeingApproved = changesAny(draft, 'approvalStatus') && values.approvalStatus === APPROVAL.approved;
  if (!isBeingApproved && !changesAny(draft, ...SPEC_INPUTS, 'selfWeight')) return;
  const message = validateTare(values, values.selfWeight, specs);
  if (message) problems.push({ field: 'selfWeight', message });
}

/** A stored row is validated only where it changes, so that a corrected rule does not block an edit of its remark. */
function applyKindRules(draft: Draft<Cylinder>, ruleBook: RuleBook, thisMonth: string): void {
  const { values, problems } = draft;
  const kind = findCylinderKind(values, ruleBook);
  if (!kind) {
    const media = ruleBook.kinds
      .filter(({ typeId }) => typeId === values.typeId)
      .map(({ mediumName }) => msg(mediumName));
    if (changesAny(draft, 'typeId', 'mediumId'))
      problems.push({ field: 'mediumId', message: msg('这个品种只能充装：{media}', { media }) });
    return;
  }
  values.category = kind.category;

  if (changesAny(draft, ...DATE_INPUTS, 'nextInspectionDate', 'givenNextDate'))
    deriveAndValidateDates(draft, kind, thisMonth);
  if (changesAny(draft, ...SPEC_INPUTS, 'nominalWorkingPressure')) applySpecRating(draft, kind, ruleBook);
  checkTare(draft, ruleBook);
}

function checkNewCylinder({ values, problems, warnings }: Draft<Cylinder>): void {
  if (values.cylinderStatus === STATUS.deleted)
    problems.push({ field: 'cylinderStatus', message: msg('不能登记已删除的气瓶') });
  const missingFields =
    values.category === VEHICLE
      ? (['departmentId', 'plateNum'] as const).filter((field) => !values[field])
      : [];
  for (const field of missingFields) warnings.push({ field, message: msg('车用气瓶应填写，请尽快补上') });
}

function recordStateChanges(draft: Draft<Cylinder>, user: string, time: string): void {
  const { values, before } = draft;
  if (before ? changesAny(draft, 'cylinderStatus') : values.cylinderStatus !== STATUS.normal) {
    Object.assign(values, { statusUser: user, statusTime: time });
    if (!changesAny(draft, 'isSelfStopped')) values.isSelfStopped = null;
  }
  // A cancelled application releases its barcode, because it never became a cylinder.
  if (values.approvalStatus === APPROVAL.cancelled && changesAny(draft, 'approvalStatus'))
    values.barcode = `${values.barcode}#${values.id}`;
  if (
    changesAny(draft, 'approvalStatus') &&
    [values, before].some((row) => row?.approvalStatus === APPROVAL.approved)
  )
    values.approvedTime ??= before?.approvalStatus === APPROVAL.approved ? (before.auditTime ?? time) : time;
}

const wasEverApproved = ({ approvalStatus, approvedTime }: Values): boolean =>
  approvalStatus === APPROVAL.approved || Boolean(approvedTime);

/** A barcode belongs to one cylinder for ever, also after its tag has been replaced. */
async function rejectFormerBarcodes(drafts: Draft<Cylinder>[], db: Sql): Promise<void> {
  const withNewBarcode = drafts.filter((draft) => draft.values.barcode && changesAny(draft, 'barcode'));
  if (withNewBarcode.length === 0) return;
  const keys = withNewBarcode.map(({ values }) => caseKey(values.barcode));
  const former = await queryRows<Pick<EntityRow<'cylinder'>, 'barcode'>>(
    db,
    sql`
    select distinct upper(past.barcode) as barcode from cylinder_past past join cylinder on cylinder.id = cylinder_id
    where upper(past.barcode) = any (${keys}::text[]) and past.barcode <> cylinder.barcode`,
  );
  const barcodes = new Set<unknown>(map(former, 'barcode'));
  for (const { values, before, problems } of withNewBarcode) {
    if (barcodes.has(caseKey(values.barcode)))
      problems.push({ field: 'barcode', message: msg('是一张已更换的旧标签，不能再用') });
    else if (before && wasEverApproved(before) && equalsIgnoringCase(before.barcode, values.barcode))
      problems.push({ field: 'barcode', message: msg('与原条码只是大小写不同，仍是同一个条码') });
  }
}

export const cylinderRule: SaveRule<Cylinder> = async (drafts, context) => {
  const { db, now, caller } = context;
  const ruleBook = await loadRuleBook(db);
  await identifyUserUnits(drafts, context);
  const [stations, departments] = [
    await readDivisionCodes(context, 'station', drafts),
    await readDivisionCodes(context, 'department', drafts),
  ];
  const applications = map(reject(drafts, 'before'), 'values');
  const decide =
    applications.length > 0 ? await createAutomaticAudit(context, ruleBook, applications) : undefined;
  const [thisMonth, time] = [monthOf(now), formatInstant(now)];
  await rejectFormerBarcodes(drafts, db);
  for (const draft of drafts) {
    const { values, before, warnings } = draft;
    if (before?.issuedNo && changesAny(draft, 'plateNum', 'departmentId'))
      draft.problems.push({
        field: 'plateNum',
        message: msg('已发使用登记证的气瓶不能改车牌和使用单位，请先注销登记证'),
      });
    applyKindRules(draft, ruleBook, thisMonth);
    // A vehicle's cylinder belongs to the division of its user unit. A new user unit takes the station's division.
    values.divisionCode =
      (values.category === VEHICLE && departments.get(values.departmentId)) ||
      (stations.get(values.stationId) as string);
    if (!before) {
      checkNewCylinder(draft);
      Object.assign(values, decide?.(values));
      if (values.holds)
        warnings.push({ message: msg('已提交申请，审批通过后才列入档案、才能充装'), isOutcome: true });
    }
    recordStateChanges(draft, caller.name, time);
  }
};
