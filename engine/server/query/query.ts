/**
 * A query becomes SQL in three steps: add the caller's scope, rewrite the tree, and build the SQL. Lists, totals,
 * exports, dropdowns and details all take them, so they cannot disagree.
 */
import { remainingScope } from '../../schema/access.ts';
import { allOf } from '../../schema/conditions.ts';
import type { Condition, Entity, Field } from '../../schema/model.ts';
import { searchableWhere } from '../../schema/withheld.ts';
import type { Fragment } from '../database/database.ts';
import type { Context } from '../runtime.ts';
import { rewrite } from './rewrite/rewrite.ts';
import { FromClause } from './sql/from-clause.ts';
import { buildCount, buildSelect } from './sql/select.ts';
import type { Scan, Selection } from './tree/tree.ts';

export interface Query extends Selection {
  entity: Entity;
  where: Condition;
  /** Set only by a reveal, which is logged. */
  unmasked?: boolean;
}

/** The one place where the caller's scope is added to a query. */
export function withinScope({ entity, where }: Pick<Query, 'entity' | 'where'>, { caller }: Context): Scan {
  return {
    entity,
    where: allOf(remainingScope(where, entity, caller), searchableWhere(caller, entity, where), where),
    from: entity.store ? { kind: 'entity', entity, where } : undefined,
  };
}

/** The FROM and WHERE clauses for a statement that the caller writes itself. It adds no scope. */
export function clausesOf(scan: Scan, context: Context): { source: FromClause; where: Fragment } {
  const rewritten = rewrite(scan, context);
  const source = new FromClause(rewritten, context);
  return { source, where: source.condition(rewritten.where) };
}

/** Like `clausesOf`, within the caller's scope. */
export function scoped(
  query: Pick<Query, 'entity' | 'where'>,
  context: Context,
): ReturnType<typeof clausesOf> {
  return clausesOf(withinScope(query, context), context);
}

export function selectSql(query: Query, context: Context): Fragment {
  return buildSelect(rewrite(withinScope(query, context), context), query, context);
}

export function countSql(query: Query, context: Context): Fragment {
  const scan = rewrite(withinScope(query, context), context, { kind: query.onePer ? 'rows' : 'totals' });
  return buildCount(scan, query, context);
}

export function selectAll(fields: Field[]): Query['select'] {
  return Object.fromEntries(fields.map((field) => [field.name, field]));
}

export function withIds(entity: Entity, ids: number[], also: Condition): Condition {
  return { kind: 'all', of: [{ kind: 'in', path: [entity.id], values: ids }, also] };
}
