/** The values that are derived, and the checks that are made, when an inspection is recorded, signed or corrected. */
import { compact, filter, map, pick, some, sortBy } from 'lodash-es';
import { formatInstant } from '../../../engine/schema/calendar.ts';
import { showValue } from '../../../engine/schema/field-types/index.ts';
import { storedFields } from '../../../engine/schema/fields.ts';
import type { Row, Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import type { SaveRule } from '../../../engine/server/plugin.ts';
import {
  type Draft,
  entersState,
  faultInDay,
  isSound,
  type Remark,
  touches,
  type Writing,
} from '../../../engine/server/write/draft.ts';
import { CONDEMNED, STATUS, VEHICLE } from '../../archive/codes.ts';
import { cylindersOf, faultInStanding, inTheWay, ownCylinders } from '../../archive/server/lookup.ts';
import { type Kind, kindOf, loadRuleBook } from '../../archive/server/rule-book.ts';
import type { Dates } from '../../archive/service-life.ts';
import { afterPass, faultInPass, type Pass } from '../outcome.ts';
import { approvalsOf } from './approval.ts';
import { addSignatures } from './papers.ts';
import { keepSignedValues } from './signed-values.ts';

export const INSPECTABLE = [STATUS.normal, STATUS.stopped, STATUS.returned, STATUS.lost];
export const SEVEN = [
  'windingLayer',
  'metal',
  'thread',
  'nondestructive',
  'hydrostatic',
  'bottleValve',
  'airTightness',
];
const FAILED = /不合格|不通过/;

export function passOf({ lastInspectionDate, givenNextDate, inspectionType }: Values): Pass {
  return {
    month: String(lastInspectionDate),
    next: (givenNextDate ?? null) as string | null,
    isAssessment: inspectionType === 'assessment',
  };
}

export function datesOf(cylinder: Values): Dates {
  return pick(
    cylinder,
    'makeDate',
    'lastInspectionDate',
    'nextInspectionDate',
    'isAssessed',
    'endOfUse',
  ) as unknown as Dates;
}

/** A pass with an item that failed contradicts itself, and nobody can know which was meant. */
function faultInItems({ entity }: Writing, values: Values): Remark | undefined {
  if (values.result === CONDEMNED)
    return values.scrapSentencedReason
      ? undefined
      : { field: 'scrapSentencedReason', message: phrase('判废时必须填写') };
  const failed = storedFields(entity).find(
    (field) => field.suggests && FAILED.test(String(showValue(values[field.name], field))),
  );
  return failed && { field: failed.name, message: phrase('有不合格的项目，检验结论不能是合格') };
}

function faultIn(
  writing: Writing,
  { values, before }: Draft,
  cylinder: Row,
  kind: Kind | undefined,
): Remark | undefined {
  const isCondemned = values.result === CONDEMNED;
  // A correction is about an earlier day, so the cylinder's current status does not matter.
  const standing =
    before?.state === 'effective'
      ? undefined
      : faultInStanding(writing, cylinder, isCondemned ? [...INSPECTABLE, STATUS.scrapped] : INSPECTABLE);
  if (standing) return standing;
  if (values.state === 'submitted' && !SEVEN.every((item) => values[item]))
    return { message: phrase('七项检验都填写后才能提交，请先编辑') };
  if (Number(values.delayDays) < 0 && before?.state === 'effective')
    return { field: 'inspectionDay', message: phrase('不能晚于这条记录录入的那一天') };
  if (!kind)
    return {
      field: 'cylinderBarcode',
      message: phrase('这个品种没有该介质的检验周期，请先在气瓶品种中添加'),
    };
  const fault = faultInDay(writing, values, 'inspectionDay') ?? faultInItems(writing, values);
  const stated = { ...passOf(values), next: values.givenNextDate ? String(values.nextInspectionDate) : null };
  if (fault || !isCondemned) return fault ?? faultInPass(datesOf(cylinder), stated, kind);
  const [date, made] = [String(values.lastInspectionDate), String(cylinder.makeDate)];
  return date < made
    ? { field: 'inspectionDay', message: phrase('{date} 早于制造年月 {made}', { date, made }) }
    : undefined;
}

function deriveDates(draft: Draft, writing: Writing, cylinder: Row, kind: Kind | undefined): void {
  const { values, before } = draft;
  const day = String(values.inspectionDay);
  values.lastInspectionDate = day.slice(0, 7);
  if (!before || (before.state !== 'effective' && touches(draft, 'inspectionDay')))
    values.operationTime = formatInstant(writing.now);
  values.delayDays = (Date.parse(String(values.operationTime).slice(0, 10)) - Date.parse(day)) / 86_400_000;
  if (values.result === CONDEMNED) {
    Object.assign(values, { nextInspectionDate: null, givenNextDate: null });
    return;
  }
  if (touches(draft, 'nextInspectionDate')) values.givenNextDate = values.nextInspectionDate ?? null;
  // A derived month is recalculated from the day. A month that the inspector entered can only move earlier.
  else if (touches(draft, 'lastInspectionDate', 'inspectionType')) values.nextInspectionDate = null;
  if (kind)
    values.nextInspectionDate ??= afterPass(
      { ...datesOf(cylinder), lastInspectionDate: null },
      passOf(values),
      kind,
    ).nextInspectionDate;
}

function admitNew({ values, warnings }: Draft, cylinder: Row, { caller, now, action }: Writing): void {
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
      message: phrase('车用气瓶的检验存为草稿，请到“车用气瓶检验录入”填好七项检验并提交'),
    });
}

export const inspectionRule: SaveRule = async (drafts, writing) => {
  await addSignatures(drafts, writing);
  await keepSignedValues(drafts, writing);
  const live = drafts.filter((draft) => !entersState(draft, 'voided', 'returned'));
  const cylinders = await cylindersOf(live, writing);
  // Since the inspection was recorded, the station's binding to the institution may have ended, or the cylinder changed
  // owner.
  const own = new Set(
    map(
      await ownCylinders(
        writing,
        'id',
        filter(live, 'before').map(({ values }) => Number(values.cylinderId)),
      ),
      'id',
    ),
  );
  const book = await loadRuleBook(writing.db);
  const faultInApproval = await approvalsOf(writing, map(live, 'values.institutionId'));
  // Rows are processed by day, because a file may hold an assessment and a later inspection that depends on it.
  for (const [draft, cylinder] of sortBy([...cylinders], '0.values.inspectionDay')) {
    const { values, before, problems } = draft;
    const kind = kindOf(cylinder, book);
    deriveDates(draft, writing, cylinder, kind);
    const isLost = before && !own.has(cylinder.id);
    problems.push(
      ...compact([
        isLost
          ? inTheWay(cylinder, '{barcode} 没有档案，或不在您的权限范围内')
          : faultIn(writing, draft, cylinder, kind),
        // An institution whose approval has lapsed can still correct what it recorded earlier.
        before?.state !== 'effective' && faultInApproval(values.institutionId, cylinder.category),
      ]),
    );
    if (!kind || !isSound(draft)) continue;
    if (!before) admitNew(draft, cylinder, writing);
    const pass = values.result === CONDEMNED ? undefined : passOf(values);
    if (!entersState(draft, 'effective')) continue;
    Object.assign(values, {
      priorInspectionDate: cylinder.lastInspectionDate,
      priorNextDate: cylinder.nextInspectionDate,
      priorStatus: cylinder.cylinderStatus,
    });
    if (pass) Object.assign(cylinder, afterPass(datesOf(cylinder), pass, kind));
  }
};
