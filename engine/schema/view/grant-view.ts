import { holdsGrant } from '../access.ts';
import { getOrThrow } from '../fields.ts';
import { grantableOn } from '../link/role.ts';
import type { MenuEntry, Page } from '../model.ts';
import { filterMenu } from '../menu-tree.ts';
import { EXPORT, REVEAL } from '../protocol.ts';
import type { ViewContext } from './value-view.ts';
import type { MenuNode } from './views.ts';

/** Maps the name of each grant on a page to its title. */
function grantTitles(page: Page): Map<string, string> {
  const actions = [...page.actions, ...page.rowActions].map(({ name, title }) => [name, title] as const);
  return new Map([[EXPORT, '导出'], [REVEAL, '查看个人信息'], ...actions]);
}

/** The part of the menu that the caller may grant. A fourth level lists their grants on each page. */
export function grantableTree({ catalog, caller, t }: ViewContext): MenuNode[] {
  const heldGrants = (page: Page): MenuNode[] =>
    grantableOn(page)
      .filter((grant) => holdsGrant(catalog, caller, page, grant))
      .map((name) => ({ name, title: t(getOrThrow(grantTitles(page), name)), children: [] }));
  const nodeOf = ({ node, title, page, children }: MenuEntry): MenuNode => ({
    name: node,
    title: t(title),
    children: page ? heldGrants(page) : children.map(nodeOf),
  });
  return filterMenu(
    catalog.menuTree,
    (page) => !page.isForEverybody && holdsGrant(catalog, caller, page),
  ).map(nodeOf);
}
