import { filter, keys, map, omit, size } from 'lodash-es';
import type { Dashboard, Panel } from '../dashboard-model.ts';
import { periodFilterOf } from '../fields.ts';
import type { Document } from '../load/documents.ts';
import { Broken, type Site } from '../load/site.ts';
import type { Page } from '../model.ts';
import type { DashboardSpec, PanelSpec } from '../spec.generated.ts';
import type { Linker } from './linker.ts';
import { linkOperand } from './literal.ts';

function pageNamed({ documents }: Linker, pages: Map<string, Page>, id: string, site: Site): Page {
  const page = pages.get(site.expect(id, documents.names('page'), 'page'));
  if (!page) throw new Broken();
  return page;
}

function checkAbilities({ id, hasSource, list, report }: Page, spec: PanelSpec, site: Site): void {
  if (!hasSource) site.at('page').fail(`${id} has no "source". Name a page that has.`);
  if (spec.chart && !report?.chart) site.at('chart').fail(`${id} has no "chart". Give it one.`);
  if (spec.period && !periodFilterOf(list))
    site.at('period').fail(`${id} has no range of dates among its filters.`);
}

/** A column that a patch has removed from the page is dropped from the panel without an error. */
function checkNames(linker: Linker, { id, list, report }: Page, spec: PanelSpec, site: Site): void {
  const owner = linker.documents.get('page', id, site).site;
  const expectColumn = (name: string, among: typeof list.columns, what: string, at: Site): unknown =>
    owner.at('columns', name).isRemoved || at.expect(name, map(among, 'name'), `${what} of ${id}`);
  const measured = list.columns.filter(({ field }) => report?.measures.has(field.name));
  site.at('cards').each(spec.cards, (_, name, at) => expectColumn(name, measured, 'measure', at));
  spec.columns?.forEach((name, index) =>
    expectColumn(name, list.columns, 'column', site.at('columns', index)),
  );
  if (spec.sort)
    expectColumn(spec.sort.field, filter(list.columns, 'sortable'), 'sortable column', site.at('sort'));
  site.at('filters').each(spec.filters, (value, param, at) => {
    const taking = list.filters.find(({ params }) => params.includes(param));
    if (taking) linkOperand(value, taking.field, at);
    else at.expect(param, map(list.filters, 'params').flat(), `parameter of ${id}`);
  });
}

function linkPanel(
  linker: Linker,
  pages: Map<string, Page>,
  spec: PanelSpec,
  name: string,
  site: Site,
): Panel | undefined {
  linker.text(spec.title, site.at('title'));
  const panel = { ...omit(spec, 'after'), name };
  if (spec.waiting) {
    const [stray] = keys(omit(panel, 'name', 'title', 'width', 'waiting'));
    return stray ? site.at(stray).fail(`A panel of waiting work has no "${stray}". Remove it.`) : panel;
  }
  const id = spec.page ?? site.fail('A panel needs a "page", or "waiting": true.');
  const page = pageNamed(linker, pages, id, site.at('page'));
  if (size(spec.cards) === 0 && !spec.chart && !spec.columns?.length)
    site.fail('Say what the panel shows: "cards", "chart" or "columns".');
  for (const [card, title] of Object.entries(spec.cards ?? {})) linker.text(title, site.at('cards', card));
  const fitted = (at: Site): Panel => {
    checkAbilities(page, spec, at);
    checkNames(linker, page, spec, at);
    return panel;
  };
  return linker.documents.isPatched('page', id) ? site.dispensable(fitted) : fitted(site);
}

export function linkDashboard(
  linker: Linker,
  pages: Map<string, Page>,
  { spec, site }: Document<DashboardSpec>,
): Dashboard {
  return {
    title: linker.text(spec.title, site.at('title')),
    refresh: spec.refresh,
    links: site.at('links').each(spec.links, (link, _, at) => {
      linker.text(link.title, at.at('title'));
      linker.audience(link.for, at.at('for'));
      if (link.page) pageNamed(linker, pages, link.page, at.at('page'));
      return link;
    }),
    panels: site
      .at('panels')
      .each(spec.panels, (panel, name, at) => linkPanel(linker, pages, panel, name, at)),
  };
}
