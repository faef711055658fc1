/** What inspections do to a cylinder's dates. All dates are months. */
import { compact, max, min, some, sortBy, without } from 'lodash-es';
import { type Phrase, phrase } from '../../engine/schema/phrase.ts';
import {
  type Dates,
  endOfLife,
  faultInDates,
  latestNextInspection,
  type ServiceRule,
} from '../archive/service-life.ts';

export interface Pass {
  month: string;
  /** The next inspection that the report gives, if any. */
  next: string | null;
  isAssessment: boolean;
}

/** A passed inspection that has taken effect, with the cylinder's dates from before it. */
export interface Applied extends Pass {
  prior: Pick<Dates, 'lastInspectionDate' | 'nextInspectionDate'>;
}

const earliest = (...months: (string | null)[]): string => min(compact(months)) as string;

/**
 * The order of arrival does not matter: a pass older than the cylinder's last inspection changes no date, and of two in
 * one month the stricter applies.
 */
export function afterPass(dates: Dates, { month, next, isAssessment }: Pass, rule: ServiceRule): Dates {
  const isAssessed = dates.isAssessed || isAssessment;
  if (month < (dates.lastInspectionDate ?? '')) return { ...dates, isAssessed };
  const moved = { ...dates, isAssessed, lastInspectionDate: month };
  const rival =
    month === dates.lastInspectionDate && isAssessed === dates.isAssessed ? dates.nextInspectionDate : null;
  return { ...moved, nextInspectionDate: earliest(next, rival, latestNextInspection(moved, rule)) };
}

/** Returns the dates from before a pass. If those came from a pass that has been voided too, it goes back further. */
function priorOf(pass: Applied, voided: Applied[]): Applied['prior'] {
  const earlier = voided.find(({ month }) => month === pass.prior.lastInspectionDate);
  return earlier ? priorOf(earlier, without(voided, earlier)) : pass.prior;
}

/** The dates as they would be had `undone` never been recorded. `standing` are the passes that still count. */
export function withoutPass(
  dates: Dates,
  undone: Applied,
  { standing, voided }: { standing: Pass[]; voided: Applied[] },
  rule: ServiceRule,
): Dates {
  const isAssessed = undone.isAssessment ? some(standing, 'isAssessment') : dates.isAssessed;
  const start = {
    ...dates,
    isAssessed,
    ...(dates.lastInspectionDate === undone.month && priorOf(undone, voided)),
  };
  const later = standing.filter(({ month }) => month > (start.lastInspectionDate ?? ''));
  const redone = sortBy(later, 'month').reduce((sofar, pass) => afterPass(sofar, pass, rule), start);
  return {
    ...redone,
    nextInspectionDate: earliest(redone.nextInspectionDate, latestNextInspection(redone, rule)),
  };
}

/** Returns the first problem with this pass. */
export function faultInPass(
  dates: Dates,
  { month, next, isAssessment }: Pass,
  rule: ServiceRule,
): { field: string; message: Phrase } | undefined {
  const moved = {
    ...dates,
    isAssessed: dates.isAssessed || isAssessment,
    lastInspectionDate: month,
    nextInspectionDate: next,
  };
  const end = endOfLife(moved, rule);
  if (isAssessment && !rule.assessedYears)
    return { field: 'inspectionType', message: phrase('这个品种不能以安全评估延长使用年限') };
  if (month > end)
    return { field: 'result', message: phrase('气瓶的使用年限已于 {end} 届满，不能判为合格', { end }) };
  const fault = faultInDates(moved, rule, max([month, dates.makeDate]));
  return fault && { ...fault, field: fault.field === 'nextInspectionDate' ? fault.field : 'inspectionDay' };
}
