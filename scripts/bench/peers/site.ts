/** The lists that all three show, taken from Qiping's own pages. */
import { compact, map } from 'lodash-es';
import { withParams } from '../../../engine/schema/url.ts';
import type { ColumnView, PageSummary, PageView } from '../../../engine/schema/view/views.ts';
import { initialQuery } from '../../../engine/web/list/list-query.ts';
import type { BenchServer } from '../bench-server.ts';

export const LOGIN = 'city';
export const COLUMNS = 15;
const GROUPS = ['GasCylinder', 'IndustryCylinder', 'VehicleCylinder'];
const ROW_BUTTONS = 4;

export interface List {
  /** Its group, which is its entry in the menu. */
  name: string;
  title: string;
  url: string;
  pageSize: number;
  pageSizes: number[];
  columns: (ColumnView & { labels?: Record<string, string> })[];
  filters: { name: string; title: string; choices?: { id: unknown; name: string }[] }[];
  actions: string[];
}

export interface Site {
  lists: List[];
  menu: { name: string; title: string }[];
}

export const pageOf = (group: string): string => `${group}/CylinderList`;

function listOf(name: string, page: PageView): List {
  const { title, pageSize, pageSizes } = page;
  return {
    name,
    title,
    url: withParams(page.url, initialQuery(page).filters),
    pageSize,
    pageSizes,
    columns: page.columns
      .filter(({ display }) => display)
      .slice(0, COLUMNS)
      .map((column) => ({
        ...column,
        labels:
          column.options &&
          Object.fromEntries(column.options.map((each) => [String(each.value), each.title])),
      })),
    filters: page.filters
      .filter(({ place }) => place === 'bar')
      .map(({ name, title, options, dropdown }) => ({
        name,
        title,
        choices: options?.map((each) => ({ id: each.value, name: each.title })) ?? (dropdown && []),
      })),
    actions: map(page.rowActions, 'title').slice(0, ROW_BUTTONS),
  };
}

/** Runs `work` while the user's own view of each list has only the columns that the peers show. */
export async function withSite<T>({ call }: BenchServer, work: (site: Site) => Promise<T>): Promise<T> {
  const keep = (group: string, display: Record<string, boolean>): Promise<unknown> =>
    call(LOGIN, `/api/views/${pageOf(group)}`, {
      method: 'PUT',
      body: JSON.stringify({ name: '', query: '', columns: { display } }),
    });
  const lists: List[] = [];
  for (const group of GROUPS) {
    const page = await call<PageView>(LOGIN, `/api/pages/${pageOf(group)}`);
    const list = listOf(group, page);
    const shown = map(list.columns, 'name');
    await keep(group, Object.fromEntries(page.columns.map(({ name }) => [name, shown.includes(name)])));
    lists.push(list);
  }
  const beside = (await call<PageSummary[]>(LOGIN, '/api/pages')).map(
    ({ id, title }) => id.startsWith(`${GROUPS[0]}/`) && { name: id.replace('/', ''), title },
  );
  try {
    return await work({
      lists,
      menu: [...GROUPS.map((name) => ({ name, title: name })), ...compact(beside)],
    });
  } finally {
    for (const group of GROUPS) await keep(group, {});
  }
}
