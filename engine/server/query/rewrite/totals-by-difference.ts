/** Where a roll-up covers all conditions but a few exclusions, the excluded rows are subtracted from its totals. */
import { difference, uniq } from 'lodash-es';
import { allOf, conjunctsOf } from '../../../schema/conditions.ts';
import type { Condition, Entity, Field } from '../../../schema/model.ts';
import { type Context, isOnCluster } from '../../runtime.ts';
import { columnsRead } from '../tree/columns-read.ts';
import { holdsForNulls, negate } from '../tree/normalize.ts';
import type { Scan, TableExpression } from '../tree/tree.ts';
import { withNotExists } from './not-exists.ts';
import { HAS_ROWS, ROW_COUNT } from './rollup-columns.ts';
import { readTotals, type TotalsUsage } from './totals.ts';

/**
 * Guesses whether a condition rules out only few rows. One that rules out particular values does, and so does one that
 * requires a ref. Other fields are often empty, so testing for that says nothing. A wrong guess costs only time.
 */
function isExclusion(condition: Condition, entity: Entity): boolean {
  if (condition.kind === 'isNull') return false;
  if (condition.kind === 'not' && condition.of.kind === 'isNull')
    return condition.of.path.every((field) => field.type === 'ref' || field === entity.id);
  return holdsForNulls(condition) === true;
}

/** Like `readTotals`, for a normalized scan that no roll-up covers whole. */
export function readTotalsByDifference(scan: Scan, usage: TotalsUsage, context: Context): Scan | undefined {
  const { entity } = scan;
  if (entity.rollups.length === 0 || isOnCluster(context)) return undefined;
  const parts = conjunctsOf(scan.where);
  const exclusions = parts.filter(
    (where) => isExclusion(where, entity) && !readTotals({ entity, where }, usage, context),
  );
  const covered = allOf(...difference(parts, exclusions));
  const totals = exclusions.length > 0 && readTotals({ entity, where: covered }, usage, context);
  if (!totals) return undefined;

  const keys = [...columnsRead(entity, usage.conditions ?? [], usage.values).keys()];
  // A roll-up truncates its time and reduces a `filled` field to a flag, so a row's value would not match either.
  const differsInRollup = (key: Field): boolean =>
    entity.rollups.some(({ time, filled }) => key === time || filled.includes(key));
  if (keys.some(differsInRollup)) return undefined;

  const sums = uniq(usage.sums);
  const added: TableExpression = {
    kind: 'select',
    scan: totals,
    columns: [...keys, ROW_COUNT, ...sums].map((field) => ({ field })),
  };
  // Each row is subtracted once, for the first exclusion that rules it out.
  const subtracted = exclusions.map((exclusion, index): TableExpression => {
    const where = allOf(covered, negate(exclusion), ...exclusions.slice(0, index));
    return {
      kind: 'select',
      scan: withNotExists({ entity, where }, context),
      columns: [
        ...keys.map((field) => ({ field })),
        { field: ROW_COUNT, constant: -1 },
        ...sums.map((field) => ({ field, isNegated: true })),
      ],
    };
  });
  const both: Scan = { ...totals, from: { kind: 'union', of: [added, ...subtracted] } };
  return { ...totals, from: { kind: 'sums', scan: both, keys, sums: [ROW_COUNT, ...sums] }, where: HAS_ROWS };
}
