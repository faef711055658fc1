/** Finds the rows that a draft duplicates, by a unique field or by the entity's identity. */
import { sql } from 'kysely';
import { difference, groupBy, map, partition } from 'lodash-es';
import { scopeOf } from '../../schema/access.ts';
import { fieldsIn } from '../../schema/conditions.ts';
import { getOrThrow, storedFields } from '../../schema/fields.ts';
import { isEmpty, type Row, type Values } from '../../schema/json.ts';
import { ALWAYS, type Condition, type Entity, type Field } from '../../schema/model.ts';
import { type Message, msg } from '../../schema/messages.ts';
import { type Fragment, queryRows } from '../database/database.ts';
import { columnOf } from '../database/tables.ts';
import { allTrue, comparable, comparableOperand } from '../query/sql/comparison.ts';
import { findNotMatching } from './validate.ts';
import { type Draft, type FieldProblem, changesAny, type WriteContext } from './draft.ts';
import { decodeStoredRow } from './statements.ts';
import { rowSet } from '../database/row-set.ts';
import { clausesOf } from '../query/query.ts';

export interface UniqueKey {
  fields: Field[];
  where: Condition;
  otherwise?: string;
}

export interface StoredDuplicate {
  key: UniqueKey;
  /** Absent when the row is outside the caller's scope: they learn only that it exists. */
  row?: Row;
  /** False for a row that the entity's identity leaves out, such as a deleted one. */
  isCurrent?: boolean;
}

export function uniqueKeysOf(entity: Entity): UniqueKey[] {
  const unique = storedFields(entity).filter((field) => field.unique);
  return [
    ...unique.map((field) => ({ fields: [field], where: ALWAYS })),
    ...(entity.identity ? [entity.identity] : []),
  ];
}

function hasKey(values: Values, { fields }: UniqueKey): boolean {
  return fields.every(({ name }) => !isEmpty(values[name]));
}

export function keyTitles({ fields }: UniqueKey): Message[] {
  return fields.map(({ title }) => msg(title));
}

export function duplicateProblem({ key, row }: StoredDuplicate): FieldProblem {
  const values = { titles: keyTitles(key) };
  const message = row
    ? msg('已有{titles}相同的记录', values)
    : msg('其他单位已登记{titles}相同的记录', values);
  return { field: key.fields[0]?.name, message: key.otherwise ? msg(key.otherwise) : message };
}

/** Groups the drafts by the identity that the identity rule chooses for them. */
async function groupByIdentity<D extends Draft>(
  context: WriteContext,
  drafts: D[],
): Promise<{ entity: Entity; group: D[] }[]> {
  const { entity, runtime } = context;
  const { identity } = entity;
  if (!identity?.rule) return [{ entity, group: drafts }];
  const namesOf = await getOrThrow(runtime.registry.identityRules, identity.rule)(
    map(drafts, 'values'),
    context,
  );
  return Object.values(groupBy(drafts, ({ values }) => String(namesOf(values)))).map((group) => {
    const fields = namesOf((group[0] as D).values)?.map((name) => getOrThrow(entity.fields, name));
    return { entity: fields ? { ...entity, identity: { ...identity, fields } } : entity, group };
  });
}

interface BatchDuplicate<D> {
  draft: D;
  first: D;
  key: UniqueKey;
}

/** Finds the drafts that share a key with an earlier draft. Each is compared by its own identity. */
export async function findBatchDuplicates<D extends Draft>(
  context: WriteContext,
  drafts: D[],
): Promise<BatchDuplicate<D>[]> {
  return (await groupByIdentity(context, drafts)).flatMap(({ entity, group }) => {
    const members = new Set(group);
    return duplicatesByKeys(entity, drafts).filter(({ draft }) => members.has(draft));
  });
}

function duplicatesByKeys<D extends Draft>(entity: Entity, drafts: D[]): BatchDuplicate<D>[] {
  const keys = uniqueKeysOf(entity).map((key) => ({ key, holders: new Map<string, D>() }));
  return drafts.flatMap((draft) => {
    const claims = keys
      .filter(({ key }) => hasKey(draft.values, key))
      .map(({ key, holders }) => ({
        key,
        holders,
        text: key.fields
          .map((field) => comparableOperand(String(draft.values[field.name]), field))
          .join('\0'),
      }));
    for (const { key, holders, text } of claims) {
      const first = holders.get(text);
      if (first) return { draft, first, key };
    }
    for (const { holders, text } of claims) holders.set(text, draft);
    return [];
  });
}

/**
 * Returns the drafts whose change brings them under the key's condition. Rows that were both under it before are left
 * out, so that existing duplicates can still be corrected.
 */
async function findNewlyKeyed<D extends Draft>(
  context: WriteContext,
  { where }: UniqueKey,
  drafts: D[],
): Promise<D[]> {
  const moved = drafts.filter((draft) => changesAny(draft, ...map(fieldsIn(where), 'name')));
  const counting = difference(moved, await findNotMatching(context, where, moved));
  const asStored = counting.map((draft) => ({ ...draft, values: draft.before ?? {}, draft }));
  return map(await findNotMatching(context, where, asStored), 'draft');
}

/** Finds the stored row that each draft duplicates, by the identity that applies to that draft. */
export async function findStoredDuplicates<D extends Draft>(
  context: WriteContext,
  drafts: D[],
  vacated?: Set<unknown>,
): Promise<Map<D, StoredDuplicate>> {
  const duplicates = new Map<D, StoredDuplicate>();
  for (const { entity, group } of await groupByIdentity(context, drafts))
    for (const [draft, duplicate] of await queryDuplicates({ ...context, entity }, group, vacated))
      duplicates.set(draft, duplicate);
  return duplicates;
}

/** Keys are unique across all callers, so this query ignores the scope. */
async function queryDuplicates<D extends Draft>(
  context: WriteContext,
  drafts: D[],
  vacated?: Set<unknown>,
): Promise<Map<D, StoredDuplicate>> {
  const { db, entity, caller } = context;
  const duplicates = new Map<D, StoredDuplicate>();
  for (const key of uniqueKeysOf(entity)) {
    const keyed = drafts.filter((draft) => !duplicates.has(draft) && hasKey(draft.values, key));
    const [rekeyed, others] = partition(keyed, (draft) => changesAny(draft, ...map(key.fields, 'name')));
    // A row that comes under the key again, as when it is resubmitted, may collide with one that was added meanwhile.
    const candidates = [...rekeyed, ...(await findNewlyKeyed(context, key, others))];
    if (candidates.length === 0) continue;
    const { source } = clausesOf({ entity, where: ALWAYS }, context);
    const equal = (field: Field, how: Pick<Field, 'ignoreCase'>): Fragment =>
      sql`${comparable(source.value([field]), how)} = ${comparable(sql.id('draft_keys', columnOf(field)), how)}`;
    const same = key.fields.map((field) => equal(field, field));
    // Older rows may differ only in letter case. The exact match is sorted last, so that it wins.
    const hasSameCase = allTrue(key.fields.map((field) => equal(field, { ignoreCase: false })));
    const [visible, counts] = [source.condition(scopeOf(entity, caller)), source.condition(key.where)];
    const current = source.condition(entity.identity?.where ?? ALWAYS);
    const found = await queryRows(
      db,
      sql`
      select draft_keys."@position", ${visible} as "@visible", ${current} as "@current", ${sql.raw(source.alias)}.*
      from ${source.from()}, ${rowSet(
        key.fields,
        candidates.map(({ values }) => values),
      )} draft_keys
      where ${allTrue([...same, counts])} order by ${hasSameCase}`,
    );
    for (const raw of found) {
      const draft = candidates[Number(raw['@position']) - 1];
      if (!draft || draft.before?.id === raw.id || vacated?.has(raw.id)) continue;
      duplicates.set(draft, {
        key,
        row: raw['@visible'] ? decodeStoredRow(entity, raw) : undefined,
        isCurrent: raw['@current'] === true,
      });
    }
  }
  return duplicates;
}

/**
 * Returns a problem for each draft that duplicates a stored row or an earlier draft. `vacated` has the ids of stored rows
 * that give up their keys in the same write.
 */
export async function findDuplicates(
  context: WriteContext,
  drafts: Draft[],
  vacated?: Set<unknown>,
): Promise<Map<Draft, FieldProblem>> {
  const problems = new Map(
    [...(await findStoredDuplicates(context, drafts, vacated))].map(([draft, duplicate]) => [
      draft,
      duplicateProblem(duplicate),
    ]),
  );
  for (const { draft, first, key } of await findBatchDuplicates(context, drafts)) {
    const names = map(key.fields, 'name');
    const isNew =
      [draft, first].some((each) => changesAny(each, ...names)) ||
      (await findNewlyKeyed(context, key, [draft, first])).length > 0;
    if (isNew && (await findNotMatching(context, key.where, [draft, first])).length === 0)
      problems.set(draft, duplicateProblem({ key, row: first.values as Row }));
  }
  return problems;
}
