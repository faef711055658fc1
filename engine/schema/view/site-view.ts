import { mapKeys, omit, omitBy } from 'lodash-es';
import { isGranted, grantedPages } from '../access.ts';
import { automationsOf } from '../automation-model.ts';
import { publicCaller } from '../caller.ts';
import type { Catalog, MenuEntry } from '../model.ts';
import { filterMenu } from '../menu-tree.ts';
import type { ViewContext } from './value-view.ts';
import type { SiteView } from './views.ts';

/** The menu with only the caller's pages. */
export function menuOf({ catalog, caller }: ViewContext): MenuEntry[] {
  return filterMenu(catalog.menuTree, (page) => isGranted(catalog, caller, page));
}

export function siteView(
  { catalog, t }: ViewContext,
  region: Catalog['region'],
  demo: boolean,
): Omit<SiteView, 'plugins'> {
  const { menu, menuTree: outline, regionKeys } = catalog;
  return {
    ...omit(region, 'codes', 'settings', 'domains', 'icon', ...Object.keys(omitBy(regionKeys, 'public'))),
    title: t(region.title),
    footerLinks: mapKeys(region.footerLinks, (_, label) => t(label)),
    demo,
    hasNotices: [...automationsOf(catalog).values()].some(({ notify }) => notify),
    tiles: outline.flatMap(({ node: group, title }) => {
      const icon = menu.groups[group]?.tile;
      return icon ? { group, title: t(title), icon } : [];
    }),
    publicPages: grantedPages(catalog, publicCaller).map(({ id, title, publicRoute = '' }) => ({
      id,
      title: t(title),
      route: publicRoute,
    })),
  };
}
