/** Runs an automation's `create` and `set` for a batch of rows. What it writes is validated and logged like any edit. */
import { compact, intersection, map, omitBy, pick } from 'lodash-es';
import type { Unscoped } from '../../schema/access.ts';
import type {
  Assignment,
  Automation,
  AutomationLines,
  AutomationUpdate,
  AutomationWrite,
} from '../../schema/automation-model.ts';
import { allOf } from '../../schema/conditions.ts';
import { InvalidValueError } from '../../schema/field-types/field-type.ts';
import { formSchema } from '../../schema/field-types/form-schema.ts';
import { isEmpty, type Row } from '../../schema/json.ts';
import type { Entity, Field } from '../../schema/model.ts';
import { readByIds } from '../query/read-by-ids.ts';
import { readRows } from '../query/read.ts';
import { columnsRead } from '../query/tree/columns-read.ts';
import type { Context } from '../runtime.ts';
import { nameRow, refuseAutomation } from './automation-refusals.ts';
import { defaultsOf, resolveDefault } from './defaults.ts';
import { createDraft, type Draft, inWriteTransaction, isValidDraft, type WriteContext } from './draft.ts';
import { createValidator, parseInput } from './input-values.ts';
import { lockRows, validateDrafts } from './related-rows.ts';
import { saveAndLog } from './save.ts';

/** A draft, with the row that its values are copied from. */
interface Target {
  draft: Draft;
  source: Row;
}

/** A copied value must fit its field, as if a user had entered it. */
function assignValues(context: Context, assignments: Assignment[], targets: Target[]): void {
  const names = map(assignments, 'field.name');
  const validate = createValidator(formSchema(assignments.map(({ field }) => ({ field, required: false }))));
  const given = assignments.map(({ field, value }) => resolveDefault(value, field, context));
  for (const { draft, source: row } of targets) {
    for (const [index, { field, source }] of assignments.entries()) {
      const value = source ? row[source.name] : given[index];
      try {
        draft.values[field.name] = isEmpty(value) ? null : parseInput(value, field);
      } catch (error) {
        if (!(error instanceof InvalidValueError)) throw error;
        draft.problems.push({ field: field.name, message: error.phrase });
      }
    }
    draft.problems.push(...validate(omitBy(pick(draft.values, names), isEmpty)));
  }
}

/** A new row has no label yet, so the row that it is made from tells which of many it is. */
async function nameTarget(
  context: WriteContext,
  automation: Automation,
  { draft, source }: Target,
): Promise<string> {
  const { entity, t } = context;
  if (draft.before) return nameRow(context, entity, draft.before.id);
  const from = automation.forEach?.entity ?? automation.entity;
  return `${t(entity.title)} (${await nameRow(context, from, source.id)})`;
}

function saveTargets(
  context: Context,
  automation: Automation,
  { entity, assignments }: AutomationWrite,
  targets: Target[],
): Promise<void> {
  return inWriteTransaction(context, entity, async (transaction) => {
    const writeContext = { ...transaction, action: undefined, auditAction: automation.title };
    const drafts = map(targets, 'draft');
    assignValues(writeContext, assignments, targets);
    await validateDrafts(writeContext, drafts);
    const refused = targets.find(({ draft }) => !isValidDraft(draft));
    if (refused) {
      const row = await nameTarget(writeContext, automation, refused);
      refuseAutomation(writeContext, automation, row, refused.draft.problems);
    }
    await saveAndLog(writeContext, drafts, {
      action: `automation/${automation.key}`,
      pageTitle: entity.title,
      auditAction: automation.title,
    });
  });
}

/** A row whose ref is empty changes nothing. Of several that lead to the same row, the last one counts. */
async function applyUpdate(
  context: Unscoped<Context>,
  automation: Automation,
  update: AutomationUpdate,
  rows: Row[],
): Promise<void> {
  const sources = new Map<unknown, Row>(rows.map((row) => [row[update.ref.name], row]));
  const stored = await lockRows(context, update.entity.name, [...sources.keys()]);
  const targets = [...stored].map(([id, row]) => ({
    draft: createDraft({ ...row }, row),
    source: sources.get(id) as Row,
  }));
  if (targets.length > 0) await saveTargets(context, automation, update, targets);
}

async function findLines(
  context: Context,
  owners: Entity,
  { entity, owner, by, where }: AutomationLines,
  ids: number[],
): Promise<number[]> {
  const values = compact(map(await readByIds(context, owners, ids, [owner]), owner.name)) as number[];
  const ofOwners = allOf({ kind: 'in', path: [by], values }, where);
  return map(await readRows(context, { entity, where: ofOwners, select: {} }), 'id');
}

function copiedFieldsOf({ create, updates }: Automation): Field[] {
  return compact([create, ...updates])
    .flatMap(({ assignments }) => assignments)
    .flatMap(({ source }) => source ?? []);
}

/**
 * A value may be read from the very row that is changed, as a stock less a quantity is. Rows that change the same row
 * must then each see what the one before has written, so they go into successive rounds.
 */
function splitIntoRounds(automation: Automation, from: Entity, rows: Row[]): number[][] {
  const columnsOf = (fields: Field[]): Field[] => [
    ...columnsRead(
      from,
      [],
      map(fields, (each) => [each]),
    ).keys(),
  ];
  const copied = columnsOf(copiedFieldsOf(automation));
  const readBack = automation.updates.filter(({ ref }) => intersection(columnsOf([ref]), copied).length > 0);
  const rounds: number[][] = [];
  const nextRounds = new Map<string, number>();
  for (const row of rows) {
    const targets = readBack.flatMap(({ entity, ref }) =>
      row[ref.name] ? `${entity.name} ${String(row[ref.name])}` : [],
    );
    const round = Math.max(0, ...targets.map((target) => nextRounds.get(target) ?? 0));
    for (const target of targets) nextRounds.set(target, round + 1);
    (rounds[round] ??= []).push(row.id);
  }
  return rounds;
}

async function writeRound(context: Unscoped<Context>, automation: Automation, rows: Row[]): Promise<void> {
  const { create, updates } = automation;
  if (create) {
    const defaults = defaultsOf(create.entity, context);
    const targets = rows.map((source) => ({ draft: createDraft({ ...defaults }), source }));
    await saveTargets(context, automation, create, targets);
  }
  for (const update of updates) await applyUpdate(context, automation, update, rows);
}

export async function applyAutomationWrites(
  context: Unscoped<Context>,
  automation: Automation,
  rowIds: number[],
): Promise<void> {
  const { entity, forEach, create, updates } = automation;
  if (!create && updates.length === 0) return;
  const from = forEach?.entity ?? entity;
  const copied = copiedFieldsOf(automation);
  const read = (ids: number[]): Promise<Row[]> =>
    readByIds(context, from, ids, [...map(updates, 'ref'), ...copied], { unmasked: true });
  const rows = await read(forEach ? await findLines(context, entity, forEach, rowIds) : rowIds);
  if (rows.length === 0) return;
  if (copied.length === 0 || updates.length === 0) return writeRound(context, automation, rows);
  // Values are read again once the rows to change are locked, so that no concurrent change is overwritten.
  for (const update of updates) await lockRows(context, update.entity.name, map(rows, update.ref.name));
  for (const ids of splitIntoRounds(automation, from, rows))
    await writeRound(context, automation, await read(ids));
}
