import { holds } from '../access.ts';
import { named } from '../fields.ts';
import { grantsOn } from '../link/role.ts';
import type { MenuEntry, Page } from '../model.ts';
import { prune } from '../outline.ts';
import { EXPORT, REVEAL } from '../protocol.ts';
import type { Viewer } from './value-view.ts';
import type { MenuNode } from './views.ts';

/** Maps the name of each grant on a page to its title. */
function grantTitles(page: Page): Map<string, string> {
  const actions = [...page.actions, ...page.rowActions].map(({ name, title }) => [name, title] as const);
  return new Map([[EXPORT, '导出'], [REVEAL, '查看个人信息'], ...actions]);
}

/** The part of the menu that the caller may grant. A fourth level lists their grants on each page. */
export function grantableBy({ catalog, caller, t }: Viewer): MenuNode[] {
  const heldOn = (page: Page): MenuNode[] =>
    grantsOn(page)
      .filter((grant) => holds(catalog, caller, page, grant))
      .map((name) => ({ name, title: t(named(grantTitles(page), name)), children: [] }));
  const nodeOf = ({ node, title, page, children }: MenuEntry): MenuNode => ({
    name: node,
    title: t(title),
    children: page ? heldOn(page) : children.map(nodeOf),
  });
  return prune(catalog.outline, (page) => !page.isForEverybody && holds(catalog, caller, page)).map(nodeOf);
}
