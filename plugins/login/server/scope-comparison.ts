/** Roles say which pages an account has. Which rows it has depends on the data, such as the stations bound to its unit. */
import { sql } from 'kysely';
import { filter, uniq } from 'lodash-es';
import {
  allOf,
  type Caller,
  type Catalog,
  catalogFor,
  type Context,
  endsInCreator,
  type Entity,
  MANAGER,
  notRetired,
  queryRows,
  scoped,
  scopeOf,
} from 'qiping/plugin';

function isNested({ kind, reach }: Caller, outer: Caller): boolean {
  if (kind !== outer.kind || !reach || !outer.reach) return false;
  return 'equals' in reach
    ? 'equals' in outer.reach && reach.equals === outer.reach.equals
    : 'startsWith' in outer.reach && reach.startsWith.startsWith(outer.reach.startsWith);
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

/** Finds an entity in which `account` sees a row that `other` does not. */
export async function findEntityBeyondScope(
  context: Context,
  account: Caller,
  other: Caller,
): Promise<Entity | undefined> {
  if (other.kind === MANAGER || isNested(account, other)) return undefined;
  const catalog = catalogFor(context.runtime, account.region);
  for (const entity of entitiesListedFor(catalog, account.kind)) {
    if (!entity.table || ![account, other].every((each) => isScopedByUnit(entity, each))) continue;
    const outside = allOf(notRetired(entity), { kind: 'not', of: scopeOf(entity, other) });
    const { source, where } = scoped({ entity, where: outside }, { ...context, caller: account, catalog });
    const found = await queryRows(context.db, sql`select 1 from ${source.from()} where ${where} limit 1`);
    if (found.length > 0) return entity;
  }
  return undefined;
}
