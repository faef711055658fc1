/**
 * Shifts a period back by one year. The bounds move instead of the stored date, so that its index and roll-up can still
 * be used.
 */
import { formatInstant, isStartOfDay, parseLocalTime, startOfDay, timeRangeOf } from './calendar.ts';
import { allOf, conjunctsOf } from './conditions.ts';
import type { Condition, Field, Operand } from './model.ts';

/** Dates have four-digit years, so none is earlier. */
const FIRST_YEAR = 1000;

/**
 * A 29 February counts as the 28th in the following year. So a period that starts on a 29 February started on 1 March a
 * year earlier.
 */
function subtractYear(instant: string): string {
  const year = String(Math.max(FIRST_YEAR, Number(instant.slice(0, 4)) - 1));
  if (instant.startsWith('-02-29', 4)) return startOfDay(`${year}-03-01`);
  // The offset is found anew, since summer time begins on another date each year.
  return isStartOfDay(instant)
    ? startOfDay(year + instant.slice(4, 10))
    : formatInstant(parseLocalTime(year + instant.slice(4, 19)));
}

/**
 * Returns a condition for the rows that would meet `filters` one year later. The filters come from a request, so their
 * dates are literals.
 */
export function shiftFiltersBackOneYear(filters: Condition, date: Field): Condition {
  const bound = (op: 'gte' | 'lt', end: 'from' | 'until', value: Operand): Condition => ({
    kind: 'compare',
    path: [date],
    op,
    value: subtractYear(timeRangeOf(value as string)[end]),
  });
  const moved = conjunctsOf(filters).map((test): Condition => {
    if (test.kind === 'compare' && test.path[0] === date)
      return test.op === 'gte' ? bound('gte', 'from', test.value) : bound('lt', 'until', test.value);
    if (test.kind !== 'in' || test.path[0] !== date) return test;
    return {
      kind: 'any',
      of: test.values.map((value) => allOf(bound('gte', 'from', value), bound('lt', 'until', value))),
    };
  });
  return allOf(...moved);
}
