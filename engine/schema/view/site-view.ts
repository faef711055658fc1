import { mapKeys, omit, uniq } from 'lodash-es';
import { pagesOf } from '../access.ts';
import type { Page } from '../model.ts';
import type { Viewer } from './value-view.ts';
import type { MenuNode, SiteView } from './views.ts';

const groupOf = ({ id }: Page): string => id.slice(0, id.indexOf('/'));

/** Groups, their sections, and in those the caller's pages. Empty branches are left out. */
export function menuOf({ catalog, caller, t }: Viewer): MenuNode[] {
  const { groups, sections } = catalog.menu;
  const pages = pagesOf(catalog, caller);
  const isFilled = ({ children }: MenuNode): boolean => children.length > 0;
  const sectionsOf = (group: string): MenuNode[] =>
    Object.entries(sections).map(([name, { title }]) => ({
      name,
      title: t(title),
      children: pages
        .filter((page) => groupOf(page) === group && page.section === name)
        .map((page) => ({ name: page.id, title: t(page.title), children: [] })),
    }));
  return uniq([...Object.keys(groups), ...pages.map(groupOf)])
    .map((name) => ({
      name,
      title: t(groups[name]?.title ?? name),
      children: sectionsOf(name).filter(isFilled),
    }))
    .filter(isFilled);
}

export function siteView({ catalog, t }: Viewer, demo: boolean): SiteView {
  const { region, menu, pages } = catalog;
  return {
    ...omit(region, 'settings', 'domains', '$schema'),
    title: t(region.title),
    footerLinks: mapKeys(region.footerLinks, (_, label) => t(label)),
    demo,
    tiles: Object.entries(menu.groups).flatMap(([group, { title, tile }]) =>
      tile ? { group, title: t(title), icon: tile } : [],
    ),
    publicPages: [...pages.values()].flatMap(({ id, title, publicRoute }) =>
      publicRoute ? { id, title: t(title), route: publicRoute } : [],
    ),
  };
}
