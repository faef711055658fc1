/** The parts of a scope that give rows to one user, and not to their whole organisation. */
import { isEqual, map } from 'lodash-es';
import type { Catalog, Entity, Path, Role } from './model.ts';

/** Whether a scope path ends in the creator's login. It then gives callers the rows that they created, in any unit. */
export function endsInCreator(path: Path): boolean {
  return path.at(-1)?.stamp === 'createLogin';
}

/** Whether a scope path ends in a ref to an account. It then gives callers the rows that are assigned to them. */
export function endsInAccount(path: Path): boolean {
  const end = path.at(-1);
  return end?.type === 'ref' && end.target?.name === 'account';
}

/** The key of a role's entry in `Entity.scope`. The prefix keeps it apart from a kind of the same name. */
export function roleScopeKey(role: string): string {
  return `role:${role}`;
}

/** The paths to which the entity's scope narrows a role, if it does. */
export function roleScopeOf({ scope }: Entity, role: string): Path[] | undefined {
  const paths = scope.get(roleScopeKey(role));
  return paths === 'all' ? undefined : paths;
}

/** Whether the role sees less than its kind in some entity, so that its users do not speak for their organisation. */
export function isNarrowedRole({ entities }: Catalog, role: string): boolean {
  return [...entities.values()].some((entity) => roleScopeOf(entity, role));
}

/** Whether `role` is narrowed at least as far as the role `limit`, in every entity of which its kind sees rows. */
export function staysWithinRoleScope(
  { entities }: Catalog,
  role: Pick<Role, 'name' | 'kind'>,
  limit: string,
): boolean {
  return [...entities.values()].every((entity) => {
    const allowed = roleScopeOf(entity, limit);
    if (!allowed || !entity.scope.has(role.kind)) return true;
    const isAllowed = (path: Path): boolean =>
      allowed.some((each) => isEqual(map(each, 'name'), map(path, 'name')));
    return roleScopeOf(entity, role.name)?.every(isAllowed) ?? false;
  });
}
