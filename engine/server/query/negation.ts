/** The SQL of `not`, in whichever form the planner can make most of. */
import { sql } from 'kysely';
import { dropWhile } from 'lodash-es';
import { allOf, conjunctsOf, notRetired, mapPaths, expandPath } from '../../schema/conditions.ts';
import { getOrThrow, targetOf } from '../../schema/fields.ts';
import type { Condition, Path } from '../../schema/model.ts';
import type { Fragment } from '../database/database.ts';
import { isOnCluster } from '../runtime.ts';
import { allTrue } from './comparison.ts';
import { lastRowsFor } from './last-rows.ts';
import type { FromClause } from './from-clause.ts';

/** That a many has no such row, if a roll-up of last times can tell. */
function notExistsViaRollup(source: FromClause, steps: Path, where: Condition): Fragment | undefined {
  const [many, ...beyond] = dropWhile(steps, ({ origin }) => origin.kind !== 'many');
  if (many?.origin.kind !== 'many' || beyond.length > 0) return undefined;
  const entity = targetOf(many);
  const key = getOrThrow(entity.fields, many.origin.by);
  const sets = lastRowsFor({ entity, key, where: allOf(notRetired(entity), where) }, source.context);
  const lacks = (rows: Fragment): Fragment =>
    sql`not ${source.throughMany(steps, (inner) => inner.condition(where), rows)}`;
  return sets && allTrue(sets.map(lacks));
}

/** Whether it cannot hold for a value that is empty. */
function needsValue(test: Condition): boolean {
  return test.kind === 'in' || (test.kind === 'not' && test.of.kind === 'isNull');
}

/** That a ref leads to no row that passes these tests. Only the few that do are then joined, unless all are already. */
function refersToNone(source: FromClause, tests: Condition[], base: Path): Fragment | undefined {
  const paths: Path[] = [];
  const ofTarget = mapPaths(allOf(...tests), (path) => {
    const steps = expandPath([...base, ...path]);
    paths.push(steps);
    return steps.slice(1);
  });
  const ref = paths[0]?.[0];
  const isBehindRef = (steps: Path): boolean =>
    steps.length === 2 && steps[0] === ref && steps.every(({ origin }) => origin.kind === 'column');
  if (!ref || !paths.every(isBehindRef) || !tests.some(needsValue)) return undefined;
  if (source.hasJoined(ref) || isOnCluster(source.context)) return undefined;
  const target = source.nested(targetOf(ref));
  const held = target.condition(ofTarget);
  const isReferred = sql`${target.value([targetOf(ref).id])} = ${source.value([ref])}`;
  return sql`not exists (select from ${target.from()} where ${isReferred} and ${held})`;
}

export function negationSql(source: FromClause, condition: Condition, base: Path): Fragment {
  const parts = conjunctsOf(condition);
  const only = parts.length === 1 ? parts[0] : undefined;
  // Only a plain test finds its index.
  if (only?.kind === 'not') return source.condition(only.of, base);
  const joined =
    (only?.kind === 'exists' &&
      notExistsViaRollup(source, expandPath([...base, ...only.path]), only.where)) ||
    refersToNone(source, parts, base);
  if (joined) return joined;
  const test = source.condition(condition, base);
  // Only NOT EXISTS is planned as a join, and only IS NOT NULL makes an outer join an inner one.
  if (parts.every(({ kind }) => kind === 'exists' || kind === 'isNull')) return sql`(not ${test})`;
  // Unlike NOT, this holds for an empty value too, so that a rule and its negation share out all rows.
  return sql`((${test}) is not true)`;
}
