/** Reads and writes many rows in one statement, for hot paths. Nothing here validates, logs or runs a hook. */
import { isNull, omitBy } from 'lodash-es';
import type { EntityName, EntityRow } from '../../schema/entity-rows.ts';
import type { Row, Values } from '../../schema/json.ts';
import { type Fragment, queryRows } from '../database/database.ts';
import { getEntity, getStoredField } from '../query/names.ts';
import type { Context } from '../runtime.ts';
import { defaultsOf } from './defaults.ts';
import { assignNumbers } from './sequences.ts';
import { decodeStoredRow, insertRows, stampsOf, updateRows } from './statements.ts';

/** The defaults and stamps that a new row of the entity starts with. */
export function newRowValues(context: Context, name: EntityName): Values {
  const entity = getEntity(context.catalog, name);
  return { ...omitBy(defaultsOf(entity, context), isNull), ...stampsOf(entity, context, 'create') };
}

/** Inserts the rows over the entity's defaults and stamps, numbers them, and returns their ids. */
export async function insertUnchecked(context: Context, name: EntityName, rows: Values[]): Promise<number[]> {
  const [entity, base] = [getEntity(context.catalog, name), newRowValues(context, name)];
  const newRows = rows.map((row) => ({ ...base, ...row }));
  await assignNumbers(context, entity, newRows);
  return insertRows(context.db, entity, newRows);
}

/** Sets these fields of each row. With `keepsVersion`, the change does not conflict with a form that is open. */
export function updateUnchecked(
  context: Context,
  name: EntityName,
  fields: string[],
  rows: Row[],
  options?: { keepsVersion: boolean },
): Promise<void> {
  const entity = getEntity(context.catalog, name);
  return updateRows(
    context.db,
    entity,
    fields.map((each) => getStoredField(entity, each)),
    rows,
    options,
  );
}

/** Runs a `select *` on the entity's table, and returns its rows by field name, unmasked. */
export async function queryEntityRows<Name extends EntityName>(
  context: Context,
  name: Name,
  statement: Fragment,
): Promise<EntityRow<Name>[]> {
  const entity = getEntity(context.catalog, name);
  return (await queryRows(context.db, statement)).map(
    (raw) => decodeStoredRow(entity, raw) as EntityRow<Name>,
  );
}
