/** What inspections do to a cylinder's dates. All dates are months. */
import { compact, max, min, some, sortBy, without } from 'lodash-es';
import { type Message, msg } from 'qiping/plugin';
import {
  type CylinderDates,
  endOfLife,
  latestNextInspection,
  type ServiceRule,
  validateCylinderDates,
} from '../archive/index.ts';

export interface InspectionPass {
  month: string;
  /** The next inspection that the report gives, if any. */
  next: string | null;
  isAssessment: boolean;
}

/** A passed inspection that has taken effect, with the cylinder's dates from before it. */
export interface AppliedPass extends InspectionPass {
  prior: Pick<CylinderDates, 'lastInspectionDate' | 'nextInspectionDate'>;
}

const earliest = (...months: (string | null)[]): string => min(compact(months)) as string;

/**
 * The order of arrival does not matter: a pass older than the cylinder's last inspection changes no date, and of two in
 * one month the stricter applies.
 */
export function applyPass(
  dates: CylinderDates,
  { month, next, isAssessment }: InspectionPass,
  rule: ServiceRule,
): CylinderDates {
  const isAssessed = dates.isAssessed || isAssessment;
  if (month < (dates.lastInspectionDate ?? '')) return { ...dates, isAssessed };
  const moved = { ...dates, isAssessed, lastInspectionDate: month };
  const sameMonthNext =
    month === dates.lastInspectionDate && isAssessed === dates.isAssessed ? dates.nextInspectionDate : null;
  return { ...moved, nextInspectionDate: earliest(next, sameMonthNext, latestNextInspection(moved, rule)) };
}

/** Returns the dates from before a pass. If those came from a pass that has been voided too, it goes back further. */
function findPriorDates(pass: AppliedPass, voided: AppliedPass[]): AppliedPass['prior'] {
  const earlier = voided.find(({ month }) => month === pass.prior.lastInspectionDate);
  return earlier ? findPriorDates(earlier, without(voided, earlier)) : pass.prior;
}

/** The dates as they would be had `undone` never been recorded. `effective` are the passes that still count. */
export function revertPass(
  dates: CylinderDates,
  undone: AppliedPass,
  { effective, voided }: { effective: InspectionPass[]; voided: AppliedPass[] },
  rule: ServiceRule,
): CylinderDates {
  const isAssessed = undone.isAssessment ? some(effective, 'isAssessment') : dates.isAssessed;
  const start = {
    ...dates,
    isAssessed,
    ...(dates.lastInspectionDate === undone.month && findPriorDates(undone, voided)),
  };
  const later = effective.filter(({ month }) => month > (start.lastInspectionDate ?? ''));
  const redone = sortBy(later, 'month').reduce((current, pass) => applyPass(current, pass, rule), start);
  return {
    ...redone,
    nextInspectionDate: earliest(redone.nextInspectionDate, latestNextInspection(redone, rule)),
  };
}

/** Returns the first problem with this pass. */
export function validatePass(
  dates: CylinderDates,
  { month, next, isAssessment }: InspectionPass,
  rule: ServiceRule,
): { field: string; message: Message } | undefined {
  const moved = {
    ...dates,
    isAssessed: dates.isAssessed || isAssessment,
    lastInspectionDate: month,
    nextInspectionDate: next,
  };
  const end = endOfLife(moved, rule);
  if (isAssessment && !rule.assessedYears)
    return { field: 'inspectionType', message: msg('这个品种不能以安全评估延长使用年限') };
  if (month > end)
    return { field: 'result', message: msg('气瓶的使用年限已于 {end} 届满，不能判为合格', { end }) };
  const problem = validateCylinderDates(moved, rule, max([month, dates.makeDate]));
  return (
    problem && { ...problem, field: problem.field === 'nextInspectionDate' ? problem.field : 'inspectionDay' }
  );
}
