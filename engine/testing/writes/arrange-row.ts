/** Prepares a row directly in its table, for an action whose condition no declared write can make true. */
import { compact, map, uniq } from 'lodash-es';
import { actionShownCondition } from '../../schema/access.ts';
import { allOf, conjunctsOf } from '../../schema/conditions.ts';
import type { Json, Row } from '../../schema/json.ts';
import type { Condition, Field } from '../../schema/model.ts';
import { updateRows } from '../../server/write/statements.ts';
import { generateValues } from './generate-values.ts';
import type { SandboxServer } from './sandbox-server.ts';
import type { WriteStart } from './submission.ts';

/** Finds a value for one of the row's own columns that satisfies the condition. It handles only simple conditions. */
function satisfyingValue(test: Condition): { field: Field; value: Json } | undefined {
  const inner = test.kind === 'not' ? conjunctsOf(test.of)[0] : test;
  const [field, further] = inner && 'path' in inner ? inner.path : [];
  if (field?.origin.kind !== 'column' || field.target || further) return undefined;
  if (inner?.kind === 'isNull')
    return { field, value: test === inner ? null : (generateValues(field, field, undefined)[0] ?? null) };
  if (test.kind === 'in' && typeof test.values[0] !== 'object')
    return { field, value: test.values[0] ?? null };
  if (test.kind === 'compare' && typeof test.value === 'number')
    return { field, value: test.value + (test.op === 'gt' ? 1 : test.op === 'lt' ? -1 : 0) };
  return undefined;
}

/**
 * Updates a row so that the action applies to it, and returns its id. It prefers a row that is already in the right
 * state.
 */
export async function arrangeRow(
  server: SandboxServer,
  { page, action, caller }: WriteStart,
): Promise<number | undefined> {
  const { entity, where } = page.list;
  const tests = conjunctsOf(actionShownCondition(action, caller));
  const changes = compact(tests.map(satisfyingValue));
  if (entity.store || changes.length === 0) return undefined;
  const kept = allOf(where, ...tests.filter((test) => !satisfyingValue(test)));
  const firstWith = async (also?: Condition): Promise<Row | undefined> =>
    (await server.rows(caller, { entity, where: allOf(kept, also), select: {} }, 1))[0];
  const row = (await firstWith(action.transition?.from)) ?? (await firstWith());
  if (!row) return undefined;
  const values = Object.fromEntries(changes.map(({ field, value }) => [field.name, value]));
  await updateRows(server.runtime.database.sql, entity, uniq(map(changes, 'field')), [{ ...values, ...row }]);
  return row.id;
}
