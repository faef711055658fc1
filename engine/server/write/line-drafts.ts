/** Turns the array that a call sends for a table into drafts of its lines, by comparing it with the stored ones. */
import { keyBy, map, mapKeys, omit, toLower } from 'lodash-es';
import { notRetired } from '../../schema/conditions.ts';
import { isFile } from '../../schema/field-types/index.ts';
import { storedFields, targetOf } from '../../schema/fields.ts';
import { isEmpty, isObject, type Json, type Values } from '../../schema/json.ts';
import { formatCellAddress, MAX_LINES } from '../../schema/lines.ts';
import { type Message, msg } from '../../schema/messages.ts';
import type { Field, Input, LineTable } from '../../schema/model.ts';
import { keepUploads } from '../files/pending-uploads.ts';
import type { LinesDraft } from '../write-types.ts';
import {
  createDraft,
  type Draft,
  type FieldProblem,
  hasChanged,
  isValidDraft,
  throwIfProblems,
  type WriteContext,
} from './draft.ts';
import { draftFromForm, rejectLockedChanges } from './form-draft.ts';
import { visibleInputs } from './form.ts';
import { loadLines, type StoredRow } from './stored-rows.ts';

/** The context in which the lines of this field are written. The parent's action does not apply to them. */
export function lineContext(context: WriteContext, many: Field): WriteContext {
  return { ...context, entity: targetOf(many), action: undefined };
}

export const tooManyLines = (): Message => msg('最多 {limit} 行', { limit: MAX_LINES });

/** The lines' problems or warnings as those of their parent, each with the address of its cell. */
export function collectFromLines(
  { table, drafts }: LinesDraft,
  kind: 'problems' | 'warnings',
): FieldProblem[] {
  return drafts.flatMap((draft, index) =>
    draft[kind].map((problem) => ({
      ...problem,
      field: formatCellAddress({ table: table.field.name, index, column: problem.field }),
    })),
  );
}

function refusedLine(message: Message): Draft {
  return { ...createDraft({}), problems: [{ message }] };
}

/** As in the call itself, a key may be in any letter case, or be an input's other name. */
function createKeyNormalizer(inputs: Input[]): (line: Values) => Values {
  const names = new Map([
    ['id', 'id'],
    ...inputs.flatMap(({ field, also = [] }) =>
      [field.name, ...also].map((name) => [toLower(name), field.name] as const),
    ),
  ]);
  return (line) => mapKeys(line, (_, key) => names.get(toLower(key)) ?? key);
}

/** `unclaimed` has the stored lines that no earlier line of the call has named. */
async function draftLine(
  context: WriteContext,
  { canAdd }: LineTable,
  inputs: Input[],
  line: Values,
  unclaimed: Map<string, StoredRow>,
): Promise<Draft> {
  const cells = omit(line, 'id');
  const unknown = Object.keys(cells).find((key) => !inputs.some(({ field }) => field.name === key));
  if (unknown !== undefined) return refusedLine(msg('没有“{name}”这一列', { name: unknown }));
  if (isEmpty(line.id))
    return canAdd ? draftFromForm(context, inputs, cells) : refusedLine(msg('这里不能添加行'));
  const id = typeof line.id === 'object' ? '' : String(line.id);
  const stored = unclaimed.get(id);
  if (!stored) return refusedLine(msg('这一行不属于本记录、已被删除，或重复出现'));
  unclaimed.delete(id);
  const draft = await draftFromForm(context, inputs, cells, stored);
  rejectLockedChanges(draft, stored);
  return draft;
}

/** Why a stored line must stay. Otherwise a locked cell could be changed by removing its line and adding another. */
export function reasonToKeep({ lockedFields }: StoredRow): string | undefined {
  return [...lockedFields.values()].find(Boolean);
}

function checkTable(
  { field, required, canRemove }: LineTable,
  count: number,
  removed: StoredRow[],
): FieldProblem[] {
  const reason = canRemove ? removed.map(reasonToKeep).find(Boolean) : removed[0] && '这里不能删除行';
  if (reason) return [{ field: field.name, message: msg(reason) }];
  return required && count === 0 ? [{ field: field.name, message: msg('至少要有一行') }] : [];
}

async function draftTable(
  parentContext: WriteContext,
  parent: Draft,
  table: LineTable,
  sent: Json | undefined,
): Promise<LinesDraft> {
  const refuse = (message: Message): void =>
    throwIfProblems(parentContext, 'invalid', [{ field: table.field.name, message }]);
  if (Array.isArray(sent) && sent.length > MAX_LINES) refuse(tooManyLines());
  if (!isEmpty(sent) && !(Array.isArray(sent) && sent.every(isObject))) refuse(msg('应是由对象组成的数组'));

  const context = lineContext(parentContext, table.field);
  const { entity } = context;
  const inputs = visibleInputs(table, context.caller);
  const stored = parent.before ? await loadLines(context, [parent.before.id], notRetired(entity)) : [];
  // A table that is left out stays as it is, but must still meet what this form requires.
  const given = sent === undefined ? stored.map(({ row }) => ({ id: row.id })) : ((sent || []) as Values[]);
  const lines = given.map(createKeyNormalizer(inputs));
  // One statement keeps the files of all lines.
  const fileFields = map(inputs, 'field').filter(isFile);
  await keepUploads(
    context,
    lines.flatMap((line) => fileFields.flatMap(({ name }) => line[name] ?? [])).map(String),
  );

  const unclaimed = new Map(Object.entries(keyBy(stored, 'row.id')));
  const drafts: Draft[] = [];
  for (const line of lines)
    drafts.push({ ...(await draftLine(context, table, inputs, line, unclaimed)), parent });
  const removed = [...unclaimed.values()];
  const fields = storedFields(entity);
  const changed = drafts.filter((draft) => fields.some((field) => hasChanged(draft, field)));
  parent.problems.push(...checkTable(table, drafts.length, removed));
  return { table, drafts, changed, removed: map(removed, 'row') };
}

/** Attaches to a draft the lines that its call has sent. The parent's row must be locked. */
export async function draftLines(
  context: WriteContext,
  parent: Draft,
  tables: LineTable[],
  submitted: Values,
): Promise<void> {
  if (tables.length === 0) return;
  parent.lines = [];
  for (const table of tables)
    parent.lines.push(await draftTable(context, parent, table, submitted[table.field.name]));
  // The write will stop at the parent, so what is known to be wrong in its lines is reported with it.
  if (!isValidDraft(parent))
    parent.problems.push(...parent.lines.flatMap((lines) => collectFromLines(lines, 'problems')));
}
