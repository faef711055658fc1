/** One call of a write, and the row that it leaves. */
import { compact } from 'lodash-es';
import type { Caller } from '../../schema/caller.ts';
import { allOf, notRetired } from '../../schema/conditions.ts';
import { getOrThrow, storedFields, targetOf } from '../../schema/fields.ts';
import type { JsonObject, Row, Values } from '../../schema/json.ts';
import { MAX_LINES } from '../../schema/lines.ts';
import { ALWAYS, type Condition, type WriteEndpoint } from '../../schema/model.ts';
import { withParams } from '../../schema/url.ts';
import type { FormView } from '../../schema/view/views.ts';
import { selectAll, withIds } from '../../server/query/query.ts';
import type { JsonResponse, SandboxServer } from './sandbox-server.ts';
import { withoutScope } from '../../schema/access.ts';

/** A caller who is about to run an action on a page. */
export interface WriteStart extends WriteEndpoint {
  caller: Caller;
  /** The row to change or remove. */
  row?: Row;
  /** For a create that starts from a row, the values that the row passes to the form. */
  carried?: Values;
}

export interface Submission extends WriteStart {
  form?: FormView;
  values: Values;
}

export function send(
  server: SandboxServer,
  { page, action, caller, row, form, values }: Submission,
): Promise<JsonResponse> {
  const url = withParams(action.path, { ...action.params, Page: page.id, Action: action.name });
  return server.call(caller, action.method, url, { ...values, id: row?.id, version: form?.version });
}

/** Reads the newest rows of the action's entity in the caller's scope, with all their stored fields. */
export async function readFullRows(
  server: SandboxServer,
  start: WriteStart,
  where: Condition,
  limit: number,
): Promise<Row[]> {
  const { entity } = start.action;
  const rows = await server.rows(
    start.caller,
    { entity, where, select: selectAll(storedFields(entity)) },
    limit,
  );
  if (!entity.store) return rows;
  // A store leaves large values out, unless it is asked for one row.
  return compact(await Promise.all(rows.map(({ id }) => readBack(server, start, id))));
}

/** Reads the stored row with the lines of the form's tables, even if the write has moved it out of the caller's scope. */
export async function readBack(
  server: SandboxServer,
  { page, action: { entity, tables }, caller }: WriteStart,
  id: number,
): Promise<Row | undefined> {
  // A store computes its rows for a caller, and may know no others than those that its page asks for.
  const where = withIds(entity, [id], entity.store ? page.list.where : ALWAYS);
  const query = { entity, where, select: selectAll(storedFields(entity)) };
  const unscoped = withoutScope({ caller }, 'a write may take its row out of scope').caller;
  const [row] = await server.rows(entity.store ? caller : unscoped, query, 1);
  if (!row) return undefined;
  for (const { field } of tables) {
    const lines = targetOf(field);
    const ofRow: Condition = { kind: 'in', path: [getOrThrow(lines.fields, field.by ?? '')], values: [id] };
    const select = selectAll(storedFields(lines));
    row[field.name] = (await server.rows(
      unscoped,
      { entity: lines, where: allOf(ofRow, notRetired(lines)), select },
      MAX_LINES,
      'asc',
    )) as JsonObject[];
  }
  return row;
}
