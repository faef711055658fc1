import { isDate } from './index.ts';
import type { Filter, List } from '../model.ts';

/** The filter that selects a list's date range. */
export function periodFilterOf({ filters }: List): Filter | undefined {
  return filters.find(({ op, field }) => op === 'range' && isDate(field));
}
