/** The user did not choose a filter's default, so the list offers to show the matching rows that a default hides. */
import { isEqual, omit } from 'lodash-es';
import { withParams } from '../../schema/url.ts';
import type { FilterView, PageView } from '../../schema/view/views.ts';
import type { FilterValues } from './list-query.ts';

export interface WiderSearch {
  /** The filters that are applied with their default values. */
  defaults: FilterView[];
  /** The search without them. */
  filters: FilterValues;
  /** The call that counts its rows. */
  countUrl: string;
  /** The call that counts the rows that are shown. A report's own total will not do, since it includes empty periods. */
  shownCountUrl?: string;
}

function isAtDefault({ default: preset, params, place, locked }: FilterView, values: FilterValues): boolean {
  const [first = '', end = ''] = params;
  return (
    preset !== undefined &&
    place !== 'nowhere' &&
    !locked &&
    isEqual(values[first], [String(preset)]) &&
    !(end in values)
  );
}

/**
 * Returns undefined unless the user's own filters are combined with a default. `total` is the number of rows that the
 * search found.
 */
export function buildWiderSearch(
  page: PageView,
  values: FilterValues,
  total: number,
): WiderSearch | undefined {
  const defaults = page.filters.filter((filter) => isAtDefault(filter, values));
  const filters = omit(
    values,
    defaults.flatMap(({ params }) => params),
  );
  const userFilters = page.filters.filter(({ params }) => params.some((param) => param in filters));
  if (defaults.length === 0 || userFilters.length === 0) return undefined;
  // Adding up a report over all time is slow. So its default period is lifted only when nothing was found, or for a
  // search by name or code.
  const hasOnlyPeriodDefaults = page.report && defaults.every(({ op }) => op === 'range');
  if (hasOnlyPeriodDefaults && total > 0 && !userFilters.some(({ op }) => op === 'contains'))
    return undefined;
  const Without = page.columns.filter(({ name }) => page.report?.measures[name]).map(({ name }) => name);
  const countUrlOf = (search: FilterValues): string =>
    withParams(page.url, { ...search, Without: Without.join(','), CountPerPage: 1 });
  return {
    defaults,
    filters,
    countUrl: countUrlOf(filters),
    shownCountUrl: page.report && total > 0 ? countUrlOf(values) : undefined,
  };
}
