import { createHash } from 'node:crypto';
import { getOrThrow } from '../schema/fields.ts';
import type { Row, Scalar } from '../schema/json.ts';
import type { Condition, Entity, Field } from '../schema/model.ts';
import type { FormView } from '../schema/view/views.ts';
import type { Context } from './runtime.ts';
import type { Draft, WriteContext } from './write-types.ts';

/** Returns the values to which a query restricts a field, or an empty list if it does not restrict it. */
export type RequiredValues = (field: string) => Scalar[];

/**
 * Provides the rows of an entity that has no table, such as roles, which come from files and edits together. The rows
 * enter the query as a JSON value, so scope, filters, sorting, paging and export work as in any other list.
 */
export interface RowStore {
  /** It may use `requiredValues` to skip rows that the query would filter out anyway. */
  rows(context: Context, requiredValues: RequiredValues): Row[];
  /** Stores a validated draft and returns the row's id. */
  save?(draft: Draft, context: WriteContext): Promise<number>;
  remove?(row: Row, context: WriteContext): Promise<void>;
  /** A prefix for the row's label in the audit log, where the label alone is ambiguous. */
  labelPrefix?(row: Row, context: Context): string;
  /** Overrides a form's input with what the schema cannot declare. `row` is undefined for a new row. */
  hint?(
    row: Row | undefined,
    field: Field,
    context: Context,
  ): Partial<FormView['inputs'][number]> | undefined;
}

export function storeOf({ store }: Entity, { runtime }: Context): RowStore | undefined {
  return store === undefined ? undefined : getOrThrow(runtime.registry.stores, store);
}

/** A stable hash of at most nine digits. */
export function fingerprintOf(text: string): number {
  return (createHash('sha256').update(text).digest().readUInt32BE() % 999_999_999) + 1;
}

export function requiredValuesOf(where: Condition): RequiredValues {
  return (field) => {
    if (where.kind === 'all') return where.of.flatMap((each) => requiredValuesOf(each)(field));
    return where.kind === 'in' && where.path.length === 1 && where.path[0]?.name === field
      ? (where.values as Scalar[])
      : [];
  };
}
