import { compact, find, pick, some } from 'lodash-es';
import { isGranted } from '../access.ts';
import { dayOf } from '../calendar.ts';
import { isInAudience } from '../caller.ts';
import type { Dashboard, Panel } from '../dashboard-model.ts';
import type { Page } from '../model.ts';
import { pageView } from './page-view.ts';
import type { ViewContext } from './value-view.ts';
import type { ColumnView, PageView } from './views.ts';
import { periodFilterOf } from '../field-types/period-filter.ts';

export interface PanelView {
  name: string;
  title: string;
  width: number;
  /** Absent on the panel of waiting work. */
  source?: {
    page: PageView;
    /** Used both to fetch the panel and to link to its page, so that the two show the same figures. */
    params: Record<string, string>;
    cards: ColumnView[];
    hasChart: boolean;
    columns: ColumnView[];
    /** Whether the measures among `columns` are spread across the values of the report's pivot. */
    isSpread: boolean;
    rows: number;
  };
}

export interface DashboardView extends Pick<Dashboard, 'title' | 'refresh'> {
  links: { title: string; to: string }[];
  panels: PanelView[];
}

function periodParams({ period }: Panel, { list }: Page, now: Date): Record<string, string> {
  const range = periodFilterOf(list);
  if (!period || !range) return {};
  const today = dayOf(now);
  const first = { day: today, month: `${today.slice(0, 7)}-01`, year: `${today.slice(0, 4)}-01-01` }[period];
  const ends = [first, today].map((day) => (range.field.type === 'month' ? day.slice(0, 7) : day));
  return Object.fromEntries(range.params.map((name, end) => [name, ends[end] ?? '']));
}

function paramsOf(panel: Panel, page: Page, view: PageView, now: Date): Record<string, string> {
  const defaults = view.filters.flatMap(({ place, params: [name = ''], default: value }) =>
    place === 'bar' && value !== undefined ? [[name, value] as const] : [],
  );
  const { sort } = panel;
  const isSorted = sort && some(view.columns, { name: sort.field, sortable: true });
  return {
    ...Object.fromEntries(
      [...defaults, ...Object.entries(panel.filters ?? {})].map(([name, value]) => [name, String(value)]),
    ),
    ...periodParams(panel, page, now),
    ...(isSorted && { SortField: sort.field, SortOrder: sort.order ?? 'asc' }),
  };
}

function grantedPage({ catalog, caller }: ViewContext, id: string | undefined): Page | undefined {
  const page = catalog.pages.get(id ?? '');
  return page && isGranted(catalog, caller, page) ? page : undefined;
}

/** Returns undefined if the caller may not open the panel's page. */
export function panelView(panel: Panel, context: ViewContext, now: Date): PanelView | undefined {
  const { name, width = 6, cards = {}, columns = [], rows = 6 } = panel;
  const { t } = context;
  if (panel.waiting) return { name, width, title: t(panel.title ?? '待我办理') };
  const page = grantedPage(context, panel.page);
  if (!page) return undefined;
  const view = pageView(page, context);
  const columnOf = (column: string): ColumnView | undefined => find(view.columns, { name: column });
  return {
    name,
    width,
    title: t(panel.title ?? page.title),
    source: {
      page: view,
      params: paramsOf(panel, page, view, now),
      cards: Object.entries(cards).flatMap(([column, title]) => {
        const shown = columnOf(column);
        return shown ? { ...shown, title: t(title) } : [];
      }),
      hasChart: panel.chart ?? false,
      columns: compact(columns.map(columnOf)),
      isSpread: columns.some((column) => column === view.report?.pivot?.name),
      rows,
    },
  };
}

export function dashboardView(dashboard: Dashboard, context: ViewContext, now: Date): DashboardView {
  const { caller, t } = context;
  return {
    ...pick(dashboard, 'refresh'),
    title: t(dashboard.title),
    links: dashboard.links
      .filter(
        ({ page, for: audience }) =>
          !(page ?? audience) || grantedPage(context, page) || isInAudience(caller, audience ?? []),
      )
      .map(({ title, to }) => ({ title: t(title), to })),
    panels: compact(dashboard.panels.map((panel) => panelView(panel, context, now))),
  };
}
