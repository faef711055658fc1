import { intersection } from 'lodash-es';
import { MANAGER } from '../caller.ts';
import { lineageOf } from '../region-code.ts';
import { isWrite } from '../link/action.ts';
import { addGrants, grantableOn } from '../link/role.ts';
import type { Catalog, Grants, Role } from '../model.ts';
import type { RoleEdit } from './edits.ts';

function applyGrantEdits({ pages }: Catalog, grants: Grants, edit: RoleEdit | undefined): Grants {
  const edited = new Map(grants);
  for (const [id, names] of Object.entries(edit?.pages ?? {})) {
    const page = pages.get(id);
    if (page && page.isDesigned !== edit?.designedPages.includes(id)) continue;
    if (page && names) edited.set(id, new Set(intersection(grantableOn(page), names)));
    else edited.delete(id);
  }
  return edited;
}

/**
 * The roles of the files and the added roles, with their edits. This includes disabled roles and those of other
 * regions.
 */
export function applyRoleEdits(catalog: Catalog, edits: RoleEdit[]): Role[] {
  const editOf = new Map(edits.map((edit) => [edit.name, edit]));
  const added = edits.flatMap(({ name, kind }): Role | [] =>
    kind ? { name, title: name, kind, grants: new Map() } : [],
  );
  return [...catalog.roles.values(), ...added].map((role) => {
    const edit = editOf.get(role.name);
    // Grants that were added to a role also go to the roles that include it.
    const grants = new Map(role.grants);
    for (const name of role.includes ?? []) {
      for (const [id, names] of applyGrantEdits(catalog, new Map(), editOf.get(name)))
        addGrants(grants, id, names);
    }
    return {
      ...role,
      title: edit?.title ?? role.title,
      landing: (edit?.landing ?? role.landing) || undefined,
      grants: applyGrantEdits(catalog, grants, edit),
    };
  });
}

/** The enabled roles that are available in a region. */
export function configureRoles(
  catalog: Catalog,
  edits: RoleEdit[],
  region: string | undefined,
): Catalog['roles'] {
  const unavailable = edits.filter(
    ({ isValid, divisionCode }) => !isValid || (divisionCode && !lineageOf(region).includes(divisionCode)),
  );
  const roles = applyRoleEdits(catalog, edits).filter(
    (role) => !unavailable.some(({ name }) => name === role.name),
  );
  return new Map(roles.map((role) => [role.name, role]));
}

/** Whether the role has no grant that changes data. */
export function isReadOnly({ pages }: Catalog, { kind, grants }: Role): boolean {
  const writes = ([id, names]: [string, Set<string>]): boolean => {
    const { actions = [], rowActions = [] } = pages.get(id) ?? {};
    return [...actions, ...rowActions].some(
      (action) => names.has(action.name) && (isWrite(action) || action.kind === 'import'),
    );
  };
  return kind !== MANAGER && ![...grants].some(writes);
}
