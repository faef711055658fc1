import { timeRangeOf } from '../../schema/calendar.ts';
import { isDate } from '../../schema/field-types/index.ts';
import type { Scalar } from '../../schema/json.ts';
import type { Filter } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { RequestError } from '../errors.ts';

/** A date denotes a time span, so the range from 15 March to March is in order. */
function isReversed(start: Scalar, end: Scalar, { field }: Filter): boolean {
  if (!isDate(field)) return Number(start) > Number(end);
  return Date.parse(timeRangeOf(String(start)).from) >= Date.parse(timeRangeOf(String(end)).until);
}

/** A reversed range matches nothing, and an empty list would wrongly suggest that there are no such rows. */
export function assertRangeInOrder(filter: Filter, start?: Scalar, end?: Scalar): void {
  if (start === undefined || end === undefined || !isReversed(start, end, filter)) return;
  const values = { title: msg(filter.title), start: String(start), end: String(end) };
  throw new RequestError(
    'badRequest',
    isDate(filter.field)
      ? msg('查询条件{title}：开始日期 {start} 不能晚于结束日期 {end}', values)
      : msg('查询条件{title}：下限 {start} 不能大于上限 {end}', values),
  );
}
