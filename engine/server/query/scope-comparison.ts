/** Roles say which pages an account has. Which rows it has depends on the data, such as the other units that its own works with. */
import { sql } from 'kysely';
import { difference, filter, uniq } from 'lodash-es';
import { scopeOf } from '../../schema/access.ts';
import { type Caller, MANAGER, ORDINARY } from '../../schema/caller.ts';
import { allOf, notRetired } from '../../schema/conditions.ts';
import type { Catalog, Entity } from '../../schema/model.ts';
import { endsInAccount, endsInCreator, roleScopeOf } from '../../schema/scope-paths.ts';
import { queryRows } from '../database/database.ts';
import { catalogFor, type Context } from '../runtime.ts';
import { scoped } from './query.ts';

function idsIn(reach: NonNullable<Caller['reach']>): number[] {
  if ('oneOf' in reach) return reach.oneOf;
  return 'equals' in reach ? [reach.equals] : [];
}

function isNested({ kind, reach }: Caller, outer: Caller): boolean {
  if (kind !== outer.kind || !reach || !outer.reach) return false;
  if ('startsWith' in reach)
    return 'startsWith' in outer.reach && reach.startsWith.startsWith(outer.reach.startsWith);
  return difference(idsIn(reach), idsIn(outer.reach)).length === 0;
}

/** Every role of the kind counts, since a role can gain pages later. */
function entitiesListedFor({ roles, pages }: Catalog, kind: string): Entity[] {
  const ids = filter([...roles.values()], { kind }).flatMap(({ grants }) => [...grants.keys()]);
  return uniq(ids.flatMap((id) => pages.get(id)?.list.entity ?? []));
}

function isScopedByUnit({ scope }: Entity, { kind }: Caller): boolean {
  const paths = scope.get(kind);
  return Array.isArray(paths) && !paths.every(endsInCreator);
}

/** Whether the caller may see other rows than a colleague of the same unit does. */
function isScopedByAccount(entity: Entity, { kind, role }: Caller): boolean {
  const paths = entity.scope.get(kind);
  return roleScopeOf(entity, role) !== undefined || (Array.isArray(paths) && paths.some(endsInAccount));
}

/** An ordinary user has no unit to compare, so every entity counts of which they do not see all rows. */
function isComparable(entity: Entity, account: Caller, other: Caller): boolean {
  if (isScopedByAccount(entity, other)) return true;
  if (isNested(account, other)) return false;
  if (other.kind !== ORDINARY) return isScopedByUnit(entity, account) && isScopedByUnit(entity, other);
  const seesOthersRows = entity.scope.get(account.kind) === 'all' || isScopedByUnit(entity, account);
  return seesOthersRows && entity.scope.get(ORDINARY) !== 'all';
}

/** Finds an entity in which `account` sees a row that `other` does not. */
export async function findEntityBeyondScope(
  context: Context,
  account: Caller,
  other: Caller,
): Promise<Entity | undefined> {
  if (other.kind === MANAGER) return undefined;
  const catalog = catalogFor(context.runtime, account.region);
  for (const entity of entitiesListedFor(catalog, account.kind)) {
    if (!entity.table || !isComparable(entity, account, other)) continue;
    const outside = allOf(notRetired(entity), { kind: 'not', of: scopeOf(entity, other) });
    const { source, where } = scoped({ entity, where: outside }, { ...context, caller: account, catalog });
    const found = await queryRows(context.db, sql`select 1 from ${source.from()} where ${where} limit 1`);
    if (found.length > 0) return entity;
  }
  return undefined;
}
