/** Turns conditions that rule out related rows into NOT EXISTS on a small table, which is planned as an anti-join. */
import { allOf, conjunctsOf, mapPaths, notRetired } from '../../../schema/conditions.ts';
import { getOrThrow, isMany, targetOf } from '../../../schema/fields.ts';
import type { Condition, Field, Path } from '../../../schema/model.ts';
import { type Context, isOnCluster } from '../../runtime.ts';
import { holdsForNulls, negate, normalize, pathsIn } from '../tree/normalize.ts';
import type { ExistsIn, Scan } from '../tree/tree.ts';
import { lastRowsOf } from './last-rows.ts';

const notExists = (of: Omit<ExistsIn, 'kind'>): Condition => ({ kind: 'not', of: { kind: 'exists', ...of } });

/** "The many has no such row", if a roll-up of last rows can tell. */
function notExistsViaRollup(condition: Condition, context: Context): Condition | undefined {
  if (condition.kind !== 'not' || condition.of.kind === 'relate' || !('path' in condition.of))
    return undefined;
  const test = condition.of;
  const index = test.path.findIndex(isMany);
  const many = test.path[index];
  if (many?.origin.kind !== 'many') return undefined;
  const path = test.path.slice(0, index + 1);
  const where = normalize({ ...test, path: test.path.slice(index + 1) });
  const entity = targetOf(many);
  const key = getOrThrow(entity.fields, many.origin.by);
  const scan = { entity, where: normalize(allOf(notRetired(entity), where)) };
  const tables = lastRowsOf(scan, { kind: 'keys', key }, context);
  return tables && allOf(...tables.map((from) => notExists({ path, where, from })));
}

/** The ref, if the condition tests only columns of that ref's row, and holds when there is no such row. */
function findAntiJoinRef(condition: Condition): Field | undefined {
  const paths = pathsIn(condition);
  const ref = paths[0]?.[0];
  const isColumnOfRef = (path: Path): boolean =>
    path.length === 2 && path[0] === ref && path.every(({ origin }) => origin.kind === 'column');
  return paths.every(isColumnOfRef) && holdsForNulls(condition) === true ? ref : undefined;
}

/** Only the few rows that fail the condition are then joined, instead of the ref's whole table. */
function notExistsViaRef(condition: Condition, all: Condition[]): Condition | undefined {
  const ref = findAntiJoinRef(condition);
  if (!ref) return undefined;
  const joinsRef = (other: Condition): boolean =>
    !findAntiJoinRef(other) && pathsIn(other).some((path) => path.length > 1 && path[0] === ref);
  // If another condition joins the table anyway, testing the joined row costs nothing.
  if (all.some(joinsRef)) return undefined;
  const where = mapPaths(negate(condition), (path) => path.slice(1));
  return notExists({ path: [ref], where, from: { kind: 'entity', entity: targetOf(ref) } });
}

/** Only the top-level conditions are rewritten, since no other can become a join. */
export function withNotExists(scan: Scan, context: Context): Scan {
  const parts = conjunctsOf(normalize(scan.where));
  const rewritten = parts.map(
    (part) =>
      notExistsViaRollup(part, context) ??
      (isOnCluster(context) ? undefined : notExistsViaRef(part, parts)) ??
      part,
  );
  return { ...scan, where: allOf(...rewritten) };
}
