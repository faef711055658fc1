import { some } from 'lodash-es';
import { canManageRegion } from '../../schema/access.ts';
import { applyRoleEdits } from '../../schema/configure/roles.ts';
import { buildMenuTree } from '../../schema/menu-tree.ts';
import type { Catalog } from '../../schema/model.ts';
import { inForce } from '../../schema/region-code.ts';
import type { Context } from '../runtime.ts';

/**
 * The catalog with the pages and roles of every region that the caller manages. Regions share roles, so a role's editor
 * must see all of them.
 */
export function manageableCatalog(
  { runtime: { configuration }, caller, catalog }: Context,
  edits = configuration.edits.roles,
): Catalog {
  const { schemas } = configuration.published;
  const pages = new Map(catalog.pages);
  const roles = new Map(schemas.catalog(catalog.region.code).roles);
  for (const region of schemas.regions.filter((code) => canManageRegion(caller, code))) {
    const other = schemas.catalog(region);
    const own = [...other.pages.values()].filter(({ id }) => !catalog.pages.has(id));
    for (const page of own) pages.set(page.id, page);
    for (const role of other.roles.values()) {
      const known = roles.get(role.name);
      const added = [...role.grants].filter(([id]) => some(own, { id }));
      roles.set(role.name, known ? { ...known, grants: new Map([...known.grants, ...added]) } : role);
    }
  }
  const edited = applyRoleEdits({ ...catalog, pages, roles }, edits);
  const outline = buildMenuTree(catalog.menu, pages, inForce(configuration.edits.menu, catalog.region.code));
  return { ...catalog, pages, menuTree: outline, roles: new Map(edited.map((role) => [role.name, role])) };
}
