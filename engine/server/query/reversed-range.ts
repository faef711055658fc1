import { spanOf } from '../../schema/calendar.ts';
import { isDate } from '../../schema/field-types/index.ts';
import type { Scalar } from '../../schema/json.ts';
import type { Filter } from '../../schema/model.ts';
import { phrase } from '../../schema/phrase.ts';
import { Refusal } from '../refusal.ts';

/** A date denotes a time span, so the range from 15 March to March is in order. */
function isReversed(start: Scalar, end: Scalar, { field }: Filter): boolean {
  if (!isDate(field)) return Number(start) > Number(end);
  return Date.parse(spanOf(String(start)).from) >= Date.parse(spanOf(String(end)).until);
}

/** A reversed range matches nothing, and an empty list would wrongly suggest that there are no such rows. */
export function refuseReversedRange(filter: Filter, start?: Scalar, end?: Scalar): void {
  if (start === undefined || end === undefined || !isReversed(start, end, filter)) return;
  const values = { title: phrase(filter.title), start: String(start), end: String(end) };
  throw new Refusal(
    'badRequest',
    isDate(filter.field)
      ? phrase('查询条件{title}：开始日期 {start} 不能晚于结束日期 {end}', values)
      : phrase('查询条件{title}：下限 {start} 不能大于上限 {end}', values),
  );
}
