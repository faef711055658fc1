/** The values that are derived, and the checks that are made, whenever a cylinder is added, changed or imported. */
import { sql } from 'kysely';
import { compact, map, omit, reject } from 'lodash-es';
import { formatInstant, monthOf } from '../../../engine/schema/calendar.ts';
import type { Json, Values } from '../../../engine/schema/json.ts';
import { caseKey, equalsIgnoringCase } from '../../../engine/schema/letter-case.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { rowsOf, type Sql } from '../../../engine/server/database/database.ts';
import type { SaveRule } from '../../../engine/server/plugin.ts';
import { type Draft, touches, type Writing } from '../../../engine/server/write/draft.ts';
import { storedWith } from '../../../engine/server/write/revise.ts';
import { identifyUserUnits } from '../../units/server/user-units.ts';
import { APPROVAL, STATUS, VEHICLE } from '../codes.ts';
import { type Dates, endOfLife, faultInDates, nextInspection } from '../service-life.ts';
import { type Build, faultInTare, missingLimit, rate } from '../specs.ts';
import { automaticAudit } from './automatic-audit.ts';
import { type Kind, kindOf, loadRuleBook, type RuleBook } from './rule-book.ts';

const DATE_INPUTS = ['typeId', 'mediumId', 'makeDate', 'lastInspectionDate', 'isAssessed', 'endOfUse'];
const SPEC_INPUTS = ['typeId', 'mediumId', 'spec', 'volume'];

async function divisionsOf(
  writing: Writing,
  name: 'station' | 'department',
  drafts: Draft[],
): Promise<Map<unknown, Json | undefined>> {
  const units = await storedWith(
    writing,
    name,
    'id',
    drafts.map(({ values }) => values[`${name}Id`]),
  );
  return new Map(units.map(({ id, divisionCode }) => [id, divisionCode]));
}

function settleDates(draft: Draft, kind: Kind, thisMonth: string): void {
  const { values, problems } = draft;
  const dates = values as unknown as Dates;
  if (touches(draft, 'nextInspectionDate')) values.givenNextDate = values.nextInspectionDate ?? null;
  else if (touches(draft, 'givenNextDate')) values.nextInspectionDate = values.givenNextDate;
  // When only the other dates change, a derived month is recalculated. A month that a user entered can only move
  // earlier.
  else values.nextInspectionDate = nextInspection(dates, values.givenNextDate as string | null, kind);
  const fault = faultInDates(dates, kind, thisMonth);
  if (fault) problems.push(fault);
  values.scrapDate = endOfLife(dates, kind);
  values.nextInspectionDate ??= nextInspection(dates, null, kind);
}

function settleRating({ values, warnings }: Draft, { byPressure }: Kind, { specs }: RuleBook): void {
  const rating = rate(values as unknown as Build, specs);
  Object.assign(values, omit(rating, 'warning'));
  if (rating.warning) warnings.push({ field: 'spec', message: rating.warning });
  warnings.push(...compact([missingLimit(rating, byPressure)]));
}

/**
 * The tare is checked again on approval, because the spec may have been given its range after the application was made.
 */
function checkTare(draft: Draft, { specs }: RuleBook): void {
  const { values, problems } = draft;
  const isBeingApproved = touches(draft, 'approvalStatus') && values.approvalStatus === APPROVAL.approved;
  if (!isBeingApproved && !touches(draft, ...SPEC_INPUTS, 'selfWeight')) return;
  const message = faultInTare(values as unknown as Build, values.selfWeight as number | null, specs);
  if (message) problems.push({ field: 'selfWeight', message });
}

/** A stored row is validated only where it changes, so that a corrected rule does not block an edit of its remark. */
function settleKind(draft: Draft, book: RuleBook, thisMonth: string): void {
  const { values, problems } = draft;
  const kind = kindOf(values, book);
  if (!kind) {
    const media = book.kinds
      .filter(({ typeId }) => typeId === values.typeId)
      .map(({ mediumName }) => phrase(mediumName));
    if (touches(draft, 'typeId', 'mediumId'))
      problems.push({ field: 'mediumId', message: phrase('这个品种只能充装：{media}', { media }) });
    return;
  }
  values.category = kind.category;

  if (touches(draft, ...DATE_INPUTS, 'nextInspectionDate', 'givenNextDate'))
    settleDates(draft, kind, thisMonth);
  if (touches(draft, ...SPEC_INPUTS, 'nominalWorkingPressure')) settleRating(draft, kind, book);
  checkTare(draft, book);
}

function checkNewcomer({ values, problems, warnings }: Draft): void {
  if (values.cylinderStatus === STATUS.deleted)
    problems.push({ field: 'cylinderStatus', message: phrase('不能登记已删除的气瓶') });
  const lacking =
    values.category === VEHICLE ? ['departmentId', 'plateNum'].filter((field) => !values[field]) : [];
  for (const field of lacking) warnings.push({ field, message: phrase('车用气瓶应填写，请尽快补上') });
}

function settleStates(draft: Draft, user: string, time: string): void {
  const { values, before } = draft;
  if (before ? touches(draft, 'cylinderStatus') : values.cylinderStatus !== STATUS.normal) {
    Object.assign(values, { statusUser: user, statusTime: time });
    if (!touches(draft, 'isSelfStopped')) values.isSelfStopped = null;
  }
  // A cancelled application releases its barcode, because it never became a cylinder.
  if (values.approvalStatus === APPROVAL.cancelled && touches(draft, 'approvalStatus'))
    values.barcode = `${String(values.barcode)}#${String(values.id)}`;
  if (
    touches(draft, 'approvalStatus') &&
    [values, before].some((row) => row?.approvalStatus === APPROVAL.approved)
  )
    values.approvedTime ??= before?.approvalStatus === APPROVAL.approved ? (before.auditTime ?? time) : time;
}

const wasEverApproved = ({ approvalStatus, approvedTime }: Values): boolean =>
  approvalStatus === APPROVAL.approved || Boolean(approvedTime);

/** A barcode belongs to one cylinder for ever, also after its tag has been replaced. */
async function refuseFormerBarcodes(drafts: Draft[], db: Sql): Promise<void> {
  const taking = drafts.filter((draft) => draft.values.barcode && touches(draft, 'barcode'));
  if (taking.length === 0) return;
  const keys = taking.map(({ values }) => caseKey(String(values.barcode)));
  const former = await rowsOf<{ barcode: string }>(
    db,
    sql`
    select distinct upper(past.barcode) as barcode from cylinder_past past join cylinder on cylinder.id = cylinder_id
    where upper(past.barcode) = any (${keys}::text[]) and past.barcode <> cylinder.barcode`,
  );
  const barcodes = new Set<unknown>(map(former, 'barcode'));
  for (const { values, before, problems } of taking) {
    if (barcodes.has(caseKey(String(values.barcode))))
      problems.push({ field: 'barcode', message: phrase('是一张已更换的旧标签，不能再用') });
    else if (before && wasEverApproved(before) && equalsIgnoringCase(before.barcode, values.barcode))
      problems.push({ field: 'barcode', message: phrase('与原条码只是大小写不同，仍是同一个条码') });
  }
}

export const cylinderRule: SaveRule = async (drafts, writing) => {
  const { db, now, caller } = writing;
  const book = await loadRuleBook(db);
  await identifyUserUnits(drafts, writing);
  const [stations, departments] = [
    await divisionsOf(writing, 'station', drafts),
    await divisionsOf(writing, 'department', drafts),
  ];
  const applications = map(reject(drafts, 'before'), 'values');
  const decide = applications.length > 0 ? await automaticAudit(writing, book, applications) : undefined;
  const [thisMonth, time] = [monthOf(now), formatInstant(now)];
  await refuseFormerBarcodes(drafts, db);
  for (const draft of drafts) {
    const { values, before, warnings } = draft;
    if (before?.issuedNo && touches(draft, 'plateNum', 'departmentId'))
      draft.problems.push({
        field: 'plateNum',
        message: phrase('已发使用登记证的气瓶不能改车牌和使用单位，请先注销登记证'),
      });
    settleKind(draft, book, thisMonth);
    // A vehicle's cylinder belongs to the division of its user unit. A new user unit takes the station's division.
    values.divisionCode =
      (values.category === VEHICLE && departments.get(values.departmentId)) || stations.get(values.stationId);
    if (!before) {
      checkNewcomer(draft);
      Object.assign(values, decide?.(values));
      if (values.holds) warnings.push({ message: phrase('已提交申请，审批通过后才列入档案、才能充装') });
    }
    settleStates(draft, caller.name, time);
  }
};
