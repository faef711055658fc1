/** Chooses the forms of SQL that a Citus cluster accepts and runs well. */
import { requiredValuesOf } from '../../row-store.ts';
import { type Context, isOnCluster, isSharded } from '../../runtime.ts';
import type { Scan, TableExpression } from '../tree/tree.ts';

export function adaptToCluster(scan: Scan, context: Context): Scan {
  if (!isOnCluster(context)) return scan;
  const { entity, where } = scan;
  const ids = requiredValuesOf(where)('id');
  // A few rows are fetched to the coordinator. Otherwise Citus would copy every joined table to the workers.
  const fetched: TableExpression = {
    kind: 'materialized',
    of: { kind: 'select', scan: { entity, where: { kind: 'in', path: [entity.id], values: ids } } },
  };
  return {
    ...scan,
    from: scan.from ?? (isSharded(entity, context) && ids.length > 0 ? fetched : undefined),
    hints: {
      // Citus cannot run a subquery on a sharded table once for each row of another table.
      uncorrelatedTables: context.runtime.shardedTables,
      ids,
      // Before PostgreSQL 17, Citus rejects an outer join under a condition that is constantly false.
      hidesFalse: true,
      // Only the coordinator has a tree's table.
      materializesSubtrees: true,
    },
  };
}
