/**
 * Applies administrators' edits to a region's linked schemas. An edit that refers to something that a later release has
 * removed is skipped, so stored edits can never stop a server from starting.
 */
import { groupBy, mapValues } from 'lodash-es';
import { inForce } from '../region-code.ts';
import type { Catalog, Page } from '../model.ts';
import { buildMenuTree, type MenuEdit } from '../menu-tree.ts';
import { configureColumns } from './columns.ts';
import type { ColumnEdit, Edits, PageSwitch } from './edits.ts';
import { configureParameters } from './parameters.ts';
import { configureRoles } from './roles.ts';
import { configureSwitches, withoutDisabledRegions } from './switches.ts';

function configurePages(
  { pages }: Catalog,
  columns: ColumnEdit[],
  menu: MenuEdit[],
  switches: PageSwitch[],
): Catalog['pages'] {
  const configured = new Map(pages);
  const change = (id: string, changed: (page: Page) => Partial<Page>): void => {
    const page = configured.get(id);
    if (page) configured.set(id, { ...page, ...changed(page) });
  };
  for (const config of Object.values(
    groupBy(columns, ({ divisionCode, page }) => `${page} ${divisionCode}`),
  )) {
    change(config[0]?.page ?? '', ({ list }) => ({
      list: { ...list, columns: configureColumns(list.columns, config) },
    }));
  }
  for (const { node, title } of menu) if (title) change(node, () => ({ title }));
  for (const [id, pageSwitches] of Object.entries(groupBy(switches, 'page')))
    change(id, ({ publicRoute, list }) =>
      publicRoute ? { list: withoutDisabledRegions(list, pageSwitches) } : {},
    );
  return configured;
}

export function configure(catalog: Catalog, edits: Edits, region: string | undefined): Catalog {
  const menu = inForce(edits.menu, region);
  const pages = configurePages(catalog, inForce(edits.columns, region), menu, edits.switches);
  const prefixes = mapValues(catalog.region.codes?.prefixes, (digits) => region?.slice(0, digits) ?? '');
  const settings = { ...prefixes, ...catalog.region.settings };
  return {
    ...catalog,
    region: { ...catalog.region, code: region || undefined, settings },
    parameters: configureParameters(catalog, inForce(edits.parameters, region)),
    pages,
    disabled: configureSwitches(catalog, inForce(edits.switches, region)),
    roles: configureRoles(catalog, edits.roles, region),
    menuTree: buildMenuTree(catalog.menu, pages, menu),
  };
}
