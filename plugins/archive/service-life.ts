/** When a cylinder must be inspected and when it must be scrapped. All dates are months: YYYY-MM. */
import { type EntityRow, type Message, msg, shiftMonth } from 'qiping/plugin';

export type ServiceRule = Pick<
  EntityRow<'serviceRule'>,
  'inspectionYears' | 'serviceYears' | 'assessedYears'
>;

export interface CylinderDates
  extends
    Pick<EntityRow<'cylinder'>, 'makeDate' | 'lastInspectionDate' | 'isAssessed'>,
    Partial<Pick<EntityRow<'cylinder'>, 'endOfUse'>> {
  /** Null until it has been derived. */
  nextInspectionDate: string | null;
}

/**
 * The last month in which the cylinder may be used: the end of its service life, or `endOfUse` if that is earlier. An
 * `endOfUse` that equals the ordinary service life is ignored, so that a safety assessment can still extend it.
 */
export function endOfLife(
  { makeDate, isAssessed, endOfUse }: Pick<CylinderDates, 'makeDate' | 'isAssessed' | 'endOfUse'>,
  rule: ServiceRule,
): string {
  const ordinary = shiftMonth(makeDate, 12 * rule.serviceYears);
  const end = isAssessed && rule.assessedYears ? shiftMonth(makeDate, 12 * rule.assessedYears) : ordinary;
  return endOfUse && endOfUse < end && endOfUse !== ordinary ? endOfUse : end;
}

/** The last month that the next inspection may be in. */
export function latestNextInspection(
  dates: Omit<CylinderDates, 'nextInspectionDate'>,
  rule: ServiceRule,
): string {
  const due = shiftMonth(dates.lastInspectionDate ?? dates.makeDate, 12 * rule.inspectionYears);
  const end = endOfLife(dates, rule);
  return due < end ? due : end;
}

/** Returns the given month, or the latest month that the rule allows if that is earlier or none is given. */
export function nextInspection(
  dates: Omit<CylinderDates, 'nextInspectionDate'>,
  given: string | null,
  rule: ServiceRule,
): string {
  const latest = latestNextInspection(dates, rule);
  return given && given < latest ? given : latest;
}

/** Returns the first problem with these dates. */
export function validateCylinderDates(
  dates: CylinderDates,
  rule: ServiceRule,
  thisMonth: string,
): { field: keyof CylinderDates; message: Message } | undefined {
  const { makeDate: made, lastInspectionDate: last, nextInspectionDate: next, endOfUse } = dates;
  const inFuture = (date: string): Message => msg('{date} 晚于当前月份', { date });
  const beforeMade = (date: string): Message => msg('{date} 早于制造年月 {made}', { date, made });
  if (made > thisMonth) return { field: 'makeDate', message: inFuture(made) };
  if (last && last > thisMonth) return { field: 'lastInspectionDate', message: inFuture(last) };
  if (last && last < made) return { field: 'lastInspectionDate', message: beforeMade(last) };
  if (endOfUse && endOfUse < made) return { field: 'endOfUse', message: beforeMade(endOfUse) };
  if (!next) return undefined;

  const latest = latestNextInspection(dates, rule);
  const field = 'nextInspectionDate';
  if (next < made) return { field, message: beforeMade(next) };
  if (last && next < last && next !== latest)
    return { field, message: msg('{date} 早于上次检验日期 {last}', { date: next, last }) };
  if (next > latest)
    return {
      field,
      message: msg('{date} 晚于按检验周期和使用年限算出的最迟月份 {latest}', { date: next, latest }),
    };
  return undefined;
}
