/** The state of a list. It is kept in the URL, so that a reload, Back and a shared link all show the same rows. */
import { isEqual, pickBy } from 'lodash-es';
import { FOCUS, MAX_PAGE_SIZE, TAB } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import type { FilterView, PageView, SavedView } from '../../schema/view/views.ts';

/** Values as text, by parameter. */
export type FilterValues = Record<string, string[]>;

export interface ListQuery {
  filters: FilterValues;
  sort?: { field: string; order: 'asc' | 'desc' };
  pageIndex: number;
  pageSize: number;
  /** False on a page that waits for its first search. */
  shouldLoad: boolean;
  /** The saved view whose columns are shown. */
  view?: string;
  /** In a report: the tab that was picked, and the column that a link is about. */
  tab?: string;
  focus?: string;
}

export type ListEvent =
  | { type: 'search'; filters: FilterValues }
  | { type: 'sort'; sort: ListQuery['sort'] }
  | { type: 'paginate'; pageIndex: number; pageSize: number }
  | { type: 'open'; view?: Pick<SavedView, 'name' | 'query'> }
  | { type: 'tab'; tab: string }
  | { type: 'reset' };

type Page = Pick<PageView, 'filters' | 'columns' | 'pageSize' | 'requireFilter'>;

export function omitEmptyFilters(filters: FilterValues): FilterValues {
  return pickBy(filters, (values) => values.some((value) => value.trim() !== ''));
}

export function defaultFilterValues(filters: FilterView[], place: FilterView['place']): FilterValues {
  const starting = filters.filter((filter) => filter.place === place && filter.default !== undefined);
  return Object.fromEntries(
    starting.map((filter) => [filter.params[0] ?? filter.name, [String(filter.default)]]),
  );
}

export function initialQuery(page: Page): ListQuery {
  return {
    filters: defaultFilterValues(page.filters, 'bar'),
    pageIndex: 1,
    pageSize: page.pageSize,
    shouldLoad: !page.requireFilter,
  };
}

/** Whatever changes the rows or their order goes back to the first page. */
export function reduceListQuery(page: Page, query: ListQuery, event: ListEvent): ListQuery {
  switch (event.type) {
    case 'search':
      return { ...query, filters: omitEmptyFilters(event.filters), pageIndex: 1, shouldLoad: true };
    case 'sort':
      return { ...query, sort: event.sort, pageIndex: 1 };
    case 'paginate':
      return {
        ...query,
        pageSize: event.pageSize,
        pageIndex: event.pageSize === query.pageSize ? event.pageIndex : 1,
      };
    case 'open':
      return { ...fromSearchParams(page, new URLSearchParams(event.view?.query)), view: event.view?.name };
    case 'tab':
      return { ...query, tab: event.tab, focus: undefined, sort: undefined, pageIndex: 1 };
    case 'reset':
      return { ...initialQuery(page), tab: query.tab };
  }
}

/** The URL holds only what differs from the initial query. A cleared default is written as an empty value. */
export function toSearchParams(page: Page, query: ListQuery): URLSearchParams {
  const initial = initialQuery(page);
  const searchParams = new URLSearchParams();
  for (const name of page.filters.flatMap(({ params }) => params)) {
    if (isEqual(query.filters[name], initial.filters[name])) continue;
    for (const value of query.filters[name] ?? ['']) searchParams.append(name, value);
  }
  if (query.pageIndex > 1 || (query.shouldLoad && !initial.shouldLoad && searchParams.toString() === ''))
    searchParams.set('PageIndex', String(query.pageIndex));
  if (query.pageSize !== initial.pageSize) searchParams.set('CountPerPage', String(query.pageSize));
  if (query.sort) {
    searchParams.set('SortField', query.sort.field);
    searchParams.set('SortOrder', query.sort.order);
  }
  if (query.view) searchParams.set('SavedView', query.view);
  if (query.tab) searchParams.set(TAB, query.tab);
  if (query.focus) searchParams.set(FOCUS, query.focus);
  return searchParams;
}

/** The URL of all matching rows, sorted and not paged. Hidden measures are not computed. */
export function rowsUrl(page: PageView, { filters, sort }: ListQuery): string {
  const Without = page.columns
    .filter(({ name, display }) => !display && page.report?.measures[name])
    .map(({ name }) => name)
    .join(',');
  return withParams(page.url, { ...filters, SortField: sort?.field, SortOrder: sort?.order, Without });
}

/** Rows that refresh themselves must be read when they are shown, and another back end is called only by the user. */
export function canPrefetchRows({ hasSource, refresh }: PageView): boolean {
  return hasSource && !refresh;
}

export function pagedUrl(page: PageView, query: ListQuery): string {
  return withParams(rowsUrl(page, query), { PageIndex: query.pageIndex, CountPerPage: query.pageSize });
}

function findParamValues(entries: Iterable<string[]>, name: string): string[] {
  return [...entries]
    .filter(([key]) => key?.toLowerCase() === name.toLowerCase())
    .map(([, value = '']) => value);
}

/**
 * A link can give a range as one parameter, with a comma or repeated. This maps its values to the range's two
 * parameters.
 */
function parseRangePair(searchParams: URLSearchParams, { pair, params }: FilterView): string[][] {
  const ends = pair ? findParamValues(searchParams, pair).flatMap((value) => value.split(',')) : [];
  return ends.length > 0 ? params.map((name, end) => [name, ends[end] ?? '']) : [];
}

/** Unknown parameters are ignored, because a link may be older than the page's schema. */
export function fromSearchParams(page: Page, searchParams: URLSearchParams): ListQuery {
  const initial = initialQuery(page);
  const entries = [
    ...searchParams,
    ...page.filters.flatMap((filter) => parseRangePair(searchParams, filter)),
  ];
  const all = (name: string): string[] => findParamValues(entries, name);
  const count = (name: string, max: number): number | undefined => {
    const value = Number(all(name)[0]);
    return Number.isInteger(value) && value >= 1 && value <= max ? value : undefined;
  };
  const given = page.filters.flatMap(({ params }) => params).filter((name) => all(name).length > 0);
  const field = page.columns.find(({ name, sortable }) => sortable && name === all('SortField')[0])?.name;
  return {
    filters: omitEmptyFilters({
      ...initial.filters,
      ...Object.fromEntries(given.map((name) => [name, all(name)])),
    }),
    sort: field ? { field, order: all('SortOrder')[0] === 'desc' ? 'desc' : 'asc' } : undefined,
    pageIndex: count('PageIndex', 1e9) ?? 1,
    pageSize: count('CountPerPage', MAX_PAGE_SIZE) ?? initial.pageSize,
    shouldLoad: initial.shouldLoad || given.length > 0 || all('PageIndex').length > 0,
    view: all('SavedView')[0] || undefined,
    tab: all(TAB)[0] || undefined,
    focus: all(FOCUS)[0] || undefined,
  };
}

/** Sets one filter, and clears those whose options depended on it. */
export function changeFilter(
  filters: FilterView[],
  values: FilterValues,
  param: string,
  value: string[],
): FilterValues {
  const stale = filters.filter(({ dependsOn }) => dependsOn.includes(param)).flatMap(({ params }) => params);
  return pickBy({ ...values, [param]: value }, (each, name) => each.length > 0 && !stale.includes(name));
}
