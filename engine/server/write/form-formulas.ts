/** The values that a form's formulas would have if it were saved as it stands. */
import { keyBy, map, omit } from 'lodash-es';
import { canSee, withoutScope } from '../../schema/access.ts';
import { notRetired } from '../../schema/conditions.ts';
import { isFile } from '../../schema/field-types/index.ts';
import { getOrThrow } from '../../schema/fields.ts';
import { isObject, type Json, type Row, type Values } from '../../schema/json.ts';
import { MAX_LINES } from '../../schema/lines.ts';
import { msg } from '../../schema/messages.ts';
import type { Field, Form, Input, LineTable, WriteEndpoint } from '../../schema/model.ts';
import type { FormulasReply } from '../../schema/protocol.ts';
import { withheldWhere } from '../../schema/withheld.ts';
import { RequestError } from '../errors.ts';
import { Params } from '../params.ts';
import { withIds } from '../query/query.ts';
import { readRows } from '../query/read.ts';
import { readUnsaved, type UnsavedRows } from '../query/unsaved-rows.ts';
import type { Context } from '../runtime.ts';
import { type Draft, throwIfProblems, type WriteContext } from './draft.ts';
import { draftFromForm } from './form-draft.ts';
import { visibleInputs, visibleTables } from './form.ts';
import { checkLineChoices } from './line-choices.ts';
import { lineContext, tooManyLines } from './line-drafts.ts';
import { loadActionRows, loadLines, type StoredRow } from './stored-rows.ts';

const NEW_ROW_ID = -1;

/** Files are left as they are stored, since checking one is a call to the file store. */
function typedInputs({ caller }: Context, form: Form): Input[] {
  return visibleInputs(form, caller).filter(({ field }) => !isFile(field));
}

/** A value that a save would refuse counts as empty. So a ref leads only to a row that the caller could pick. */
async function withoutBadValues(context: WriteContext, inputs: Input[], drafts: Draft[]): Promise<Values[]> {
  for (const { values } of drafts)
    // A ref that is given by name may have no row yet.
    for (const { field } of inputs)
      if (field.target && typeof values[field.name] === 'string') values[field.name] = null;
  await checkLineChoices(context, inputs, drafts);
  return drafts.map(({ values, problems }) =>
    omit(
      values,
      problems.flatMap(({ field }) => field ?? []),
    ),
  );
}

async function loadEditedRow(
  context: Context,
  writer: WriteEndpoint,
  body: Values,
): Promise<StoredRow | undefined> {
  const id = writer.action.kind === 'update' ? new Params({ id: body.id }).id('id') : undefined;
  const [stored] = id === undefined ? [] : await loadActionRows(context, writer, [id]);
  if (stored instanceof RequestError) throw stored;
  return stored;
}

async function unsavedLines(
  parentContext: WriteContext,
  table: LineTable,
  parentId: number,
  sent: Json[],
): Promise<UnsavedRows> {
  const { name, by = '' } = table.field;
  if (sent.length > MAX_LINES)
    throwIfProblems(parentContext, 'invalid', [{ field: name, message: tooManyLines() }]);
  const context = lineContext(parentContext, table.field);
  const { entity } = context;
  const inputs = typedInputs(context, table);
  const stored = parentId === NEW_ROW_ID ? [] : await loadLines(context, [parentId], notRetired(entity));
  const unclaimed = new Map<Json | undefined, StoredRow>(stored.map((line) => [line.row.id, line]));
  const drafts: Draft[] = [];
  for (const line of sent.map((each): Values => (isObject(each) ? each : {}))) {
    drafts.push(await draftFromForm(context, inputs, line, unclaimed.get(line.id)));
    unclaimed.delete(line.id);
  }
  const rows = (await withoutBadValues(context, inputs, drafts)).map((values, index) => ({
    ...values,
    id: drafts[index]?.before?.id ?? NEW_ROW_ID - 1 - index,
    [by]: parentId,
  }));
  return { entity, rows, replaces: { field: getOrThrow(entity.fields, by), id: parentId } };
}

/** The rows whose stored value is withheld. Typing other values into the form must not lift that. */
async function findWithheld(context: Context, { entity, rows }: UnsavedRows, field: Field): Promise<Row[]> {
  const where = withheldWhere(entity, context.caller, field);
  if (!where) return [];
  return readRows(withoutScope(context, 'only the ids of rows that the caller is editing are read'), {
    entity,
    where: withIds(entity, map(rows, 'id'), where),
    select: {},
  });
}

async function readFormulas(
  context: Context,
  form: Form,
  all: UnsavedRows[],
  wanted: UnsavedRows,
): Promise<Values[]> {
  const fields = map(form.layout, 'field').filter(
    (field) => field.origin.kind === 'formula' && canSee(field, context.caller),
  );
  const rows = await readUnsaved(context, all, wanted, fields);
  const byId = keyBy(rows, 'id');
  for (const field of fields)
    for (const { id } of await findWithheld(context, wanted, field)) (byId[id] as Row)[field.name] = null;
  return rows.map((row) => omit(row, 'id'));
}

/** `body` is the form's own call. A table that it leaves out keeps its stored lines. */
export async function computeFormFormulas(
  requestContext: Context,
  writer: WriteEndpoint,
  body: unknown,
): Promise<FormulasReply> {
  if (!isObject(body)) throw new RequestError('badRequest', msg('请求体应是一个 JSON 对象'));
  const { action } = writer;
  const { entity } = action;
  const context: WriteContext = { ...requestContext, entity, action };
  const stored = await loadEditedRow(context, writer, body);
  const id = stored?.row.id ?? NEW_ROW_ID;
  const inputs = typedInputs(context, action);
  const [values] = await withoutBadValues(context, inputs, [
    await draftFromForm(context, inputs, body, stored),
  ]);
  const row: UnsavedRows = {
    entity,
    rows: [{ ...values, ...action.set, id }],
    replaces: { field: entity.id, id },
  };

  const tables = new Map<LineTable, UnsavedRows>();
  for (const table of visibleTables(action, context.caller)) {
    const sent = body[table.field.name];
    if (sent !== undefined)
      tables.set(table, await unsavedLines(context, table, id, Array.isArray(sent) ? sent : []));
  }
  const all = [row, ...tables.values()];
  const [ofRow = {}] = await readFormulas(context, action, all, row);
  const reply: FormulasReply = { values: ofRow, lines: {} };
  for (const [table, lines] of tables)
    reply.lines[table.field.name] = await readFormulas(context, table, all, lines);
  return reply;
}
