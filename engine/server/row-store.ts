import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import { named, storedFields } from '../schema/fields.ts';
import type { Row, Scalar } from '../schema/json.ts';
import type { Condition, Entity, Field } from '../schema/model.ts';
import type { FormView } from '../schema/view/views.ts';
import type { Fragment } from './database/database.ts';
import { apart } from './database/shards.ts';
import { type Context, isSharded } from './platform.ts';
import type { Draft, Writing } from './write/draft.ts';
import { rowSet } from './write/store.ts';

/** The values that a query demands of a field; none if it takes any. */
export type Asked = (field: string) => Scalar[];

/**
 * Gives an entity rows that are in no table, such as roles, which come from files and edits together. The rows go
 * into the query as a value, so that scope, filters, order, paging and export are those of any other list.
 */
export interface RowStore {
  /** It may use `asked` to leave out rows that the query would drop, or to know which are wanted at all. */
  rows(context: Context, asked: Asked): Row[];
  /** Stores a draft that has passed every check, and gives the row's id. */
  save?(draft: Draft, writing: Writing): Promise<number>;
  remove?(row: Row, writing: Writing): Promise<void>;
  /** What the log puts before a row's label, where that alone would not say which row it is. */
  labelPrefix?(row: Row, context: Context): string;
  /** What a form offers for a field, where its declaration cannot say. A new row is undefined. */
  hint?(
    row: Row | undefined,
    field: Field,
    context: Context,
  ): Partial<FormView['inputs'][number]> | undefined;
}

export function storeOf({ store }: Entity, { platform }: Context): RowStore | undefined {
  return store === undefined ? undefined : named(platform.parts.stores, store);
}

/** Nine digits that depend on the text alone. */
export function fingerprintOf(text: string): number {
  return (createHash('sha256').update(text).digest().readUInt32BE() % 999_999_999) + 1;
}

export function askedBy(where: Condition): Asked {
  return (field) => {
    if (where.kind === 'all') return where.of.flatMap((each) => askedBy(each)(field));
    return where.kind === 'in' && where.path.length === 1 && where.path[0]?.name === field
      ? (where.values as Scalar[])
      : [];
  };
}

const VERSION: Field = { name: 'version', title: 'version', type: 'integer', origin: { kind: 'column' } };

/** The entity's table, or its store's rows. Their version is their content. */
export function relationOf(entity: Entity, context: Context, asked: Asked = () => []): Fragment {
  const rows = storeOf(entity, context)?.rows(context, asked);
  const ids = isSharded(entity, context) ? asked('id') : [];
  // A few rows come to the coordinator, where otherwise every table that they join would go to the workers.
  if (ids.length > 0)
    return apart(sql`select * from ${sql.id(entity.table)} where id = any (${ids}::bigint[])`);
  if (!rows) return sql.id(entity.table);
  return rowSet(
    [entity.id, VERSION, ...storedFields(entity)],
    rows.map((row) => ({ ...row, version: fingerprintOf(JSON.stringify(row)) })),
  );
}
