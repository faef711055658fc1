/** The SQL of `not`, in whichever form the planner can make most of. */
import { sql } from 'kysely';
import { allOf, conjunctsOf, inService, spellOut } from '../../schema/conditions.ts';
import { named, targetOf } from '../../schema/fields.ts';
import type { Condition, Path } from '../../schema/model.ts';
import type { Fragment } from '../database/database.ts';
import { isOnCluster } from '../platform.ts';
import { allTrue, type Test, testSql } from './comparison.ts';
import { lastRowsFor } from './last-rows.ts';
import type { Source } from './source.ts';

/** That a many has no such row, if a roll-up of last times can tell. */
function noneLately(source: Source, steps: Path, where: Condition): Fragment | undefined {
  const many = steps.find(({ origin }) => origin.kind === 'many');
  if (many?.origin.kind !== 'many' || many !== steps.at(-1)) return undefined;
  const entity = targetOf(many);
  const key = named(entity.fields, many.origin.by);
  const sets = lastRowsFor({ entity, key, where: allOf(inService(entity), where) }, source.context);
  const lacks = (rows: Fragment): Fragment =>
    sql`not ${source.across(steps, (inner) => inner.condition(where), rows)}`;
  return sets && allTrue(sets.map(lacks));
}

/** That the row behind a ref has none of some values. Only the few that have them are then joined, rather than all. */
function refersToNone(source: Source, [ref, field, ...further]: Path, test: Test): Fragment | undefined {
  if (ref?.origin.kind !== 'column' || field?.origin.kind !== 'column' || further.length > 0)
    return undefined;
  if (isOnCluster(source.context)) return undefined;
  const target = source.nested(targetOf(ref));
  const held = testSql(test, target.value([field]), field, source.context);
  const isReferred = sql`${target.value([targetOf(ref).id])} = ${source.value([ref])}`;
  return sql`not exists (select from ${target.from()} where ${isReferred} and ${held})`;
}

export function negationSql(source: Source, condition: Condition, base: Path): Fragment {
  const parts = conjunctsOf(condition);
  const only = parts.length === 1 ? parts[0] : undefined;
  // Only a plain test finds its index.
  if (only?.kind === 'not') return source.condition(only.of, base);
  const joined =
    (only?.kind === 'exists' && noneLately(source, spellOut([...base, ...only.path]), only.where)) ||
    (only?.kind === 'in' && refersToNone(source, spellOut([...base, ...only.path]), only));
  if (joined) return joined;
  const test = source.condition(condition, base);
  // Only NOT EXISTS is planned as a join, rather than run once for each row.
  if (parts.every(({ kind }) => kind === 'exists')) return sql`(not ${test})`;
  // Unlike NOT, this holds for an empty value too, so that a rule and its negation share out all rows.
  return sql`((${test}) is not true)`;
}
