import { difference, filter, keys, map, omit, size, some } from 'lodash-es';
import type { Dashboard, Panel } from '../dashboard-model.ts';
import type { Document } from '../load/documents.ts';
import { LinkAborted, type SourceLocation, tryLink } from '../load/source-location.ts';
import type { Page } from '../model.ts';
import type { DashboardSpec, PageSpec, PanelSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';
import { linkOperand } from './literal.ts';
import { periodFilterOf } from '../field-types/period-filter.ts';

function getPage(
  { documents }: Linker,
  pages: Map<string, Page>,
  id: string,
  location: SourceLocation,
): Page {
  const page = pages.get(location.expect(id, documents.names('page'), 'page'));
  if (!page) throw new LinkAborted();
  return page;
}

function checkPageSupportsPanel(
  { id, hasSource, list, report }: Page,
  spec: PanelSpec,
  location: SourceLocation,
): void {
  if (!hasSource) location.at('page').fail(`${id} has no "source". Name a page that has.`);
  if (spec.chart && !report?.chart) location.at('chart').fail(`${id} has no "chart". Give it one.`);
  if (spec.period && !periodFilterOf(list))
    location.at('period').fail(`${id} has no range of dates among its filters.`);
}

/** A column that a patch has removed from the page is dropped from the panel without an error. */
function checkNames(
  linker: Linker,
  { id, list, report }: Page,
  spec: PanelSpec,
  location: SourceLocation,
): void {
  const owner = linker.documents.get('page', id, location).location;
  // A column that is declared but not linked has reported its own problem.
  const isBroken = (name: string): boolean =>
    owner.at('columns', name).isDeclared && !some(list.columns, { name });
  const expectColumn = (
    name: string,
    among: typeof list.columns,
    what: string,
    at: SourceLocation,
  ): unknown =>
    owner.at('columns', name).isRemoved ||
    isBroken(name) ||
    at.expect(name, map(among, 'name'), `${what} of ${id}`);
  const measured = list.columns.filter(({ field }) => report?.measures.has(field.name));
  location.at('cards').each(spec.cards, (_, name, at) => expectColumn(name, measured, 'measure', at));
  spec.columns?.forEach((name, index) => {
    if (name !== report?.pivot?.group.name)
      expectColumn(name, list.columns, 'column', location.at('columns', index));
  });
  if (spec.sort)
    expectColumn(spec.sort.field, filter(list.columns, 'sortable'), 'sortable column', location.at('sort'));
  location.at('filters').each(spec.filters, (value, param, at) => {
    const matchingFilter = list.filters.find(({ params }) => params.includes(param));
    if (matchingFilter) linkOperand(value, matchingFilter.field, at);
    else at.expect(param, map(list.filters, 'params').flat(), `parameter of ${id}`);
  });
}

function linkPanel(
  linker: Linker,
  pages: Map<string, Page>,
  spec: PanelSpec,
  name: string,
  location: SourceLocation,
): Panel | undefined {
  linker.text(spec.title, location.at('title'));
  const panel = { ...omit(spec, 'after'), name };
  if (spec.waiting) {
    const [unexpected] = keys(omit(panel, 'name', 'title', 'width', 'waiting'));
    return unexpected
      ? location.at(unexpected).fail(`A panel of waiting work has no "${unexpected}". Remove it.`)
      : panel;
  }
  const id = spec.page ?? location.fail('A panel needs a "page", or "waiting": true.');
  const page = getPage(linker, pages, id, location.at('page'));
  if (size(spec.cards) === 0 && !spec.chart && !spec.columns?.length)
    location.fail('Say what the panel shows: "cards", "chart" or "columns".');
  for (const [card, title] of Object.entries(spec.cards ?? {}))
    linker.text(title, location.at('cards', card));
  const validate = (at: SourceLocation): Panel => {
    checkPageSupportsPanel(page, spec, at);
    checkNames(linker, page, spec, at);
    return panel;
  };
  return linker.documents.isPatched('page', id) ? location.optional(validate) : validate(location);
}

export function linkDashboard(
  linker: Linker,
  pages: Map<string, Page>,
  { spec, location }: Document<DashboardSpec>,
): Dashboard {
  return {
    title: linker.text(spec.title, location.at('title')),
    refresh: spec.refresh,
    links: location.at('links').each(spec.links, (link, _, at) => {
      linker.text(link.title, at.at('title'));
      linker.checkAudience(link.for, at.at('for'));
      if (link.page) getPage(linker, pages, link.page, at.at('page'));
      return link;
    }),
    panels: location
      .at('panels')
      .each(spec.panels, (panel, name, at) => linkPanel(linker, pages, panel, name, at)),
  };
}

/** The keys that place a page in the menu and say who has it. A page that shows a dashboard has no others. */
const DASHBOARD_PAGE_KEYS = [
  ...['$schema', 'extends', 'kind', 'dashboard', 'title', 'description', 'section', 'order'],
  ...['enabled', 'essential', 'everybody', 'guarded', 'needs'],
];

export function checkDashboardPage({ spec, location }: Document<PageSpec>): void {
  if ((spec.kind === 'dashboard') !== (spec.dashboard !== undefined))
    location.at('dashboard').fail('"dashboard" and "kind": "dashboard" go together.');
  const [unexpected] = spec.dashboard === undefined ? [] : difference(keys(spec), DASHBOARD_PAGE_KEYS);
  if (unexpected)
    location.at(unexpected).fail(`A page that shows a dashboard has no "${unexpected}". Remove it.`);
}

/** Regions share their pages but not their dashboards, so these names are checked apart from the pages. */
export function checkDashboardNames({ documents }: Linker, pages: Map<string, Page>): void {
  for (const { id, dashboard } of pages.values()) {
    const at = dashboard === undefined ? undefined : documents.find('page', id)?.location.at('dashboard');
    if (at) tryLink(() => at.expect(dashboard ?? '', documents.names('dashboard'), 'dashboard'));
  }
}
