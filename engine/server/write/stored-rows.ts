import { sql } from 'kysely';
import { find, keyBy, map, sortBy, uniq } from 'lodash-es';
import { notByCondition, matchingParties, partyCondition } from '../../schema/access.ts';
import { allOf } from '../../schema/conditions.ts';
import { isInAudience } from '../../schema/caller.ts';
import { parseOperand } from '../../schema/field-types/index.ts';
import { stripUnstorable } from '../../schema/field-types/text.ts';
import type { Row } from '../../schema/json.ts';
import { CodeIndex } from '../../schema/letter-case.ts';
import { ALWAYS, type Condition, type Entity, type Field, type WriteEndpoint } from '../../schema/model.ts';
import { msg, type Message } from '../../schema/messages.ts';
import { queryRows } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import type { Context } from '../runtime.ts';
import { type Query, scoped, withIds } from '../query/query.ts';
import { readRows } from '../query/read.ts';
import { RequestError } from '../errors.ts';
import { lockingClause, type WriteContext } from './draft.ts';
import { decodeStoredRow } from './statements.ts';
import { Params } from '../params.ts';

export interface StoredRow {
  row: Row;
  /** The fields that this caller may not change on this row, each with the reason. */
  lockedFields: Map<Field, string>;
}

interface Precondition {
  when: Condition;
  refusal: (label: string) => RequestError;
}

const rowNotFound = (): RequestError =>
  new RequestError('notFound', msg('记录不存在、已被他人处理，或不在您的权限范围内'));

/**
 * Maps each code to the id of the row in the caller's scope that has it, or to the error that says why there is none.
 */
export async function findIdsByCode(
  context: WriteContext,
  field: Field,
  names: string[],
): Promise<Map<string, number | RequestError>> {
  if (names.length === 0) return new Map();
  const values = uniq(names.map((name) => String(parseOperand(stripUnstorable(name), field))));
  const rows = await readRows(context, {
    entity: context.entity,
    where: { kind: 'in', path: [field], values },
    select: { name: field },
  });
  const byName = new CodeIndex(rows, (row) => String(row.name));
  return new Map(
    values.map((name): [string, number | RequestError] => {
      const [row, other] = byName.matches(name);
      const ambiguous = msg('有多条记录的{title}相同，请改用 id', { title: msg(field.title) });
      return [name, other ? new RequestError('conflict', ambiguous) : (row?.id ?? rowNotFound())];
    }),
  );
}

export async function requireIdsByCode(
  context: WriteContext,
  field: Field,
  names: string[],
): Promise<number[]> {
  return throwFirstError([...(await findIdsByCode(context, field, names)).values()]);
}

/** A missing row is reported before a row that is in the wrong state. */
function throwFirstError<T>(found: (T | RequestError)[]): T[] {
  const errors = found.filter((each) => each instanceof RequestError);
  if (errors[0]) throw find(errors, { code: 'notFound' }) ?? errors[0];
  return found as T[];
}

/** The conditions that a row must meet for the action, each with its error. The first that fails is reported. */
function preconditionsOf({ caller }: Context, { page, action }: WriteEndpoint): Precondition[] {
  const { transition } = action;
  const actionTitle = msg(action.title);
  const wrongState = (label: string): RequestError =>
    new RequestError(
      'conflict',
      msg('{label} 现在不能{action}，它可能刚被他人处理过，请刷新后再看', { label, action: actionTitle }),
    );
  const because = (code: RequestError['code'], reason: Message) => (label: string) =>
    new RequestError(code, msg('{title}：{message}', { title: label, message: reason }));
  const onPage = [
    { when: page.list.where, refusal: rowNotFound },
    { when: action.when ?? ALWAYS, refusal: wrongState },
  ];
  if (!transition) return onPage;
  const { from, guard } = transition;
  const forbiddenText =
    matchingParties(action, caller)?.find(({ otherwise }) => otherwise)?.otherwise ??
    '您无权{action}这条记录';
  return [
    // The state comes first, because a row whose state has just changed has often left the page as well.
    { when: from, refusal: wrongState },
    ...onPage,
    {
      when: partyCondition(action, caller),
      refusal: because('forbidden', msg(forbiddenText, { action: actionTitle })),
    },
    {
      when: notByCondition(action, caller),
      refusal: because('forbidden', msg('您经手过这条记录，须由其他人{action}', { action: actionTitle })),
    },
    { when: guard.when, refusal: guard.otherwise ? because('conflict', msg(guard.otherwise)) : wrongState },
  ];
}

/** Returns for each id its unmasked row, or the error of the first precondition that it fails. */
async function loadRows(
  context: Context,
  { entity, where: listed }: Pick<Query, 'entity' | 'where'>,
  preconditions: Precondition[],
  ids: number[],
): Promise<(StoredRow | RequestError)[]> {
  const locks = entity.locks.filter(({ audience }) => !audience || isInAudience(context.caller, audience));
  // A row store gets the page's condition, since it may compute only the rows that the page asks for.
  const { source, where } = scoped(
    { entity, where: withIds(entity, ids, entity.store ? listed : ALWAYS) },
    context,
  );
  const tests = [...preconditions, ...locks].map(({ when }) => sql`${source.condition(when)} is true`);
  const label = source.value([entity.label]);
  const found = keyBy(
    await queryRows(
      context.db,
      sql`
    select array[${sql.join(tests)}]::boolean[] as "@tests", ${label} as "@label", ${sql.raw(source.alias)}.*
    from ${source.from()} where ${where}`,
    ),
    'id',
  );
  return ids.map((id) => {
    const raw = found[id];
    if (!raw) return rowNotFound();
    const results = raw['@tests'] as boolean[];
    const failed = preconditions.find((_, index) => !results[index]);
    const name = String(entity.label.personal ? id : raw['@label']);
    if (failed) return failed.refusal(entity.label.translated ? context.t(name) : name);
    const lockedFields = locks.flatMap(({ fields, reason }, index) =>
      results[preconditions.length + index] ? fields.map((field) => [field, reason] as const) : [],
    );
    return { row: decodeStoredRow(entity, raw), lockedFields: new Map(lockedFields) };
  });
}

/** Returns for each id its unmasked row, or the error that says why the action cannot be applied to it. */
export function loadActionRows(
  context: Context,
  writer: WriteEndpoint,
  ids: number[],
): Promise<(StoredRow | RequestError)[]> {
  return loadRows(context, writer.page.list, preconditionsOf(context, writer), ids);
}

/** Lock rows before reading them, so that the changes of a concurrent write are seen. */
async function lockIds(context: Context, entity: Entity, ids: number[]): Promise<void> {
  if (!entity.table) return;
  // To avoid deadlocks, a line's parent is locked before the line.
  if (entity.owner)
    await sql`select from ${sql.table(entity.owner.entity.table)} where id in (
      select ${sql.id(columnOf(entity.owner.ref))} from ${sql.table(entity.table)} where id = any (${ids}::bigint[]))
      order by id for no key update`.execute(context.db);
  const locking = await lockingClause(context, entity);
  await sql`select from ${sql.table(entity.table)} where id = any (${ids}::bigint[]) order by id ${locking}`.execute(
    context.db,
  );
}

/**
 * Returns the rows of an update, locked until the transaction ends. Throws unless each is in the caller's scope, is on
 * the action's page, and meets the action's conditions.
 */
export async function lockActionRows(
  context: Context,
  writer: WriteEndpoint,
  ids: number[],
): Promise<StoredRow[]> {
  await lockIds(context, writer.page.list.entity, ids);
  return throwFirstError(await loadActionRows(context, writer, ids));
}

/** Returns for each id its row, locked until the transaction ends, or an error if it is not in scope. */
export async function lockRowsInScope(
  context: Context,
  entity: Entity,
  ids: number[],
): Promise<(StoredRow | RequestError)[]> {
  await lockIds(context, entity, ids);
  return loadRows(context, { entity, where: ALWAYS }, [], ids);
}

/** Returns a row of the context's entity, locked until the transaction ends. Throws unless it is in scope. */
export async function lockRowInScope(context: WriteContext, id: unknown): Promise<StoredRow> {
  const ids = [new Params({ id }).requiredId('id')];
  return throwFirstError(await lockRowsInScope(context, context.entity, ids))[0] as StoredRow;
}

/** The lines of these parents that meet `where`, oldest first. The lock on a parent guards its lines too. */
export async function loadLines(
  context: WriteContext,
  parentIds: number[],
  where: Condition,
): Promise<StoredRow[]> {
  const { entity } = context;
  if (!entity.owner) return [];
  const ofParents: Condition = { kind: 'in', path: [entity.owner.ref], values: parentIds };
  const ids = sortBy(
    map(await readRows(context, { entity, where: allOf(ofParents, where), select: {} }), 'id'),
  );
  const lines = ids.length > 0 ? await loadRows(context, { entity, where: ALWAYS }, [], ids) : [];
  return lines.flatMap((line) => (line instanceof RequestError ? [] : line));
}
