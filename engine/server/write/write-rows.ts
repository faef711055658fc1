/**
 * Writes one row of an entity by its name, for plugins. It passes the same steps as a form: validation, hooks, the
 * entity's rule, the scope, the duplicate check and the log. It joins the context's transaction, or opens its own.
 */
import { isUndefined, map, omit, omitBy, union } from 'lodash-es';
import type { EntityName, EntityRow } from '../../schema/entity-rows.ts';
import { storedFields } from '../../schema/fields.ts';
import { isObject, type Json, type Values } from '../../schema/json.ts';
import { ownedFields } from '../../schema/lines.ts';
import type { Field, Input, LineTable } from '../../schema/model.ts';
import { findRow } from '../query/find-rows.ts';
import type { Context } from '../runtime.ts';
import { inWriteTransaction, type WriteContext } from './draft.ts';
import { draftFromForm, rejectLockedChanges } from './form-draft.ts';
import { ownUnitValue } from './form.ts';
import { draftLines, lineContext } from './line-drafts.ts';
import { logWrittenRows } from './log-entries.ts';
import { removeRow } from './remove.ts';
import { saveAndLog } from './save.ts';
import { lockRowInScope, type StoredRow } from './stored-rows.ts';
import { validateFormDrafts } from './validate-form.ts';
import { getEntity, getStoredField } from '../query/names.ts';

/** Null clears a field. A field that is left out keeps its stored value or its default. */
export type RowValues<Name extends EntityName> = Partial<Omit<EntityRow<Name>, 'id' | 'version'>>;

function inEntityTransaction<T>(
  context: Context,
  name: string,
  work: (context: WriteContext) => Promise<T>,
): Promise<T> {
  // The context may be that of a write to another entity, whose action must not apply to this one.
  return inWriteTransaction(context, getEntity(context.catalog, name), (transaction) =>
    work({ ...transaction, action: undefined }),
  );
}

function inputsFor(context: WriteContext, values: Values, isNew: boolean): Input[] {
  const { entity } = context;
  const own = storedFields(entity).filter((field) => isNew && ownUnitValue(field, context) !== undefined);
  const given = Object.keys(values).map((name) => getStoredField(entity, name));
  const state = entity.lifecycles.find(({ field }) => given.includes(field))?.field;
  if (state) throw new Error(`Only a transition changes ${entity.name}.${state.name}. Use runPageAction.`);
  return union(given, own).map((field) => ({ field, title: field.title, required: false }));
}

/** A table whose columns are the fields that any of these lines gives. */
function tableFor(context: WriteContext, many: Field, lines: Json | undefined): LineTable {
  const cells = omit(Object.assign({}, ...[lines].flat().filter(isObject)) as Values, 'id');
  const inputs = inputsFor(lineContext(context, many), cells, true);
  return {
    field: many,
    title: many.title,
    required: false,
    canAdd: true,
    canRemove: true,
    inputs,
    tables: [],
    examples: {},
    layout: inputs,
  };
}

async function saveRow(context: WriteContext, given: object, stored?: StoredRow): Promise<unknown> {
  const { entity } = context;
  const values = omitBy(given, isUndefined) as Values;
  const manys = ownedFields(entity).filter(({ name }) => name in values);
  const own = omit(values, map(manys, 'name'));
  const inputs = inputsFor(context, own, !stored);
  const draft = await draftFromForm(context, inputs, own, stored);
  await draftLines(
    context,
    draft,
    manys.map((many) => tableFor(context, many, values[many.name])),
    values,
  );
  if (stored) rejectLockedChanges(draft, stored);
  await validateFormDrafts(context, undefined, inputs, [draft]);
  await saveAndLog(context, [draft], {
    action: stored ? 'update' : 'create',
    pageTitle: entity.title,
    auditAction: stored ? '编辑' : '新增',
  });
  return findRow(context, entity.name, draft.values.id);
}

/**
 * Adds a row, and returns it as `findRow` would.
 *
 * @example
 * const { id } = await createRow(context, 'reminder', { loanId: loan.id, text: 'Overdue' });
 */
export function createRow<Name extends EntityName>(
  context: Context,
  entity: Name,
  values: RowValues<Name>,
): Promise<EntityRow<Name>> {
  return inEntityTransaction(context, entity, (transaction) => saveRow(transaction, values)) as Promise<
    EntityRow<Name>
  >;
}

/** Changes a row, and returns it as `findRow` would. A row outside the caller's scope is a 404. */
export function updateRow<Name extends EntityName>(
  context: Context,
  entity: Name,
  id: unknown,
  changes: RowValues<Name>,
): Promise<EntityRow<Name>> {
  return inEntityTransaction(context, entity, async (transaction) =>
    saveRow(transaction, changes, await lockRowInScope(transaction, id)),
  ) as Promise<EntityRow<Name>>;
}

/** Deletes a row for good. A row outside the caller's scope is a 404, and one that others refer to is a 409. */
export function deleteRow(context: Context, entity: EntityName, id: unknown): Promise<void> {
  return inEntityTransaction(context, entity, async (transaction) => {
    const { row } = await lockRowInScope(transaction, id);
    const subject = { action: 'delete', pageTitle: transaction.entity.title, auditAction: '删除' };
    await logWrittenRows(transaction, [await removeRow(transaction, row, subject)], subject);
  });
}
